// Whether the log and the checkpoints can be written.

import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { draftName, writeAtomically } from '../../../base/atomic-write.js';
import { reasonOf } from '../../../base/errors.js';
import { MB } from '../../../base/units.js';
import { coverageNotices } from '../../../state/checkpoints/index.js';
import { hasStore, type StoreOptions, useStore } from '../../../state/checkpoints/store.js';
import { logPathIn } from '../../../state/log/files.js';
import { logSizeNotices } from '../../../state/log/growth.js';
import { LogReader } from '../../../state/log/read/reader.js';
import { note, ok, problem, type Result } from './check.js';

/** About what recording one call takes. */
const TRIAL_BYTES = 2 ** 17;

export function checkLog(stateDir: string): Result[] {
  if (!existsSync(stateDir)) return [ok('Nothing is recorded yet.')];
  const isOpen = statSync(stateDir).mode & 0o077;
  return [
    checkRecording(stateDir),
    ...logSizeNotices(stateDir).map(note),
    ...(isOpen ? [note(`Other users can look into ${stateDir}. Run \`chmod 700\` on it.`)] : []),
  ];
}

/** Silent unless something is wrong. */
export function checkUndo(options: StoreOptions, project: string | undefined): Result[] {
  const { stateDir, env, caps } = options;
  const hasGit = spawnSync('git', ['--version'], { env }).status === 0;
  const withoutGit = hasGit
    ? []
    : [note('git does not run, so no file counts as committed, and deletes ask. Install it, or put it on the PATH.')];
  if (!hasStore(stateDir)) return withoutGit;
  return useStore(options, (store) => {
    // Only writing shows that the store can be written.
    store.transaction(() => {});
    const used = `The checkpoints take ${Math.ceil(store.contents.usedBytes / MB)} of ${caps.maxTotalMb} MB.`;
    return [ok(used), ...(project ? coverageNotices(store, project) : []).map(note), ...withoutGit];
  });
}

function checkRecording(stateDir: string): Result {
  const path = logPathIn(stateDir);
  const trial = draftName(join(stateDir, 'doctor'));
  try {
    if (existsSync(path)) accessSync(path, constants.W_OK);
    // Only writing shows a full disk or a quota.
    writeAtomically(trial, Buffer.alloc(TRIAL_BYTES));
    rmSync(trial);
  } catch (error) {
    return problem(
      `It cannot be written: ${reasonOf(error)}. Make room in ${stateDir}, and make it and its files yours and writable.`,
    );
  }
  const reader = LogReader.open(path);
  const last = reader?.last();
  reader?.close();
  return ok(
    last
      ? `${path}, ${last.seq} events so far.`
      : 'Nothing is recorded yet. Start your agent, then run `curfew report`.',
  );
}
