// Which files a checkpoint covers: all that nobody can make again.
import {
  isDependencyFolder,
  isHandMade,
  isOutputFile,
  isToolFolder,
  TOOL_MARKERS,
} from '../../core/model/regenerable.js';

/**
 * What is covered in a folder. In `output`, that is all but compiled files; in `tools`, only what no build makes; and in
 * `git`, what is not kept as refs, staged files and objects. In `none`, only what a call has named is followed.
 */
export interface Coverage {
  readonly kind: 'work' | 'git' | 'output' | 'tools' | 'none';
  /** How many more levels of folders are entered. Absent if there is no limit. */
  readonly depth?: number;
}

export const WORK: Coverage = { kind: 'work' };
const NONE: Coverage = { kind: 'none' };
const OUTPUT: Coverage = { kind: 'output', depth: 4 };
const TOOLS: Coverage = { kind: 'tools', depth: 1 };

const KEPT_OTHERWISE =
  /^(objects|lfs|refs|reftable|logs|packed-refs|HEAD|index|rr-cache|(FETCH|ORIG)_HEAD|COMMIT_EDITMSG|AUTO_MERGE|(gc|sharedindex)\..*|fsmonitor.*|.*\.(lock|sample))$/;
const IN_VIRTUAL_ENVIRONMENT = /^(bin|lib|lib64|include|share|etc|man|pyvenv\.cfg|CACHEDIR\.TAG|\.gitignore|\.lock)$/;
const LITTER = /^\.DS_Store$|^Thumbs\.db$|^\.curfew-undo$|\.(py[co]|o|class|tsbuildinfo|gc(da|no)|sw[px])$/;

export const folderStamp = ({ kind, depth }: Coverage, inode: number): string =>
  `${depth === undefined ? kind : `${kind} ${depth}`}#${inode}`;

/** Whether another folder has taken the place of the one with this stamp. Older stamps name no inode. */
export const isOtherFolder = (stamp: string, inode: number): boolean =>
  stamp.includes('#') && !stamp.endsWith(`#${inode}`);

export function coverageOf(stamp: string): Coverage {
  const [kind, depth] = stamp.replace(/#.*/, '').split(' ');
  return { kind: kind as Coverage['kind'], depth: depth === undefined ? undefined : Number(depth) };
}

export const isOutput = ({ kind }: Coverage): boolean => kind !== 'work' && kind !== 'git';

/** Going by its name alone. A committed file is covered whatever this says. */
export function coversFile(name: string, { kind }: Coverage): boolean {
  if (kind === 'git') return !KEPT_OTHERWISE.test(name);
  if (kind === 'none' || LITTER.test(name)) return false;
  return kind === 'work' || (kind === 'output' ? !isOutputFile(name) : isHandMade(name));
}

/** The coverage of a folder that git tracks nothing in. `isOutputFolder` may have to ask git. */
export function coverageBelow(name: string, { kind, depth }: Coverage, isOutputFolder: () => boolean): Coverage {
  if (kind === 'git') return KEPT_OTHERWISE.test(name) ? NONE : { kind };
  if (kind === 'none' || depth === 0 || isToolFolder(name)) return NONE;
  if (name === '.git') return kind === 'work' ? { kind: 'git' } : NONE;
  if (depth !== undefined) return { kind, depth: depth - 1 };
  if (!isOutputFolder()) return WORK;
  return isDependencyFolder(name) ? NONE : OUTPUT;
}

/** Tools mark the folders that they own, and may do so after a folder was first seen. */
export function coverageWith(names: readonly string[], coverage: Coverage): Coverage {
  if (names.includes('pyvenv.cfg') && names.every((name) => IN_VIRTUAL_ENVIRONMENT.test(name))) return NONE;
  return coverage.kind === 'output' && TOOL_MARKERS.some((marker) => names.includes(marker)) ? TOOLS : coverage;
}
