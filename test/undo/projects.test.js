// Undo in projects as they really are: with dependencies, read-only folders, sparse checkouts and neighbours.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI } from '../support/world.js';
import { reverseIn, workbench } from './support.js';

describe('what no checkpoint covers', () => {
  const committed = { '.gitignore': 'node_modules\ndist\n', 'web/index.js': 'code', 'web/package.json': '{}' };

  test('goes back with a folder that was moved', () => {
    const unsaved = { 'web/node_modules/pad/index.js': 'pad', 'web/dist/app.js': 'built' };
    const { agent, undo, state } = workbench({ committed, unsaved });
    const before = state();
    agent.run('git mv web site');
    agent.hidden('mkdir apps; mv site apps/front; echo edited > apps/front/index.js');
    const after = state();
    const undone = undo('--session');
    expect(state()).toEqual(before);
    undo(reverseIn(undone));
    expect(state()).toEqual(after);
  });

  test('goes with a folder that the agent made, if tools put it there', () => {
    const { agent, undo, state } = workbench({ committed });
    const before = state();
    agent.hidden('mkdir -p app/node_modules/pad app/__pycache__; touch app/a.py app/__pycache__/a.pyc');
    expect(undo('--session').stdout).not.toContain('Kept');
    expect(state()).toEqual(before);
  });

  test("stays, and is named, if it may be the user's", () => {
    const { agent, undo, put, text } = workbench({ committed });
    agent.hidden('mkdir -p dist app; touch app/a.py');
    put({ 'dist/index.html': 'mine', 'app/b.py': 'mine' });
    expect(undo('--session').stdout).toMatch(/Kept .*: dist\/ and app\/|Kept .*: dist\/, app\//);
    expect([text('dist/index.html'), text('app/b.py'), text('app/a.py')]).toEqual(['mine', 'mine', undefined]);
  });
});

test('files come back in a read-only folder, which stays read-only', () => {
  const { world, agent, state } = workbench({ unsaved: { 'frozen/a': 'a' } });
  chmodSync(join(world.project, 'frozen'), 0o555);
  const before = state();
  agent.hidden(
    'chmod u+w frozen; rm frozen/a; chmod u-w frozen; echo x | tee notes/ideas.md notes/new; chmod 555 notes',
  );
  // Root can write anywhere, unless it gives that up.
  const asUser = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];
  const [program, ...args] = [...asUser, process.execPath, CLI, 'undo', '--yes'];
  const undone = spawnSync(program, args, { cwd: world.project, env: world.env, encoding: 'utf8' });
  const after = state();
  for (const folder of ['frozen', 'notes']) chmodSync(join(world.project, folder), 0o755);
  expect(undone).toMatchObject({ status: 0, stderr: '' });
  expect(after).toEqual(before);
});

describe('git', () => {
  test('a first commit and its tag are taken back', () => {
    const { world, agent, undo, state } = workbench();
    rmSync(join(world.project, '.git'), { recursive: true });
    world.git('init');
    const before = state();
    agent.run('git add -A && git commit -m first && git tag v1');
    expect(undo('--session').status).toBe(0);
    expect(state()).toEqual(before);
  });

  test("a repository that the agent made stays for the user's stash", () => {
    const { world, agent, undo, put } = workbench();
    agent.hidden('git init shop; cd shop; echo a > a; git add a; git commit -m a');
    put({ 'shop/a': 'mine' });
    world.git('-C', 'shop', 'stash');
    expect(undo('--session').status).toBe(1);
    expect(world.git('-C', 'shop', 'show', 'stash:a')).toBe('mine');
  });

  test('a locked index holds back the branch too, so that a second try finishes the job', () => {
    const { world, agent, undo, state } = workbench();
    const before = state();
    agent.hidden('echo x > app.txt; git commit -am x; touch .git/index.lock');
    expect(undo('--session')).toMatchObject({ status: 1, stderr: expect.stringContaining('index.lock') });
    rmSync(join(world.project, '.git/index.lock'));
    expect(undo('--session').status).toBe(0);
    expect(state()).toEqual(before);
  });

  test.each(['rm -rf .git', 'git reset --hard HEAD~1'])('a sparse checkout stays sparse after %s', (command) => {
    const { world, agent, undo, state, put } = workbench({ committed: { 'a/a': 'a', 'b/b': 'b' } });
    put({ 'b/b': 'later' });
    world.git('commit', '-am', 'later');
    world.git('sparse-checkout', 'set', 'a', 'notes');
    const before = state();
    agent.hidden(command);
    expect(undo().status).toBe(0);
    expect(state()).toEqual(before);
  });

  test.each(['rm -rf .git', 'git update-index --no-skip-worktree a; git update-index --no-assume-unchanged b'])(
    "the index's marks come back after %s",
    (command) => {
      const { world, agent, undo, put } = workbench({ committed: { a: 'a', b: 'b' } });
      world.git('update-index', '--skip-worktree', 'a');
      world.git('update-index', '--assume-unchanged', 'b');
      put({ a: 'local', b: 'local' });
      agent.hidden(command);
      expect(undo('--session').status).toBe(0);
      expect(world.git('ls-files', '-v')).toBe('S a\nH app.txt\nh b\n');
    },
  );

  test.each(['rm -rf .git', 'git commit -am x'])('so does `git add -N` after %s', (command) => {
    const { world, agent, undo, state } = workbench({ unsaved: { 'new[1].txt': 'mine', 'empty.txt': '' } });
    world.git('add', '-N', 'new[1].txt');
    world.git('add', 'empty.txt');
    const before = state();
    agent.hidden(command);
    expect(undo('--session').status).toBe(0);
    expect(state()).toEqual(before);
  });

  test.each(['git commit -am push', 'git push --dry-run; echo x > b'])('`%s` is no push', (command) => {
    const { agent, undo } = workbench({ unsaved: { 'app.txt': 'edited' } });
    agent.run(command);
    expect(undo('--session').status).toBe(0);
  });
});

