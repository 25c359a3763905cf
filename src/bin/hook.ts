// Starts the hook from V8's cached bytecode: compiling the bundle afresh takes longer than judging a call.
import { join } from 'node:path';
import { compileBundle } from '../base/code-cache.js';
import { messageOf } from '../base/errors.js';
import { codeCacheFile } from '../state/installation/paths.js';

const [stateDir = '', , , event = ''] = process.argv.slice(2);

// Each event needs other functions, and loads only those.
const cacheFile = codeCacheFile(stateDir, `hook-${event.replace(/\W/g, '')}`);
try {
  compileBundle(join(__dirname, 'hook-main.cjs'), cacheFile)(require);
} catch (error) {
  // Node's own exit code, 1, would let the call run. The hook script says which code suits this event.
  process.exitCode = Number(process.env._failure ?? 2);
  console.error(`Curfew cannot run: ${messageOf(error)}. The user can reinstall it and run \`curfew install-hook\`.`);
}
process.exit();
