// What hard links cannot do: a store on another file system, and an editor that saves by a rename.
import { existsSync, mkdtempSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../support/daemon.js';
import { commit } from '../support/lived-in.js';
import { workbench } from './support.js';

const hasSecondDisk = existsSync('/dev/shm') && statSync('/dev/shm').dev !== statSync(tmpdir()).dev;

test.skipIf(!hasSecondDisk)('a store on another file system rebuilds `.git`', () => {
  const { world, agent, undo, state } = workbench();
  const elsewhere = mkdtempSync('/dev/shm/curfew-test-');
  onTestFinished(() => rmSync(elsewhere, { recursive: true }));
  symlinkSync(elsewhere, agent.stateDir);
  commit(world, { 'work.txt': 'unpushed' });
  const before = state();
  agent.hidden('rm -rf ./.git ./work.txt');
  expect(undo().status).toBe(0);
  expect(state()).toEqual(before);
});

test.skipIf(process.platform !== 'linux')('the daemon saves what is written while a question is open', async () => {
  const { world, agent, curfew, undo, text, sql } = workbench({ installed: true });
  curfew('install-hook', '--agent', 'claude');
  curfew('daemon', 'start');
  const command = 'rm -r notes';
  expect(agent.verdict(command)).toBe('ask');
  writeFileSync(join(world.home, 'saving'), 'written meanwhile\n');
  renameSync(join(world.home, 'saving'), join(world.project, 'notes/ideas.md'));
  await until(() => sql("SELECT 1 FROM changes WHERE path LIKE '%/ideas.md'").length > 0);
  rmSync(join(world.project, 'notes'), { recursive: true });
  agent.after('Bash', { command }, {});
  expect(undo().status).toBe(0);
  expect(text('notes/ideas.md')).toBe('written meanwhile\n');
});
