// The preview says what the undo then does.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workbench } from './support.js';

test.each([
  ['a later file', 'mkdir -p made/deep; echo x > made/deep/a', { 'made/deep/mine': 'x' }, 'made', true],
  ['ignored output', 'mkdir dist; echo x > dist/a.js; echo x > new.txt', { 'dist/b.js': 'x' }, 'dist', true],
  ['only its own files', 'mkdir -p made/deep; echo x > made/deep/a', {}, 'made', false],
  [
    "a tool's folder",
    'mkdir -p made/__pycache__; echo x > made/a.py; echo x > made/__pycache__/a.pyc',
    {},
    'made',
    false,
  ],
  ['what moved with it', 'mv notes papers', {}, 'papers', false],
])('a new folder with %s', (_, command, later, folder, stays) => {
  const { world, agent, put, undo, listed } = workbench({
    committed: { '.gitignore': 'dist\nnode_modules\n' },
    unsaved: { 'notes/node_modules/a/index.js': 'x' },
  });
  agent.hidden(command);
  const [{ id }] = listed();
  put(later);
  const { stdout } = undo(id);
  expect(existsSync(join(world.project, folder))).toBe(stays);
  expect(new RegExp(`^ +(\\w+) +${folder}/( |$)`, 'm').exec(stdout)?.[1]).toBe(stays ? 'keep' : 'remove');
});

test('--to gives its time as the list does', () => {
  const { agent, curfew } = workbench();
  agent.hidden('echo x > new.txt');
  expect(curfew('undo', '--to', '2020-01-31 14:05', '--dry-run').stdout).toContain('since 2020-01-31 14:05\n');
});
