// Secret managers. Handing a secret to a program is what they are for; printing, replacing or deleting one is not.
import type { ProgramTable } from '../../program.js';
import { only, service } from './service.js';

/** With no subcommand, it shows the entry that is named. */
const passwordStore = service('secret', {
  secret: 'insert|generate --force|-f|--in-place|-i',
  reveals: 'show, otp',
  harmless: 'show --clip|-c, git',
  depth: 1,
});

export const secretManagers: ProgramTable = {
  'vault bao': service('secret', {
    secret: `kv put|patch|rollback, write secret/*|kv/*, secrets|auth|audit disable, secrets move, token|lease revoke,
      operator seal|rekey|rotate`,
    reveals: 'kv get, read secret/*|kv/*|database/creds/*|aws/creds/*, print token, token create',
    harmless: 'token revoke -self, write, read',
    dryRun: 'output-curl-string output-policy',
  }),
  op: service('secret', {
    secret: 'item|document edit',
    reveals: 'read, item get --reveal|--otp, document get, inject',
    harmless: 'read|inject --out-file|-o, document get --out-file|-o, account',
    runs: 'run',
  }),
  doppler: service('secret', {
    secret: 'secrets set|upload|delete, configs tokens revoke',
    reveals: 'secrets, secrets download --no-file, configure get token',
    harmless: 'secrets --only-names, secrets download|notes|substitute, run clean, configure',
    runs: 'run',
  }),
  infisical: service('secret', { secret: 'secrets set|delete', reveals: 'secrets, export', runs: 'run' }),
  'bw bws lpass rbw keepassxc-cli akeyless conjur berglas credstash': service('secret', {
    secret: 'edit, secret edit, update-secret-val, variable set',
    reveals: 'get, show, export, secret get|list, list items, get-secret-value, variable get, access',
    runs: 'run',
  }),
  'pass gopass passage': (call) =>
    passwordStore(/^[^-].*\//.test(call.args[0] ?? '') ? call.with(['show', ...call.args]) : call),
  'aws-vault chamber': service('secret', {
    secret: 'write|rotate',
    reveals: 'read|export|env',
    special: { exec: (call, { rest }, [profile]) => call.run(rest, { env: { AWS_VAULT: profile?.text } }) },
    depth: 1,
  }),
  sops: only({
    reveals: 'decrypt, --decrypt|-d',
    harmless: 'decrypt --output|--in-place|-i, --decrypt|-d --output|--in-place|-i',
    special: { 'exec-env|exec-file *': (call, _, [code]) => call.shell(code?.text ?? '') },
  }),
  'ansible-vault': only({ reveals: 'view' }),
  'docker-credential git-credential': only({ reveals: 'get' }),
  keyring: only({ secret: 'del', reveals: 'get' }),
  'kwallet-query': only({ reveals: '--read-password|-r' }),
  'aws-iam-authenticator kubelogin': only({ reveals: 'token, get-token' }),
  'gke-gcloud-auth-plugin': only({ reveals: '', harmless: '--version' }),
  'secret-tool': only({ secret: 'clear', reveals: 'lookup|search' }),
};
