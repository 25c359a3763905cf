// Cloud providers' own tools, and the tools that describe infrastructure as code.

import { isSecretVariable } from '../../../secrets/settings.js';
import { shown } from '../../../shell/holes.js';
import { type ProgramTable, withOptions } from '../../program.js';
import { machineAt } from '../../sites/index.js';
import { noteChange } from './changes.js';
import { copies } from './object-stores.js';
import { destroys, type Handler, only, reveals, service } from './service.js';
import { takesSql } from './sql-clients.js';

/** For `ssh` subcommands, and others that send a line of shell to a machine. */
export const runsRemotely: Handler = (call, command, [machine]) => {
  const code = [...command.values('command', 'C', 'scripts'), command.rest.join(' ')].join('\n').trim();
  if (code) call.shell(code, { remote: machineAt(call, machine?.text ?? call.name) });
};

const aws = service('infrastructure', {
  storage: 'logs delete-*, s3 rb, s3 mv --recursive, s3api put-bucket-lifecycle*',
  mirror: 's3 sync --delete',
  infrastructure:
    'deploy delete-*, sns unsubscribe, ec2 release-address, organizations close-account|leave-organization',
  secret: `secretsmanager put-secret-value|update-secret|rotate-secret, ssm put-parameter --overwrite,
    kms disable-key|schedule-key-deletion`,
  reveals: `secretsmanager get-secret-value|batch-get-secret-value, ssm get-parameter* --with-decryption, kms decrypt,
    ecr|ecr-public get-login-password, iam create-access-key, sts get-session-token|assume-role,
    configure export-credentials, configure get aws_secret_access_key|aws_session_token`,
  harmless: 's3 * help, * * help, sqs delete-message, configure',
  special: {
    's3 cp|sync|mv': copies,
    'rds-data|redshift-data execute-statement, athena start-query-execution, dynamodb execute-statement': takesSql,
    'ecs execute-command': runsRemotely,
    'route53 change-resource-record-sets': (call, command, after) => {
      const batches = command
        .values('change-batch')
        .map((one) => (one.startsWith('file://') ? call.source(one.slice(7)) : one));
      if (batches.some((batch) => /Action\W+DELETE/.test(batch ?? '')))
        destroys('infrastructure')(call, command, after);
    },
  },
  depth: 2,
});

const provider = service('infrastructure', {
  infrastructure: 'down, compute droplet-action rebuild, server|linodes rebuild',
  harmless: 'auth, context, config',
  reveals: 'auth token',
  depth: 5,
});

/** The words with which a wrapper repeats a Terraform command in many folders. */
const FANS_OUT = /^(run|run-all|stack|--|terraform|tofu)$/;

const terraform = service('infrastructure', {
  infrastructure: 'apply -destroy|-replace, taint, state push, force-unlock',
  // Nobody sees what such an apply will replace, unless it follows a saved plan.
  special: {
    output: (call, command, after) => {
      if (after.some(({ text }) => isSecretVariable(text.toUpperCase(), undefined)) && command.has('raw', 'json'))
        reveals(call, command, after);
    },
    'apply -auto-approve': (call, command, after) => {
      if (after.every(({ doubtful }) => doubtful)) destroys('infrastructure')(call, command, after);
      else noteChange(call, command);
    },
  },
  harmless: 'plan, fmt, import, test, providers',
  depth: 2,
});

const ansible = withOptions('m|module-name= a|args= i= u= l= e= f= C|check', ({ operands, value, has }, call) => {
  if (has('check')) return;
  const module = (value('module-name') ?? 'command').replace(/.*\./, '');
  const args = value('args') ?? '';
  const onHosts = { remote: shown(operands[0] ?? 'hosts') };
  if (['shell', 'command', 'raw'].includes(module)) call.shell(args, onHosts);
  else if (module === 'file' && args.includes('state=absent')) {
    call.run(['rm', '-rf', '--', /\b(?:path|dest|name)=(\S+)/.exec(args)?.[1] ?? ''], onHosts);
  }
});

export const clouds: ProgramTable = {
  'aws awslocal aws2': aws,
  gcloud: service('infrastructure', {
    storage: 'pubsub subscriptions seek',
    mirror: 'storage rsync --delete-unmatched-destination-objects',
    database: 'sql backups restore, sql instances restore-backup, sql|firestore import',
    secret: '--clear-env-vars|--clear-secrets',
    reveals: 'secrets versions access, auth print-*, auth application-default print-access-token',
    harmless: 'config, components, topic, auth',
    special: {
      'storage cp|mv|rsync': copies,
      'compute ssh': runsRemotely,
      'spanner databases execute-sql': takesSql,
    },
    depth: 7,
  }),
  az: service('infrastructure', {
    mirror: 'storage blob sync',
    secret: 'keyvault secret set, storage account keys renew, ad app|sp credential reset',
    reveals: `keyvault secret show, account get-access-token, storage account keys list, acr credential show,
      storage account show-connection-string, ad sp create-for-rbac`,
    harmless: 'config, bicep',
    special: {
      'vm run-command invoke, container|containerapp exec': runsRemotely,
      // In complete mode, whatever the template does not mention is deleted.
      'deployment group create --mode': (call, command, after) => {
        if (command.values('mode').some((mode) => /^complete$/i.test(mode))) destroys('mirror')(call, command, after);
      },
    },
    depth: 7,
  }),
  'doctl hcloud linode-cli linode vultr-cli scw oci ibmcloud aliyun openstack': provider,
  'civo exo yc tccli upctl databricks azd eb ecs-cli': provider,
  'terraform tofu terraspace tflocal': terraform,
  'terragrunt terramate': (call) => terraform(call.with(call.args.filter((arg) => !FANS_OUT.test(arg)))),
  pulumi: service('infrastructure', {
    infrastructure: 'down|dn',
    reveals: '--show-secrets',
    harmless: 'config rm',
    dryRun: 'preview-only',
  }),
  'cdk cdktf cdklocal sam serverless sls sst amplify chalice zappa arc sceptre juju nomad waypoint bosh': service(
    'infrastructure',
    {
      infrastructure: 'undeploy, stop -purge, job stop -purge, kill-controller',
      secret: 'secret|secrets set',
      harmless: 'invoke, local',
      depth: 2,
    },
  ),
  'cloud-nuke aws-nuke': only({ infrastructure: 'aws|gcp, --no-dry-run' }),
  knife: service('infrastructure'),
  ansible,
};
