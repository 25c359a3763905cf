import { destructionRule } from './destruction.js';

export const mirrorWithDeletion = destructionRule('mirror', {
  id: 'mirror-with-deletion',
  summary: 'Stops synchronising in a way that deletes whatever the source lacks.',
  instead:
    'Copy without deleting (`rclone copy src remote:dest`), or show the user a dry run (`rclone sync src remote:dest --dry-run`).',
});
