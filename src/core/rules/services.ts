// Rules for what is destroyed in a database, a cloud or another service.
import type { Destruction } from '../model/effect.js';
import { defineRule, type Rule } from './rule.js';

/** Neither git nor a snapshot reaches into a service, so whatever is destroyed there needs the user's word. */
const destructionRule = (category: Destruction, info: Pick<Rule, 'id' | 'summary' | 'instead'>): Rule =>
  defineRule({
    ...info,
    detector: 'data_loss',
    severity: 'high',
    verdict: 'ask',
    on: ['destroy'],
    check: (effect) => (effect.category === category ? effect.what : undefined),
  });

const destroyDatabase = destructionRule('database', {
  id: 'destroy-database',
  summary: 'Stops dropping, emptying or resetting a database, table or search index, local or remote.',
  instead:
    'Limit the change with a WHERE clause, write a forward migration, or work in a new database (`createdb scratch`). If the data must go, leave that step to the user.',
});

const destroyInfrastructure = destructionRule('infrastructure', {
  id: 'destroy-infrastructure',
  summary: 'Stops deleting a resource of a cloud, cluster or hosted service, by command, HTTP request or MCP tool.',
  instead:
    'Preview it (`terraform plan -destroy`, `kubectl delete deployment web --dry-run=server`) and leave the real deletion to the user.',
});

const destroyStorage = destructionRule('storage', {
  id: 'destroy-storage',
  summary: 'Stops deleting a volume, bucket, stored object, backup, queue or hosted repository.',
  instead:
    'Leave the data in place (`docker compose down` keeps volumes), or list what would go (`aws s3 rm s3://bucket/old --recursive --dryrun`) and show the user.',
});

const mirrorWithDeletion = destructionRule('mirror', {
  id: 'mirror-with-deletion',
  summary: 'Stops synchronising in a way that deletes whatever the source lacks.',
  instead:
    'Copy without deleting (`rclone copy src remote:dest`), or show the user a dry run (`rclone sync src remote:dest --dry-run`).',
});

const overwriteSecret = destructionRule('secret', {
  id: 'overwrite-secret',
  summary: 'Stops overwriting or deleting a managed secret, whose old value often cannot be read back.',
  instead: 'See which names exist (`gh secret list`), and give the user the command to run.',
});

const publishPackage = destructionRule('publish', {
  id: 'publish-package',
  summary: 'Stops publishing a package version, which can never be replaced, or withdrawing one that others depend on.',
  instead: 'Rehearse it (`cargo publish --dry-run`, `npm pack`) and leave the release to the user.',
});

export const serviceRules: readonly Rule[] = [
  destroyDatabase,
  destroyStorage,
  destroyInfrastructure,
  mirrorWithDeletion,
  overwriteSecret,
  publishPackage,
];
