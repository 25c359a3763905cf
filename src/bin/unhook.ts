// Copied into the state folder at install, to remove the hooks once the package is gone.

import { messageOf } from '../base/errors.js';
import { uninstall } from '../runtime/install/uninstall.js';
import { readInstallation } from '../state/installation/record.js';

const [stateDir = ''] = process.argv.slice(2);
const registrations = readInstallation(stateDir)?.registrations ?? [];
if (registrations.length === 0) console.log('No hooks are installed.');
for (const { file } of registrations) {
  try {
    uninstall(stateDir, file);
    console.log(`Removed Curfew's hooks from ${file}.`);
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 2;
  }
}
