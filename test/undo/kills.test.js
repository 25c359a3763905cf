import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { putInProject, repositoryWorld } from '../support/lived-in.js';
import { CLI } from '../support/world.js';
import { agentIn, treeOf } from './agent.js';

const FILES = { 'notes/a.md': 'first', 'notes/b.md': 'second' };
let world;
beforeEach(() => {
  world = repositoryWorld({ 'app.txt': 'saved' });
  putInProject(world, FILES);
});
afterEach(() => world.remove());

/** Returns whether the process was killed. */
const killedAt = (step, args, input) =>
  spawnSync(process.execPath, ['--require', join(import.meta.dirname, 'die-at.cjs'), ...args], {
    cwd: world.project,
    env: { ...world.env, DIE_AT: String(step) },
    input,
  }).signal === 'SIGKILL';

const listed = () => JSON.parse(world.curfew(['undo', '--list', '--json']).stdout);

test('a kill at any point of a checkpoint leaves the files and earlier checkpoints whole', () => {
  const before = treeOf(world.project);
  const agent = agentIn(world);
  agent.run('echo x > notes/a.md');
  const [{ id }] = listed();
  putInProject(world, { 'notes/large.md': 'mine\n'.repeat(100_000) });
  const call = { tool_name: 'Bash', tool_input: { command: 'rm -r notes' }, tool_use_id: 'killed' };
  const payload = JSON.stringify({ ...call, session_id: 's', cwd: world.project, hook_event_name: 'PreToolUse' });
  let step = 1;
  while (killedAt(step, [join(dirname(CLI), 'hook.cjs'), agent.stateDir, '', 'claude', 'PreToolUse'], payload)) step++;
  expect(step).toBeGreaterThan(3);
  world.curfew(['undo', '--prune']);
  expect(readdirSync(join(agent.stateDir, 'undo/objects'))).toHaveLength(1);

  agent.run('rm -r notes');
  for (const step of listed()) expect(world.curfew(['undo', step.id, '--yes']).status).toBe(0);
  expect(listed().at(-1).id).toBe(id);
  expect(treeOf(world.project)).toEqual(before);
});

test('a kill at any point of an undo loses neither the old content nor the new', () => {
  const before = treeOf(world.project);
  agentIn(world).run('rm -r notes');
  const [{ id }] = listed();
  let step = 1;
  for (; ; step++) {
    const later = { 'notes/a.md': `later ${step}`, 'notes/b.md': `later still ${step}` };
    putInProject(world, later);
    const changed = treeOf(world.project);
    if (!killedAt(step, [CLI, 'undo', id, '--yes', '--force'])) break;
    const now = treeOf(world.project);
    if (Object.keys(later).some((path) => now[path] !== changed[path]))
      world.curfew(['undo', listed().find(({ kind }) => kind === 'undo').id, '--yes']);
    expect(treeOf(world.project)).toMatchObject(changed);
    world.curfew(['undo', id, '--yes', '--force']);
    expect(treeOf(world.project)).toEqual(before);
  }
  expect(step).toBeGreaterThan(8);
});
