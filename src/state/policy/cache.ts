// Compiles a source only when its bytes change, and remembers the last version that was valid.

import { existsSync, unlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { version } from '../../../package.json';
import { bundlePath } from '../../base/bundles.js';
import { attempt, messageOf } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { readStateFile, writeStateFile } from '../../base/state-file.js';
import { removeLeftovers } from '../installation/leftovers.js';
import type { Layer, Source } from './layer.js';
import { readPolicyFile, recordPath } from './store.js';

export interface Compiled {
  /** The newest valid version, and the hash of its bytes. */
  readonly valid?: { readonly hash: string; readonly layer: Layer };
  /** What is wrong with the source as it is now. */
  readonly error?: string;
}

interface Cached extends Compiled {
  /** The bytes last compiled, and the version of Curfew that did it. */
  readonly input: string;
}

/** Another release's layers may have another shape. */
function readCached(path: string): Cached | undefined {
  const cached = attempt(() => readStateFile<Cached>(path));
  return cached?.input?.endsWith(` ${version}`) ? cached : undefined;
}

export function compileCached(stateDir: string, source: Source): Compiled {
  const path = recordPath(stateDir, 'compiled', source.name);
  const hash = sha256(source.bytes);
  const input = `${hash} ${version}`;
  const cached = readCached(path);
  if (cached?.input === input) return cached;

  const load = createRequire(import.meta.url);
  const { compile } = load(bundlePath('policy-compiler.cjs')) as typeof import('./compile/index.js');
  let compiled: Cached;
  try {
    compiled = { input, valid: { hash, layer: compile(source) } };
  } catch (error) {
    // A variable's earlier value may have been another session's.
    compiled = { input, valid: source.kind === 'file' ? cached?.valid : undefined, error: messageOf(error) };
  }
  // The cache only saves time: on a read-only or full disk, the policy still loads.
  attempt(() => writeStateFile(path, compiled));
  // The library and `curfew run` add a record for each project too, and have no session's start to tidy at.
  if (!cached) removeLeftovers(stateDir);
  return compiled;
}

/** Neither a layer nor a error comes back for an optional file that is not there. */
export function compileFile(stateDir: string, file: string, required: boolean): Compiled {
  const record = recordPath(stateDir, 'compiled', file);
  const lastValid = (error: string): Compiled => ({ valid: readCached(record)?.valid, error });
  let bytes: Buffer | undefined;
  try {
    bytes = readPolicyFile(file);
  } catch (error) {
    return lastValid(messageOf(error));
  }
  if (bytes) return compileCached(stateDir, { name: file, kind: 'file', bytes });
  if (required) return lastValid(`${file}: no such file`);
  // A deleted policy must not come back as the "last valid" one.
  if (existsSync(record)) attempt(() => unlinkSync(record));
  return {};
}
