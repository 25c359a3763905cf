// Starts the hook from V8's cached bytecode: compiling the bundle afresh takes longer than judging a call.
import { join } from 'node:path';
import { runCached } from '../base/code-cache.js';
import { codeCacheIn } from '../state/installation/paths.js';

const [stateDir = '', , , event = ''] = process.argv.slice(2);

// Each event needs other functions, and loads only those.
runCached(join(__dirname, 'hook-main.cjs'), join(codeCacheIn(stateDir), `hook-${event.replace(/\W/g, '')}`), require);
process.exit();
