// `curfew trust` pins a project's policy file, and the plugins it names, by content.

import { readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { UserError } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { isWithin } from '../../base/paths.js';
import { readStateFile, writeStateFile } from '../../base/state-file.js';
import { PROJECT_POLICY } from './layer.js';
import { recordPath } from './store.js';

/** `hash` is of the policy's bytes, and `meaning` of what they say without comments. `plugins` are absolute. */
export interface Candidate {
  readonly file: string;
  readonly hash: string;
  readonly meaning: string;
  readonly plugins: readonly string[];
}

interface Pin {
  readonly file: string;
  readonly hash: string;
  readonly meaning?: string;
  readonly plugins: Readonly<Record<string, string>>;
}

export type Trust = 'trusted' | 'changed' | 'never';

const hashOfPlugin = (path: string): string | undefined =>
  statSync(path, { throwIfNoEntry: false })?.isFile() ? sha256(readFileSync(path)) : undefined;

/** The same policy and plugins are trusted in each of a repository's work trees. `otherRoots` gives the others. */
export function trustIn(stateDir: string, candidate: Candidate, otherRoots: () => readonly string[]): Trust {
  const root = dirname(candidate.file);
  const trustAt = (pinned: string): Trust => {
    const pin = readStateFile<Pin>(recordPath(stateDir, 'trusted', join(pinned, PROJECT_POLICY)));
    if (!pin) return 'never';
    const twinOf = (plugin: string): string => (isWithin(plugin, root) ? join(pinned, relative(root, plugin)) : plugin);
    const isPinned = (plugin: string): boolean => pin.plugins[twinOf(plugin)] === (hashOfPlugin(plugin) ?? 'missing');
    const saysTheSame = pin.hash === candidate.hash || pin.meaning === candidate.meaning;
    return saysTheSame && candidate.plugins.every(isPinned) ? 'trusted' : 'changed';
  };
  const own = trustAt(root);
  return own === 'trusted' || otherRoots().some((other) => trustAt(other) === 'trusted') ? 'trusted' : own;
}

export function grantTrust(stateDir: string, { file, hash, meaning, plugins }: Candidate): void {
  const pinned = plugins.map((plugin) => {
    const content = hashOfPlugin(plugin);
    if (!content) throw new UserError(`${file} names the plugin ${plugin}, which is not a file. Correct it first.`);
    return [plugin, content];
  });
  const pin: Pin = { file, hash, meaning, plugins: Object.fromEntries(pinned) };
  writeStateFile(recordPath(stateDir, 'trusted', file), pin);
}

export const revokeTrust = (stateDir: string, file: string): void =>
  rmSync(recordPath(stateDir, 'trusted', file), { force: true });
