import { byName } from '../../model/tables.js';
import { archives } from './files/archives.js';
import { changing, emptying } from './files/changing.js';
import { copying } from './files/copying.js';
import { finding } from './files/find.js';
import { formatters } from './files/formatters.js';
import { naming } from './files/naming.js';
import { permissions } from './files/permissions.js';
import { gitPrograms } from './git/index.js';
import { httpClients } from './network/http.js';
import { remote } from './network/remote.js';
import { sockets } from './network/sockets.js';
import { batches } from './runners/batches.js';
import { interpreters } from './runners/interpreters.js';
import { packageManagers } from './runners/packages.js';
import { shells } from './runners/shells.js';
import { just, make } from './runners/task-runners.js';
import { wrappers } from './runners/wrappers.js';
import { servicePrograms } from './services/index.js';
import { administration } from './system/administration.js';
import { agents } from './system/agents.js';
import { environment } from './system/environment.js';
import { macos } from './system/macos.js';
import { processes } from './system/processes.js';
import { editors, patches } from './text/editors.js';
import { filters } from './text/filters.js';
import { search } from './text/search.js';

/** Every program that Curfew knows. One that it does not know passes. */
export const programs = byName(
  administration,
  agents,
  archives,
  batches,
  changing,
  copying,
  editors,
  emptying,
  environment,
  filters,
  finding,
  formatters,
  gitPrograms,
  httpClients,
  interpreters,
  just,
  macos,
  make,
  naming,
  packageManagers,
  patches,
  permissions,
  processes,
  remote,
  search,
  servicePrograms,
  shells,
  sockets,
  wrappers,
);
