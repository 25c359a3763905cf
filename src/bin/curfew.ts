// Starts a command from V8's cached bytecode: compiling the bundle afresh takes longer than most commands do.
import { join } from 'node:path';
import { compileBundle } from '../base/code-cache.js';
import { attempt } from '../base/errors.js';
import { stateDirOf } from '../base/state.js';
import { codeCacheFile } from '../state/installation/paths.js';

const words = process.argv.slice(2);

/** Each command needs other functions, and loads only those. `verify` runs nothing from the folder that it checks. */
function cacheFile(): string | undefined {
  const command = /^[a-z][a-z-]{0,20}$/.exec(words[0] ?? '')?.[0] ?? 'help';
  return words.includes('verify') ? undefined : codeCacheFile(stateDirOf(process.env), `curfew-${command}`);
}

/** A mistyped command exits with 2, and must not leave a file of its own. Nor may a deleted state folder come back. */
const isWorthSaving = (): boolean => process.exitCode !== 2 && attempt(cacheFile) !== undefined;

compileBundle(join(__dirname, 'curfew-main.cjs'), attempt(cacheFile), isWorthSaving)(require);
