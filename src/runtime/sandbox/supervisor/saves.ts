// Git and the agents save their settings by renaming a new file over the old. This is where the new content is judged,
// and where the supervisor does from outside what a mount keeps a confined program from doing.
import {
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  openSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  unlinkSync,
  writeSync,
} from 'node:fs';
import { basename, dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { codeOf } from '../../../base/errors.js';
import type { Profile } from '../../../core/model/agents/profile.js';
import { MAX_GIT_CONFIG_BYTES, parseGitConfig, riskyChange } from '../git-config.js';
import { errno, O_PATH } from '../kernel/syscall.js';
import type { Objection } from '../observation.js';
import { settingsIn } from '../settings-keys.js';
import { AGENT_SETTINGS, RUNS_LATER } from '../view/objections.js';

/** The confined program chooses what these names are, and we are outside. */
const CAREFULLY = constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** Gives `act` a name for the path that no link, put on the way meanwhile, can lead elsewhere. */
function exactly<Result>(path: string, act: (name: string) => Result): Result {
  const folder = openSync(dirname(path), O_PATH);
  try {
    if (readlinkSync(`/proc/self/fd/${folder}`) !== dirname(path)) throw new Error(`the way to ${path} has changed`);
    return act(`/proc/self/fd/${folder}/${basename(path)}`);
  } finally {
    closeSync(folder);
  }
}

/** Empty if the file is missing. */
export function contentOf(path: string): Buffer | undefined {
  let fd: number;
  try {
    fd = exactly(path, (name) => openSync(name, CAREFULLY));
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? Buffer.alloc(0) : undefined;
  }
  const stats = fstatSync(fd);
  const content = stats.isFile() && stats.size <= MAX_GIT_CONFIG_BYTES ? readFileSync(fd) : undefined;
  closeSync(fd);
  return content;
}

/** In place, so that the read-only mount stays on the file. */
export function saveInPlace(content: Buffer, from: string, to: string): void {
  const fd = exactly(to, (name) => openSync(name, constants.O_WRONLY | CAREFULLY));
  ftruncateSync(fd, writeSync(fd, content));
  closeSync(fd);
  exactly(from, unlinkSync);
}

/** Gives 0 or the errno. Any mount on the path goes with it. */
export function deleteFromOutside(path: string, isFolder: boolean): number {
  try {
    exactly(path, (name) => (isFolder ? rmdirSync(name) : unlinkSync(name)));
    return 0;
  } catch (error) {
    return errno[codeOf(error) as keyof typeof errno] ?? errno.EACCES;
  }
}

export function reviewGitConfig(proposed: Buffer, config: string): Objection | undefined {
  const [before, after] = [contentOf(config), proposed].map((content) => content && parseGitConfig(content));
  if (!before || !after) return RUNS_LATER;
  const key = riskyChange(before, after, config.includes('/.git/modules/'));
  if (key === undefined) return undefined;
  return { ...RUNS_LATER, why: `to change ${key}, which is not among the settings known to launch no program` };
}

/** `answers` are the changed keys that widen what the agent may do without asking. */
export function reviewPreferences(
  proposed: Buffer,
  file: string,
  agent: Profile,
): { objection?: Objection; answers?: string[] } {
  const [before, after] = [contentOf(file), proposed].map((content) => content && settingsIn(file, content.toString()));
  if (!before || !after) return { objection: AGENT_SETTINGS };
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (key) => !isDeepStrictEqual(before.get(key) ?? [], after.get(key)) && !agent.preferences?.test(key),
  );
  const other = changed.find((key) => !agent.savedAnswers?.test(key));
  if (other === undefined) return { answers: changed };
  return { objection: { ...AGENT_SETTINGS, why: `to change ${other}, which is more than a preference` } };
}
