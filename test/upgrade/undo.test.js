// The snapshots and the authorship that 0.1.0 recorded.
import { expect, test } from 'vitest';
import { upgradedWorld } from './support.js';

const undo = (world, id) => expect(world.curfew(['undo', id, '--yes'])).toMatchObject({ status: 0, stderr: '' });

test('every snapshot is listed in its project', () => {
  const world = upgradedWorld();
  const { stdout } = world.curfew(['undo', '--list']);
  for (const id of Object.values(world.captured.snapshots)) expect(stdout).toContain(id);
});

test('a deleted untracked file comes back', () => {
  const world = upgradedWorld();
  undo(world, world.captured.snapshots.deleted);
  expect(world.read('project/notes.txt')).toBe('Notes that git never had.\n');
});

test("an edit goes back to the user's uncommitted text", () => {
  const world = upgradedWorld();
  undo(world, world.captured.snapshots.edited);
  expect(world.read('project/src/app.js')).toBe('export const limit = 2;\n');
});

test('an unpushed commit that git no longer has comes back', () => {
  const world = upgradedWorld();
  const { unpushedCommit, snapshots } = world.captured;
  expect(() => world.git('cat-file', '-e', unpushedCommit)).toThrow();
  undo(world, snapshots.reset);
  expect(world.git('rev-parse', 'main').trim()).toBe(unpushedCommit);
  expect(world.read('project/src/feature.js')).toBe('export const feature = true;\n');
  expect(world.read('project/ideas.txt')).toBe('Ideas that the user wrote.\n');
});

test("the agent's file is still the agent's, and the user's still the user's", () => {
  const world = upgradedWorld();
  const session = world.session();
  expect(session.bash('rm plan.txt').verdict).toBe('pass');
  expect(session.bash('rm ideas.txt').verdict).toBe('ask');
});
