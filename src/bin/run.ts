// Starts `curfew run`, and then its supervisor's thread, from V8's cached bytecode, since the command waits for both.
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { compileBundle } from '../base/code-cache.js';
import { stateDirOf } from '../base/state.js';
import { codeCacheFile } from '../state/installation/paths.js';

const name = isMainThread ? 'run-main' : 'run-supervisor';
compileBundle(join(__dirname, `${name}.cjs`), codeCacheFile(stateDirOf(process.env), name))(require);
