import type { ProgramTable } from '../../program.js';
import { clouds } from './clouds.js';
import { containers } from './containers.js';
import { datastores, queues } from './datastores.js';
import { forges, versionControl } from './forges.js';
import { hosting } from './hosting.js';
import { kubernetes } from './kubernetes.js';
import { migrations } from './migrations.js';
import { objectStores } from './object-stores.js';
import { publishingPrograms } from './publishing.js';
import { secretManagers } from './secret-managers.js';
import { sqlClients } from './sql-clients.js';

export const servicePrograms: ProgramTable = {
  ...sqlClients,
  ...datastores,
  ...migrations,
  ...containers,
  ...kubernetes,
  ...clouds,
  ...hosting,
  ...forges,
  ...objectStores,
  ...queues,
  ...secretManagers,
  ...publishingPrograms,
  ...versionControl,
};
