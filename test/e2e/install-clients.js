// `npm test` runs this first, so that a slow download counts against no test's time limit.
import { installedClient } from './harness/install.js';

installedClient('claude');
installedClient('claude', '2.1.100');
installedClient('opencode');
