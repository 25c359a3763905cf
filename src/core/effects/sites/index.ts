// Works out where a tool's work lands, from its hosts, context, profile, environment and the names that it is given.
import { atSite, HERE, type Site, saysProduction, saysTest } from '../../model/site.js';
import { byName, words } from '../../model/tables.js';
import { shown } from '../../shell/holes.js';
import type { Invocation } from '../program.js';
import { type Command, readCommand } from '../programs/services/command.js';
import { applicationSite, clientSite } from './databases.js';
import { addressIn, isLocalHost, siteAt } from './hosts.js';
import { peek, selected, variable, withValues } from './settings.js';

const CHOOSES =
  words(`profile project project-id project-ref subscription resource-group g account stage env environment e
  stack s app a remote workspace target config c inventory i`);
const ADDRESSES = words(
  'host hostname endpoint endpoint-url endpoints url server address addr bootstrap-server brokers',
);
/** The values of these are prose, or name where something comes from. */
const SAYS_NOTHING =
  /^--?(m|message|title|body|description|notes|comment|reason|query|filter|image|tags?|from.*|source.*)$/;
const STAGE_SETTING = /^(?:--?[\w-]+=)*(?:env|environment|stage|target|deploy_env|workspace)=(.*)/i;
const LOCAL_CLUSTER = /^(?:(kind|k3d)-(.+)|minikube|docker-desktop|rancher-desktop|orbstack|colima|microk8s)$/;

/** The first argument that says production. `NODE_ENV=production` is set on staging too, so it does not. */
export function productionArgument(args: readonly string[]): string | undefined {
  return args.map(shown).find((arg, at) => {
    if (/\s/.test(arg) || SAYS_NOTHING.test(args[at - 1] ?? '') || SAYS_NOTHING.test(arg.split('=')[0] ?? ''))
      return false;
    const value = STAGE_SETTING.exec(arg)?.[1] ?? arg.replace(/^--?[\w-]+=/, '');
    return !value.includes('=') && !/^--no-|=false$/.test(arg) && saysProduction(addressIn(value)?.host ?? value);
  });
}

/** A system that is known by these names, the first of which is shown. */
function systemNamed(call: Invocation, names: readonly (string | undefined)[]): Site {
  const known = names.flatMap((name) => (name ? shown(name) : []));
  const argument = productionArgument(call.args);
  const production =
    known.find(saysProduction) ?? (argument && (addressIn(argument)?.host ?? argument.replace(/^.*=|^-+/, '')));
  return production ? { kind: 'production', name: production } : { kind: 'elsewhere', name: known[0] ?? '' };
}

