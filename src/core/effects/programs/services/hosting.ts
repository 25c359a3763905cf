// Hosting platforms, and the services around an application: DNS, CDN, monitoring, payments, flags, mail, identity.
import { shown } from '../../../shell/holes.js';
import type { ProgramTable } from '../../program.js';
import { runsRemotely } from './clouds.js';
import { destroyBy } from './destroy.js';
import { httpEffects } from './http.js';
import { type Handler, only, service } from './service.js';
import { takesSql } from './sql-clients.js';

/** `heroku run -a shop rails db:drop`: the operands are a line of shell for one of the application's machines. */
const runsOnPlatform: Handler = (call, command, after) => {
  const words = after.filter(({ doubtful }) => !doubtful).map(({ text }) => text);
  call.shell([...words, ...command.rest].join(' '), { remote: shown(command.values('app', 'a')[0] ?? call.name) });
};

const wrangler = service('infrastructure', {
  special: { 'd1 execute': takesSql },
  database: 'd1 time-travel restore',
  secret: 'secret put|bulk, secret:bulk, pages|versions secret put|bulk',
  harmless: 'dev, deploy, pages dev|deploy, types',
  depth: 4,
});

export const hosting: ProgramTable = {
  heroku: service('infrastructure', {
    special: { 'pg:psql|psql': takesSql, 'run|run:detached': runsOnPlatform },
    database: 'pg:reset|pg:copy|pg:push|pg:backups:restore',
    secret: 'config:unset|config:remove',
    reveals: 'config|config:get|auth:token|pg:credentials:url',
    harmless: 'buildpacks:remove',
    depth: 2,
  }),
  'fly flyctl': service('infrastructure', {
    special: { 'ssh console': runsRemotely, 'postgres|pg|mpg connect': takesSql },
    secret: 'secrets set|unset|import',
    infrastructure: 'ips release',
    reveals: 'auth token, tokens create',
  }),
  railway: service('infrastructure', {
    special: { connect: takesSql, ssh: runsOnPlatform },
    infrastructure: 'down',
    reveals: 'variables|variable|vars',
    changes: 'variables|variable|vars --set, variables|variable|vars set',
    secret: 'variables|variable|vars delete',
    runs: 'run',
  }),
  wrangler,
  supabase: service('infrastructure', {
    special: { 'db query': takesSql },
    database: 'db reset, stop --no-backup, migration down',
    secret: 'secrets set|unset',
    reveals: 'projects api-keys',
  }),
  firebase: service('infrastructure', {
    database: 'database:set',
    infrastructure: 'hosting:disable|ext:uninstall',
    secret: 'functions:secrets:set|functions:config:unset',
    reveals: 'functions:secrets:access',
    special: { 'emulators:exec': (call, _, [code]) => call.shell(code?.text ?? '') },
    depth: 1,
  }),
  'netlify ntl': service('infrastructure', {
    secret: 'env:unset|env:import',
    reveals: 'env:get, env:list --plain|--json',
    depth: 2,
  }),
  'vercel vc render koyeb dokku cf platform upsun scalingo clever kamal caprover coolify northflank': service(
    'infrastructure',
    {
      secret: 'env update, config:unset|config:clear',
      database: 'postgres:import',
      harmless: 'deploy, logs, dev, build',
    },
  ),
  'deployctl surge eas expo appwrite nhost hasura sanity contentful shopify modal hf huggingface-cli wandb sf sfdx':
    service('infrastructure', { database: 'metadata clear', harmless: 'run, cache, delete-cache', depth: 4 }),

  'cloudflared flarectl cli53 fastly akamai dnsimple certbot tailscale kong deck consul': service('infrastructure', {
    infrastructure: 'rrdelete|rrpurge|revoke|reset, gateway reset, import --replace, force-leave',
    mirror: 'sync, gateway sync',
    depth: 4,
  }),
  nsupdate: (call) => {
    const scripts = [call.stdin, ...call.args.slice(-1).map((file) => call.source(file))];
    const deletion = scripts.join('\n').match(/^[ \t]*(update[ \t]+)?del(ete)?[ \t].*/im)?.[0];
    if (deletion) call.emit(destroyBy('infrastructure', [call.name, deletion]));
  },
  'datadog-ci dogshell newrelic sentry-cli grafana-cli grafanactl grr amtool mimirtool pd splunk honeycomb checkly':
    service('infrastructure', { storage: 'clean eventdata|all', depth: 4 }),
  stripe: service('infrastructure', {
    special: {
      'delete|post': (call, { operands: [method = '', path = ''] }) => {
        for (const act of httpEffects({ method, url: `api.stripe.com/${path.replace(/^\//, '')}` })) call.emit(act);
      },
    },
    infrastructure: 'subscriptions cancel, invoices void_invoice',
    harmless: 'listen, trigger, logs, fixtures',
    depth: 2,
  }),
  'ldcli flipt unleash flagsmith configcat twilio sendgrid mailgun postmark resend auth0 okta kcadm.sh': service(
    'infrastructure',
    { depth: 4 },
  ),
  ldapdelete: only({ database: '', dryRun: 'n' }),
};
