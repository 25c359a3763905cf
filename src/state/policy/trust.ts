// `curfew trust` pins a project's policy file, and the plugins it names, by content.

import { readFileSync, rmSync, statSync } from 'node:fs';
import { UserError } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { readStateFile, writeStateFile } from '../../base/state-file.js';
import { recordPath } from './store.js';

/** `hash` is of the policy's bytes; `plugins` are absolute. */
export interface Candidate {
  readonly file: string;
  readonly hash: string;
  readonly plugins: readonly string[];
}

interface Pin {
  readonly file: string;
  readonly hash: string;
  readonly plugins: Readonly<Record<string, string>>;
}

export type Trust = 'trusted' | 'changed' | 'never';

const hashOfPlugin = (path: string): string | undefined =>
  statSync(path, { throwIfNoEntry: false })?.isFile() ? sha256(readFileSync(path)) : undefined;

export function trustIn(stateDir: string, { file, hash, plugins }: Candidate): Trust {
  const pin = readStateFile<Pin>(recordPath(stateDir, 'trusted', file));
  if (!pin) return 'never';
  const isPinned = (plugin: string): boolean => pin.plugins[plugin] === (hashOfPlugin(plugin) ?? 'missing');
  return pin.hash === hash && plugins.every(isPinned) ? 'trusted' : 'changed';
}

export function grantTrust(stateDir: string, { file, hash, plugins }: Candidate): void {
  const pinned = plugins.map((plugin) => {
    const content = hashOfPlugin(plugin);
    if (!content) throw new UserError(`${file} names the plugin ${plugin}, which is not a file. Correct it first.`);
    return [plugin, content];
  });
  const pin: Pin = { file, hash, plugins: Object.fromEntries(pinned) };
  writeStateFile(recordPath(stateDir, 'trusted', file), pin);
}

export const revokeTrust = (stateDir: string, file: string): void =>
  rmSync(recordPath(stateDir, 'trusted', file), { force: true });
