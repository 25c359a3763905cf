import type { Rule } from '../rule.js';
import { destroyDatabase } from './destroy-database.js';
import { destroyInfrastructure } from './destroy-infrastructure.js';
import { destroyStorage } from './destroy-storage.js';
import { mirrorWithDeletion } from './mirror-with-deletion.js';
import { overwriteSecret } from './overwrite-secret.js';
import { publishPackage } from './publish-package.js';

export const serviceRules: readonly Rule[] = [
  destroyDatabase,
  destroyStorage,
  destroyInfrastructure,
  mirrorWithDeletion,
  overwriteSecret,
  publishPackage,
];
