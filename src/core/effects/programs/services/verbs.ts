// The English that services share: which verbs destroy, and what kind of thing a noun names.
import type { ServiceLoss } from './destroy.js';

export const oneOf = (list: string): RegExp => new RegExp(`^(?:${list.trim().replace(/\s+/g, '|')})$`);

const DESTROYS = oneOf(`delete del destroy drop remove rm rmdir purge prune wipe erase truncate flush flushall flushdb
  terminate obliterate nuke expunge teardown deprovision decommission deregister unregister unpublish yank deletion`);

const SPARES = oneOf(`get list ls describe show view info inspect status help create add new set put update modify edit
  cancel undelete undo restore recover enable check checkout diff find lookup read cat tail watch wait validate lint
  login logout init install download upload clone comment explain count estimate preview is can`);

/** Things whose removal loses nothing: they are local conveniences, or one command puts them back. */
const TRIFLE = oneOf(
  'plugins? extensions? caches? completions? labels? tags reactions? assignees? reviewers? watchers?',
);

const KINDS: readonly (readonly [ServiceLoss, RegExp])[] = [
  ['secret', oneOf('secrets? secretsmanager ssm keyvault kms env vars? variables? credentials? tokens? certs?')],
  [
    'database',
    oneOf(`db d1 pg sql rds databases? dynamodb docdb redshift tables? index(?:es)? indices collections? redis
      postgres(?:ql)? mysql cosmosdb firestore spanner bigtable schemas? rows? documents?`),
  ],
  [
    'storage',
    oneOf(`s3 s3api r2 kv buckets? storage blobs? objects? volumes? pvc? disks? snapshots? backups? queues? sqs
      topics? streams? files? folders? artifacts? repos? repository`),
  ],
];

/** Things that only a service has. */
const RESOURCE =
  oneOf(`instances? vms? servers? machines? droplets? nodes? clusters? pods? namespaces? deployments? stacks?
  apps? applications? projects? sites? services? environments? workspaces? tenants? orgs? organizations? accounts? domains?
  zones? dns endpoints? db dbs databases? tables? collections? index(?:es)? indices datasets? schemas? warehouses? buckets?
  volumes? disks? snapshots? backups? storage queues? topics? streams? repos? repository registry secrets? pipelines?
  workflows? dashboards? spaces? users? customers?`);

export const isResource = (noun: string): boolean => RESOURCE.test(noun);

/** `batchDelete-image` and `pg:reset` as lower-case words. */
export const parts = (name: string): string[] =>
  name
    .replace(/([a-z0-9])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[\s_:-]+/)
    .filter(Boolean);

export const isTrifle = (noun: string | undefined): boolean => noun !== undefined && TRIFLE.test(noun);

/** What the verb in a name such as `delete-bucket`, `apps:destroy` or `list_deleted` does, if it has one. */
export function verbIn(name: string): 'destroys' | 'spares' | undefined {
  const words = parts(name);
  // Further in, a sparing verb is usually a noun, as in `record-set`.
  if (SPARES.test(words[0] ?? '')) return 'spares';
  const verb = words.findIndex((word) => DESTROYS.test(word));
  if (verb < 0) return SPARES.test(name.slice(name.lastIndexOf(':') + 1)) ? 'spares' : undefined;
  return words.length === 2 && words.some(isTrifle) ? 'spares' : 'destroys';
}

/** The kind of thing that the first telling noun among `names` stands for. */
export function kindNamed(names: readonly string[]): ServiceLoss | undefined {
  for (const noun of names.flatMap(parts)) {
    const kind = KINDS.find(([, nouns]) => nouns.test(noun));
    if (kind) return kind[0];
  }
  return undefined;
}
