// The folders that the user has added to a session, which count as the project too.
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attempt } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { expandHome } from '../../base/paths.js';
import { commandLineOf } from '../../base/processes.js';
import { homeOf } from '../../base/state.js';
import { readStateFile, writeStateFile } from '../../base/state-file.js';
import { isVital } from '../../core/places/zones.js';
import { tempRootsOf } from '../../state/facts/index.js';
import type { Adapter, AgentLocation } from '../agents/adapter.js';
import type { HookEvent } from '../agents/events.js';
import type { HookRequest } from './request.js';

/** Shells that run the hook may stand between it and the agent. */
const MAX_SHELLS = 3;

/** Real paths. A flag is read once, when the session starts. */
export function addedFolders(request: HookRequest, adapter: Adapter, event: HookEvent, where: AgentLocation): string[] {
  const { env, files, startDir } = where;
  const home = files.realPath(homeOf(env));
  const real = (folder: string): string => files.realPath(resolve(startDir, expandHome(folder, home)));
  const file = join(request.stateDir, 'added-folders', sha256(event.session));
  const stored = (files.kind(file) && attempt(() => readStateFile<{ folders: string[] }>(file))?.folders) || [];
  const isStart = event.kind === 'session' && event.phase === 'start';
  const added = [
    ...(isStart ? flagged(request, adapter) : []),
    ...(event.kind === 'settings' && event.addsFolder ? [event.file] : []),
  ];
  const remembered = [...new Set([...stored, ...added.map(real)])];
  if (remembered.length > stored.length) attempt(() => writeStateFile(file, { folders: remembered }));
  if (stored.length > 0 && event.kind === 'session' && !isStart) attempt(() => rmSync(file));

  const named = [...(event.workspace ?? []), ...(adapter.addedFolders?.(where) ?? [])].map(real);
  const canBeProject = (folder: string): boolean =>
    files.kind(folder) === 'directory' &&
    !isVital(folder, { home, projectRoots: [] }) &&
    !tempRootsOf(env, home, files).includes(folder);
  return [...remembered, ...named].filter(canBeProject);
}

function flagged({ caller, env }: HookRequest, { profile, enclosing }: Adapter): string[] {
  const { addsFolder } = profile;
  if (!addsFolder) return [];
  let agent = commandLineOf(enclosing?.(env).pid ?? caller);
  for (let shells = 0; shells < MAX_SHELLS && /(^|\/)(ba|da|z)?sh$/.test(agent?.argv[0] ?? ''); shells++)
    agent = commandLineOf(agent?.parent);
  return foldersIn(agent?.argv ?? [], addsFolder);
}

export function foldersIn(
  argv: readonly string[],
  { flag, takes }: NonNullable<Adapter['profile']['addsFolder']>,
): string[] {
  const folders: string[] = [];
  let isValue = false;
  for (const arg of argv) {
    if (arg === '--') break;
    if (arg.startsWith(`${flag}=`)) folders.push(arg.slice(flag.length + 1));
    else if (isValue && !arg.startsWith('-')) folders.push(arg);
    isValue = arg === flag || (isValue && takes === 'words' && !arg.startsWith('-'));
  }
  return folders.flatMap((folder) => (takes === 'list' ? folder.split(',') : folder)).filter(Boolean);
}
