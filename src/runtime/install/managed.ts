// Hooks for every user of a machine: one script of root's, named in the settings that agents keep for administrators.

import { chmodSync, existsSync, mkdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../../base/atomic-write.js';
import type { Environment } from '../../base/environment.js';
import { UserError } from '../../base/errors.js';
import { foldersAbove } from '../../base/paths.js';
import type { Adapter, HookList } from '../../guard/agents/adapter.js';
import { jsonIn } from '../../guard/agents/config.js';
import { adapters } from '../../guard/agents/index.js';
import { diskFiles } from '../../state/facts/files.js';
import { hookedEvents } from '../../state/installation/entries.js';
import { MANAGED_SHIM } from '../../state/installation/paths.js';
import { entriesFor } from './hook-list.js';
import managedScript from './managed.sh?raw';
import noArgumentsScript from './no-arguments.sh?raw';
import { assignments, codeOnly, gatesOf } from './script-text.js';
import type { Runtime } from './scripts.js';
import { readSettings, withHooks, withoutHooks } from './settings-file.js';
import { programAt } from './system.js';
import { releaseOf, searchPathOf, tooOld } from './versions.js';

export interface ManagedOptions {
  readonly env: Environment;
  readonly runtime: Runtime;
  readonly policyFile: string | undefined;
  readonly failClosed: boolean;
  readonly daemon: boolean;
}

export interface ManagedFile {
  readonly path: string;
  readonly mode: number;
  readonly text: string;
}

export interface ManagedAgent {
  readonly adapter: Adapter;
  readonly settings: HookList;
  readonly file: string;
}

export const managedAgents = (name?: string): ManagedAgent[] =>
  adapters.flatMap((adapter) => {
    const { settings } = adapter;
    const isWanted = name === undefined || name === adapter.name;
    return isWanted && 'entry' in settings && settings.managed
      ? { adapter, settings, file: settings.managed.file }
      : [];
  });

/** The agent's machine-wide settings, if they have hooks of Curfew's. */
export function managedFileOf({ name }: Adapter): string | undefined {
  const file = managedAgents(name)[0]?.file;
  return file && hookedEvents(jsonIn(file, diskFiles()), MANAGED_SHIM).length > 0 ? file : undefined;
}

const blankOf = (settings: HookList): string => `${JSON.stringify(settings.blank, null, 2)}\n`;

export function scriptFile({ env, runtime, policyFile, failClosed, daemon }: ManagedOptions): ManagedFile {
  const searchPath = searchPathOf(env).filter(isOpenToAll);
  const header = assignments({
    _node: runtime.node,
    _cli: join(runtime.dist, 'cli.cjs'),
    _cat: programAt('cat', searchPath) ?? '/bin/cat',
    _path: searchPath.join(':'),
    _libraries: env.LD_LIBRARY_PATH ?? '',
    _options: [daemon ? '--daemon' : '--no-daemon', ...(policyFile ? ['--config', policyFile] : [])],
    _gates: failClosed ? adapters.flatMap(gatesOf) : [],
  });
  const opening = `#!${programAt('bash', searchPath) ?? '/bin/bash'} -p\n# Written by \`curfew install-hook --managed\`.\n`;
  return {
    path: MANAGED_SHIM,
    mode: 0o755,
    text: opening + header + codeOnly(noArgumentsScript) + codeOnly(managedScript),
  };
}

/** With `merges`, what the file holds on this machine is kept. */
export function settingsFile(agent: ManagedAgent, { env, failClosed }: ManagedOptions, merges: boolean): ManagedFile {
  const { adapter, settings, file } = agent;
  const release = releaseOf(adapter, env);
  const refusal = tooOld(adapter, release);
  if (refusal) throw new UserError(`${refusal} Its settings were left as they are.`);
  const current = (merges && readSettings(file, settings.allowsComments)) || blankOf(settings);
  const entries = entriesFor(settings, { adapter, file, shim: MANAGED_SHIM, failClosed, release });
  return { path: file, mode: 0o644, text: withHooks(withoutHooks(current, MANAGED_SHIM, []), { file, entries }) };
}

/** Every user must be able to read it, whatever root's umask is. */
export function writeManaged({ path, mode, text }: ManagedFile): void {
  for (const folder of foldersAbove(path)
    .reverse()
    .filter((one) => !existsSync(one))) {
    mkdirSync(folder);
    chmodSync(folder, 0o755);
  }
  const existing = statSync(path, { throwIfNoEntry: false });
  writeAtomically(existing ? realpathSync(path) : path, text, existing ?? { mode });
}

/** Returns whether there were any hooks. The script stays, because running sessions may still call it. */
export function removeManaged({ settings, file }: ManagedAgent): boolean {
  const before = readSettings(file, true);
  const text = before && withoutHooks(before, MANAGED_SHIM, []);
  if (text === undefined || text === before) return false;
  if (text === blankOf(settings)) rmSync(file);
  else writeManaged({ path: file, mode: 0o644, text });
  return true;
}

const neededBy = ({ runtime, policyFile }: ManagedOptions): string[] =>
  [runtime.node, join(runtime.dist, 'cli.cjs'), ...(policyFile ? [policyFile] : [])].map((path) => realpathSync(path));

function isOpenToAll(path: string): boolean {
  const allows = (one: string, bit: number): boolean =>
    ((statSync(one, { throwIfNoEntry: false })?.mode ?? 0) & bit) !== 0;
  return allows(path, 0o004) && foldersAbove(path).every((folder) => allows(folder, 0o001));
}

/** Otherwise the other users would have every call refused. */
export function assertOpenToAll(options: ManagedOptions): void {
  const closed = neededBy(options).find((path) => !isOpenToAll(path));
  if (closed)
    throw new UserError(
      `Other users cannot read ${closed}. Put it where they can, such as under /usr/local. Nothing was installed.`,
    );
}

/** The first file or folder through which someone other than root could change what every user runs. */
export const changeableByOthers = (options: ManagedOptions): string | undefined =>
  neededBy(options)
    .flatMap((path) => [path, dirname(path)])
    .find((path) => statSync(path).uid !== 0 || (statSync(path).mode & 0o002) !== 0);
