import { destructionRule } from './destruction.js';

export const destroyStorage = destructionRule('storage', {
  id: 'destroy-storage',
  summary: 'Stops deleting a volume, bucket, stored object, backup, queue or hosted repository.',
  instead:
    'Leave the data in place (`docker compose down` keeps volumes), or list what would go (`aws s3 rm s3://bucket/old --recursive --dryrun`) and show the user.',
});
