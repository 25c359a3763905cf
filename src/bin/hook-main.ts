// The hook's process, loaded by hook.ts. The shim passes the state folder and policy file that were pinned at install.

import { hookEnvironment } from '../guard/hook/environment.js';
import { handleHook } from '../guard/hook/index.js';
import { readPayload, writeAll } from '../guard/hook/stdio.js';
import { launchIfWanted } from '../runtime/daemon/launch.js';
import { daemonServices } from '../runtime/daemon/services.js';

// `caller` comes when there should be a daemon, and `id` when one took the call and did not answer.
const [stateDir = '', configFile, agent = '', event = '', caller, id] = process.argv.slice(2);

// Anything but the reply on standard output would make the agent ignore the reply.
Object.defineProperty(process, 'stdout', { get: () => process.stderr });

const env = hookEnvironment(Object.entries(process.env));
const { stdout, stderr, exitCode } = handleHook({
  agent,
  event,
  // Bash drops them on the way to the daemon.
  payload: readPayload()?.replaceAll('\0', ''),
  env,
  stateDir,
  configFile: configFile || undefined,
  daemon: caller ? daemonServices(Number(caller)) : undefined,
  id,
  caller: caller ? Number(caller) : process.ppid,
});
writeAll(1, stdout);
writeAll(2, stderr);
process.exitCode = exitCode;
if (caller) launchIfWanted(stateDir);