function clusterSite(call: Invocation, command: Command): Site {
  const config = command.values('kubeconfig')[0] ?? variable(call, 'KUBECONFIG')?.split(':')[0];
  const current = () => /^current-context: *["']?([^\s"']+)/m.exec(peek(call, config ?? '~/.kube/config') ?? '')?.[1];
  const context = command.values('context', 'kube-context')[0] ?? selected(call).get('context') ?? current();
  const namespace = command.values('namespace', 'n')[0];
  const within = namespace && `namespace ${shown(namespace)}`;
  const [isLocal, tool, cluster] = LOCAL_CLUSTER.exec(context ?? '') ?? [];
  if (!isLocal) return { ...systemNamed(call, [context, config]), within };
  // Kind and k3d make clusters to try things in. The others are lived in.
  const isTest = tool !== undefined || saysTest(namespace ?? '');
  return { kind: isTest ? 'test' : 'local', name: context ?? '', within, holder: tool && `${tool} cluster ${cluster}` };
}

function terraformSite(call: Invocation): Site {
  const workspace =
    variable(call, 'TF_WORKSPACE') ?? selected(call).get('workspace') ?? peek(call, '.terraform/environment');
  const root = call.facts.projectRoots.find((one) => call.cwd.startsWith(`${one}/`));
  return systemNamed(call, [workspace?.trim(), root && call.cwd.slice(root.length + 1), variable(call, 'AWS_PROFILE')]);
}

const LOCAL_DAEMON = /^(default|desktop-linux|colima|orbstack|rootless|rancher-desktop)/;

function dockerSite(call: Invocation): Site {
  const daemon =
    variable(call, 'DOCKER_HOST') ?? variable(call, 'DOCKER_CONTEXT') ?? selected(call).get('docker') ?? '';
  const host = addressIn(daemon)?.host ?? daemon;
  return LOCAL_DAEMON.test(host) ? HERE : siteAt({ host });
}

const withVariables =
  (names: string) =>
  (call: Invocation, command: Command): Site => {
    const chosen = command.values(...CHOOSES).filter((value) => /^[\w.-]+$/.test(shown(value)));
    const inherited = command.has('profile', 'project') ? [] : words(names).map((name) => name && variable(call, name));
    const [address] = [...command.values(...ADDRESSES), ...words(names).flatMap(addressVariable(call))];
    const server = address === undefined ? undefined : withValues(call, address);
    const { host, port } = (server && addressIn(server)) || { host: server?.replace(/:\d+$/, ''), port: undefined };
    if (command.has('local') || (host !== undefined && isLocalHost(host))) return siteAt({ port });
    return systemNamed(call, [host, selected(call).get(call.name), ...inherited, ...chosen.slice(0, 1)]);
  };

const addressVariable = (call: Invocation) => (name: string) =>
  /_(ADDR|URL)$/.test(name) ? (variable(call, name) ?? []) : [];

/** Nothing but an emulator answers for a cloud on this machine. */
const cloud = (names: string) => (call: Invocation, command: Command) => {
  const site = withVariables(names)(call, command);
  return site.kind === 'local' ? { ...site, kind: 'test' as const } : site;
};

const FINDERS = byName<(call: Invocation, command: Command) => Site>({
  'kubectl oc kubecolor helm helmfile skaffold tilt devspace kapp kn flux istioctl linkerd velero': clusterSite,
  'terraform tofu terragrunt terramate terraspace': terraformSite,
  'docker podman nerdctl finch docker-compose podman-compose': dockerSite,
  'aws aws2 cdk sam serverless sls sst eb eksctl': cloud('AWS_PROFILE AWS_DEFAULT_PROFILE AWS_VAULT AWS_ENDPOINT_URL'),
  'awslocal cdklocal tflocal': () => ({ kind: 'test', name: 'LocalStack' }),
  'gcloud gsutil bq': withVariables('CLOUDSDK_CORE_PROJECT CLOUDSDK_ACTIVE_CONFIG_NAME GOOGLE_CLOUD_PROJECT'),
  'heroku fly flyctl pulumi': withVariables('HEROKU_APP FLY_APP PULUMI_STACK'),
  'vault bao nomad consul': (call, command) => withVariables(`${call.name.toUpperCase()}_ADDR`)(call, command),
  [`kind k3d minikube microk8s colima limactl multipass orb orbctl ddev lando tart vagrant rabbitmqctl
    pm2 supervisorctl systemctl service`]: () => HERE,
  [`prisma drizzle-kit sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm knex mikro-orm artisan
    ace payload console manage.py django-admin django alembic flask rails rake mix dotnet dotnet-ef flyway liquibase diesel
    sqlx sea-orm-cli dbmate migrate db-migrate soda goose wp drush dbt`]: applicationSite,
});

export function siteOf(call: Invocation): Site {
  const find = FINDERS.get(call.name.split(' ')[0] ?? '') ?? withVariables('');
  return clientSite(call) ?? find(call, readCommand(call.args));
}

/** A thing on this machine is for tests if its name says so. */
export const withNames = (site: Site, names: readonly string[]): Site =>
  site.kind === 'local' && names.length > 0 && names.every(saysTest) ? { ...site, kind: 'test' } : site;

/** Names a pod or an instance together with the cluster or account that it is in. */
export function machineAt(call: Invocation, name: string): string {
  const site = siteOf(call);
  return site.name === name ? name : atSite(shown(name), site);
}