describe('beside the project', () => {
  test.each([
    ['a folder that is handed to a program', 'formatter --write ../lib', false],
    ['a folder that a program runs in', 'cd ../lib && formatter', false],
    ['the repository that a program runs in', 'cd ../lib/tools && formatter', true],
  ])('%s is covered', (_, command, isRepository) => {
    const { world, agent, undo } = workbench();
    world.put({ 'lib/src/a.js': 'mine', 'lib/tools/b.js': 'b' });
    if (isRepository) world.git('init', '../lib');
    agent.bash(command);
    world.put({ 'lib/src/a.js': 'formatted' });
    agent.after('Bash', { command }, {});
    expect(undo().status).toBe(0);
    expect(readFileSync(join(world.home, 'lib/src/a.js'), 'utf8')).toBe('mine');
  });

  test.each(['tool ~/.config', 'cd ~/.config/gh && tool', 'tool ..', 'cd && tool', 'cp app.txt ~/Desktop'])(
    '`%s` saves nothing else of the home folder',
    (command) => {
      const { world, agent, sql } = workbench();
      world.put({ '.config/gh/private': 'token', 'Desktop/private': 'letter' });
      agent.bash(command);
      expect(sql("SELECT * FROM files WHERE name = 'private'")).toEqual([]);
    },
  );
});

test.each(['uniq notes/ideas.md app.txt', 'xxd -r a app.txt', 'tree -o app.txt', 'source "$SETUP"'])(
  '`%s` is not taken for a call that only reads',
  (command) => {
    const { agent, undo, put, text } = workbench();
    agent.bash(command);
    put({ 'app.txt': 'written' });
    agent.after('Bash', { command }, {});
    undo();
    expect(text('app.txt')).toBe('saved\n');
  },
);

test('a long log that nothing has written to since is saved', () => {
  const results = 'epoch done\n'.repeat(200_000);
  const { agent, undo, text } = workbench({ unsaved: { 'experiment.log': results } });
  agent.hidden('rm experiment.log');
  undo();
  expect(text('experiment.log') === results).toBe(true);
});

test("--to a time, even forced, keeps the user's edits from before that time", () => {
  const { agent, undo, put, text } = workbench();
  agent.prompt('start');
  put({ 'notes/ideas.md': 'earlier' });
  const time = Date.now() + 20;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40);
  agent.hidden('echo x > app.txt');
  undo('--to', new Date(time).toISOString(), '--force');
  expect([text('notes/ideas.md'), text('app.txt')]).toEqual(['earlier', 'saved\n']);
});

test.each([
  [['--all'], 'only with --list'],
  [['--json'], 'only with --list'],
  [['--list', '--turn'], 'cannot be used with'],
  [['--list', '--', 'notes'], 'no id or path'],
  [['notes'], 'put -- before it'],
  [['--', 'typo'], 'anything in typo'],
])('undo %j changes nothing, and says why', (args, said) => {
  const { world, agent, undo } = workbench();
  agent.hidden('rm -r notes');
  expect(undo(...args).stderr).toContain(said);
  expect(existsSync(join(world.project, 'notes'))).toBe(false);
});

test('an undo that is reversed and then made again counts as made', () => {
  const { agent, undo, listed, curfew } = workbench();
  agent.hidden('echo x > app.txt');
  undo(reverseIn(undo(reverseIn(undo()))));
  expect(listed().at(-1)).toMatchObject({ kind: 'call', state: 'undone' });
  expect(curfew('diff').stdout).toBe('');
});
