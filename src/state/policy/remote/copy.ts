// The last good copy of a remote policy. Loading reads only this; the network is for `sync`.

import { bundlePath } from '../../../base/bundles.js';
import type { Environment } from '../../../base/environment.js';
import { PROXY_VARIABLES } from '../../../base/proxy.js';
import { readStateFile, writeStateFile } from '../../../base/state-file.js';
import type { Remote } from '../compile/schema.js';
import { recordPath } from '../store.js';

export interface Copy {
  /** Verified before it was stored. */
  readonly text: string;
  readonly serial?: number;
}

export interface Attempt {
  readonly at: number;
  readonly failure?: string;
}

const RETRY_MINUTES = 1;

/** A new pin starts afresh: a copy that another key vouched for does not count. */
const pathOf = (stateDir: string, what: string, { url, publicKey, sha256 }: Remote): string =>
  recordPath(stateDir, 'remote', `${what} ${url} ${publicKey ?? sha256}`);

export const copyOf = (stateDir: string, remote: Remote): Copy | undefined =>
  readStateFile(pathOf(stateDir, 'copy', remote));

export const keepCopy = (stateDir: string, remote: Remote, copy: Copy): void =>
  writeStateFile(pathOf(stateDir, 'copy', remote), copy);

export const lastAttempt = (stateDir: string, remote: Remote): Attempt | undefined =>
  readStateFile(pathOf(stateDir, 'attempt', remote));

export const noteAttempt = (stateDir: string, remote: Remote, failure?: string): void =>
  writeStateFile(pathOf(stateDir, 'attempt', remote), { at: Date.now(), failure });

/** Starts a process that fetches a new copy, if one is due, and does not wait for it. */
export function refreshIfDue(stateDir: string, remote: Remote, hasCopy: boolean, env: Environment): void {
  if (hasCopy && remote.sha256) return;
  const attempt = lastAttempt(stateDir, remote);
  const minutes = hasCopy ? remote.refreshMinutes : RETRY_MINUTES;
  if (attempt && Math.abs(Date.now() - attempt.at) < minutes * 60_000) return;
  try {
    noteAttempt(stateDir, remote, attempt?.failure);
  } catch {
    return; // A copy could not be kept either.
  }
  const { spawn } = process.getBuiltinModule('node:child_process');
  // The pin vouches for the content, so a hook's environment may choose the certificates and the proxy, but no more.
  const passed = ['NODE_EXTRA_CA_CERTS', ...PROXY_VARIABLES].map((name) => [name, env[name]]);
  spawn(process.execPath, [bundlePath('policy-refresh.cjs'), stateDir, JSON.stringify(remote)], {
    cwd: '/',
    env: Object.fromEntries(passed),
    detached: true,
    stdio: 'ignore',
  })
    .on('error', () => {})
    .unref();
}
