// The paths on this machine that an effect touches, and how.
import { basename, join, resolve } from 'node:path';
import type { Effect, EffectOf } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import type { Access, PathPattern } from '../model/restrictions.js';
import type { Target } from '../model/target.js';
import { matchesPattern } from '../shell/patterns.js';
import { coversPath, pathsCovered } from './paths.js';
import { runtimeSet } from './runtime.js';

export interface Touch {
  readonly access: Access;
  readonly verb: string;
  readonly target: Target;
  /** Everything below the target is touched too. */
  readonly deep?: boolean;
  /** Of what is below, only entries whose names fit one of these globs. */
  readonly names?: readonly string[];
  /** What is there now is copied or moved to the target. */
  readonly copyOf?: Target;
}

export const TOUCHING = ['read', 'write', 'delete', 'permit', 'discard', 'run'] as const;

export function accessOf({ kind }: Effect): Access {
  if (kind === 'run') return 'execute';
  return kind === 'read' ? 'read' : 'write';
}

/** Where the shell would find the program. A shell's own commands have no file. */
function programFile({ file, program, unresolved }: EffectOf<'run'>, { env, files, home }: Facts): Target | undefined {
  if (unresolved === 'program') return file ?? { resolved: false, text: program };
  if (file || runtimeSet(home).commands.includes(program)) return file;
  const folders = (env.PATH ?? '').split(':').filter((folder) => folder.startsWith('/'));
  const alias = folders.map((folder) => join(folder, program)).find((path) => files.kind(path));
  return alias === undefined ? undefined : { resolved: true, path: files.realPath(alias), alias };
}

/** The paths that git is given. Putting a whole folder back as it was committed is not a write to all that is in it. */
function discardTouches({ target, discarded }: EffectOf<'discard'>, { files }: Facts): Touch[] {
  const touch = { access: 'write', verb: 'changes', target } as const;
  if (!target.resolved || !('paths' in discarded) || discarded.paths.length === 0) return [touch];
  return discarded.paths.map((path) => ({
    ...touch,
    target: { resolved: true, path: files.realPath(resolve(target.path, path)) },
    deep: discarded.what === 'tracked',
  }));
}

export function touchesOf(effect: EffectOf<(typeof TOUCHING)[number]>, facts: Facts): Touch[] {
  if (effect.remote) return [];
  const access = accessOf(effect);
  switch (effect.kind) {
    case 'run': {
      const target = programFile(effect, facts);
      return target ? [{ access, verb: 'runs', target }] : [];
    }
    case 'read': {
      const deep = effect.recursive && effect.takes !== 'names';
      return [{ access, verb: 'reads', target: effect.target, deep, names: effect.only?.names }];
    }
    case 'write':
      return [{ access, verb: 'writes', target: effect.target, copyOf: effect.copyOf }];
    case 'delete':
      return [{ access, verb: 'deletes', target: effect.target, deep: effect.recursive, names: effect.only?.names }];
    case 'permit':
      return [{ access, verb: 'changes the permissions of', target: effect.target, deep: effect.recursive }];
    case 'discard':
      return discardTouches(effect, facts);
  }
}

function firstBelow(folder: string, names: Touch['names'], pattern: PathPattern, { files }: Facts): string | undefined {
  for (const base of pathsCovered(pattern, files, folder)) {
    if (!names || names.some((name) => matchesPattern(name, basename(base)))) return base;
    for (const name of names)
      for (const path of pathsCovered({ ...pattern, base, glob: ['**', name] }, files)) return path;
  }
  return undefined;
}

/** The path that the touch has in common with a pattern that forbids it, if there is one. */
export function overlap(
  { target, deep, names, copyOf }: Touch,
  pattern: PathPattern,
  facts: Facts,
): string | undefined {
  const { files } = facts;
  if (!target.resolved) return target.within && coversPath(pattern, target.within) ? target.text : undefined;
  const named = [target.path, target.alias].find((path) => path && coversPath(pattern, path));
  if (named) return named;
  if (deep) return firstBelow(target.path, names, pattern, facts);
  if (!copyOf?.resolved || files.kind(copyOf.path) !== 'directory') return undefined;
  // Look at the source as if it were already at the target.
  const atSource = (path: string): string => copyOf.path + path.slice(target.path.length);
  const copied = {
    ...files,
    kind: (path: string) => files.kind(atSource(path)),
    list: (path: string) => files.list(atSource(path)),
  };
  return pathsCovered(pattern, copied, target.path).next().value;
}
