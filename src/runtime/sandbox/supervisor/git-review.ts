// Git saves its configuration by renaming `config.lock` over `config`. This is where the new content is judged.
import { closeSync, constants, fstatSync, ftruncateSync, openSync, readFileSync, unlinkSync, writeSync } from 'node:fs';
import { codeOf } from '../../../base/errors.js';
import { MAX_GIT_CONFIG_BYTES, parseGitConfig, riskyChange } from '../git-config.js';
import type { Objection } from '../observation.js';
import { RUNS_LATER } from '../view/objections.js';

/** The confined program chooses what these names are, and we are outside. */
const CAREFULLY = constants.O_NOFOLLOW | constants.O_NONBLOCK;

function contentOf(path: string): Buffer | undefined {
  let fd: number;
  try {
    fd = openSync(path, CAREFULLY);
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? Buffer.alloc(0) : undefined;
  }
  const stats = fstatSync(fd);
  const content = stats.isFile() && stats.size <= MAX_GIT_CONFIG_BYTES ? readFileSync(fd) : undefined;
  closeSync(fd);
  return content;
}

/** With `apply`, a harmless change is also carried out: in place, so that the read-only mount stays on the file. */
export function reviewGitConfig(lock: string, config: string, apply: boolean): Objection | undefined {
  const proposed = contentOf(lock);
  const [before, after] = [contentOf(config), proposed].map((content) => content && parseGitConfig(content));
  if (!proposed || !before || !after) return RUNS_LATER;
  const key = riskyChange(before, after, config.includes('/.git/modules/'));
  if (key !== undefined) return { ...RUNS_LATER, why: `to change ${key}, ${RUNS_LATER.why}` };
  if (apply) {
    const fd = openSync(config, constants.O_WRONLY | CAREFULLY);
    ftruncateSync(fd, writeSync(fd, proposed));
    closeSync(fd);
    unlinkSync(lock);
  }
}
