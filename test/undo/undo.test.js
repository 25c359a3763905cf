import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { savedContent, savedFiles } from '../../src/state/checkpoints/reader.ts';
import { commit, putInProject, repositoryWorld } from '../support/lived-in.js';
import { agentIn, gitStateOf, treeOf } from './agent.js';

let world;
let agent;
beforeEach(() => {
  world = repositoryWorld({ 'app.txt': 'saved\n' });
  putInProject(world, { 'notes/ideas.md': 'mine\n' });
  agent = agentIn(world);
});
afterEach(() => world.remove());

const text = (path) => readFileSync(join(world.project, path), 'utf8');
const undo = (...args) => world.curfew(['undo', ...args]);
const snapshots = () => JSON.parse(undo('--list', '--json').stdout);
const objects = () => readdirSync(join(agent.stateDir, 'undo/objects'));
function sql(statement) {
  const db = new Database(join(agent.stateDir, 'undo/index.db'));
  db.exec(statement);
  db.close();
}

test('undo previews, changes nothing unconfirmed, restores, and is recorded', () => {
  agent.run('rm -r notes');
  expect(undo('--list').stdout).toMatch(/session-\s+1\s+rm -r notes/);
  expect(undo('--dry-run')).toMatchObject({ status: 0, stdout: expect.stringMatching(/restore +notes\/ideas.md/) });
  expect(undo()).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') });
  expect(existsSync(join(world.project, 'notes'))).toBe(false);
  expect(undo('--yes').status).toBe(0);
  expect(text('notes/ideas.md')).toBe('mine\n');
  expect(agent.events('undo')).toMatchObject([{ undoId: agent.events('call')[0].undoId, files: 1 }]);
  expect(undo('--yes')).toMatchObject({ status: 1, stderr: expect.stringContaining('Nothing to undo') });
  expect(undo('nope')).toMatchObject({ status: 2, stderr: expect.stringContaining('no snapshot "nope"') });
});

test('repeated undo goes back call by call, and --session all at once', () => {
  for (const version of ['one', 'two', 'three']) agent.write('notes/ideas.md', version);
  agent.run('rm app.txt');
  undo('--yes');
  undo('--yes');
  expect([text('app.txt'), text('notes/ideas.md')]).toEqual(['saved\n', 'two']);
  undo('--session', 'sess', '--yes');
  expect(text('notes/ideas.md')).toBe('mine\n');
});

test('only what git does not hold is stored, once, privately, and git is left as it was', () => {
  putInProject(world, { 'twin.md': 'mine\n', 'node_modules/x/index.js': 'built' });
  const before = gitStateOf(world);
  agent.bash('rm -rf app.txt notes twin.md node_modules; git reset --hard');
  expect(objects()).toHaveLength(1);
  expect(statSync(join(agent.stateDir, 'undo')).mode & 0o77).toBe(0);
  expect(statSync(join(agent.stateDir, 'undo/objects', objects()[0])).mode & 0o77).toBe(0);
  expect(gitStateOf(world)).toEqual(before);
  const files = savedFiles(agent.stateDir, snapshots()[0].id).filter(({ kind }) => kind === 'file');
  expect(files.map((file) => String(savedContent(agent.stateDir, file, world.env))).sort()).toEqual([
    'mine\n',
    'mine\n',
    'saved\n',
  ]);
});

test('a call that destroys nothing leaves no snapshot', () => {
  for (const command of ['ls', 'echo x > new.txt', 'echo x >> notes/ideas.md', 'mv notes drafts']) agent.run(command);
  expect(snapshots()).toEqual([]);
});

test('a file outside the project comes back too', () => {
  world.put({ 'letter.txt': 'dear' });
  agent.run('echo x > ../letter.txt');
  undo('--yes');
  expect(text('../letter.txt')).toBe('dear');
});

test('a dropped branch and stash come back after git has pruned them', () => {
  world.git('switch', '-qc', 'topic');
  commit(world, { 'topic.txt': 'work' });
  world.git('switch', '-q', 'main');
  putInProject(world, { 'app.txt': 'stashed' });
  world.git('stash');
  agent.run('git branch -D topic; git stash clear');
  world.git('reflog', 'expire', '--expire=now', '--all');
  world.git('gc', '-q', '--prune=now');
  undo('--yes');
  expect([world.git('show', 'topic:topic.txt'), world.git('show', 'stash:app.txt')]).toEqual(['work', 'stashed']);
});

test('a nested repository comes back with its history', () => {
  world.git('init', '-q', 'shop');
  commit(world, { 'shop/cart.js': 'cart' }, 'shop');
  const before = treeOf(world.project);
  expect(agent.run('rm -rf shop').verdict).toBe('ask');
  undo('--yes');
  expect(treeOf(world.project)).toEqual(before);
});

test('undo leaves alone the files that a sweeping call did not touch', () => {
  agent.run("grep -rl saved --include='*.txt' . | xargs perl -pi -e s/saved/lost/");
  putInProject(world, { 'notes/ideas.md': 'later' });
  undo('--yes');
  expect([text('app.txt'), text('notes/ideas.md')]).toEqual(['saved\n', 'later']);
});

test('a delete whose target could not be resolved is undone too', () => {
  agent.run('rm "./$(echo dm.saedi/seton | rev)"');
  expect(snapshots()).toMatchObject([{ files: 1 }]);
  undo('--yes');
  expect(text('notes/ideas.md')).toBe('mine\n');
});

describe('a symlink planted since', () => {
  beforeEach(() => world.put({ 'elsewhere/ideas.md': 'untouched' }));
  afterEach(() =>
    expect(treeOf(join(world.home, 'elsewhere'))).toEqual({ 'ideas.md': expect.stringContaining('untouched') }),
  );

  test.each([
    ['rm notes/ideas.md', 'notes/ideas.md', '../../elsewhere/ideas.md'],
    ['rm -r notes', 'notes', '../elsewhere'],
  ])('in the place of what %s took is replaced', (command, path, to) => {
    agent.run(command);
    symlinkSync(to, join(world.project, path));
    expect(undo('--yes').status).toBe(0);
    expect(text('notes/ideas.md')).toBe('mine\n');
  });

  test('above it stops the undo', () => {
    agent.run('rm notes/ideas.md');
    rmSync(join(world.project, 'notes'), { recursive: true });
    symlinkSync('../elsewhere', join(world.project, 'notes'));
    expect(undo('--yes')).toMatchObject({ status: 1, stderr: expect.stringContaining('is now a symlink') });
  });
});

describe('caps', () => {
  const KB = 1024;
  const large = (path, kb = 900) => putInProject(world, { [path]: randomBytes(kb * KB) });
  const summaries = () => snapshots().map(({ summary }) => summary);
  beforeEach(() => world.put({ '.curfew/policy.yaml': 'undo: { max_call_mb: 1, max_total_mb: 2 }' }));

  test("a user's file that is too large to save turns a passing call into a question", () => {
    large('film.raw', 1500);
    expect(agent.bash('echo > film.raw')).toMatchObject({
      verdict: 'ask',
      reason: expect.stringMatching(/cannot be undone.*film.raw/),
    });
  });

  test("the agent's own large file just goes", () => {
    agent.run('head -c 1500000 /dev/urandom > own.raw');
    expect(agent.verdict('rm own.raw')).toBe('pass');
  });

  test("the agent's content is evicted first, and the user's recent content never", () => {
    large('one');
    agent.run('echo > one');
    agent.run('head -c 900000 /dev/urandom > own');
    agent.run('rm own');
    large('two');
    expect(agent.run('echo > two').verdict).toBe('pass');
    expect(summaries()).toEqual(['echo > two', 'echo > one']);

    large('three');
    expect(agent.verdict('echo > three')).toBe('ask');
    expect(objects()).toHaveLength(2);

    sql("UPDATE snapshots SET elapsed = elapsed - 8 * 86400000 WHERE summary = 'echo > one'");
    expect(agent.verdict('echo > three')).toBe('pass');
    expect(summaries()).toEqual(['echo > three', 'echo > two']);
  });

  test('old snapshots go', () => {
    agent.run('rm -r notes');
    sql('UPDATE snapshots SET elapsed = elapsed - 31 * 86400000');
    expect([snapshots(), objects()]).toEqual([[], []]);
  });

  test('a store that cannot be written makes the call ask', () => {
    mkdirSync(join(agent.stateDir, 'undo/index.db'), { recursive: true });
    expect(agent.bash('echo > notes/ideas.md')).toMatchObject({
      verdict: 'ask',
      reason: expect.stringContaining('cannot be undone'),
    });
    expect(agent.verdict('echo > app.txt')).toBe('pass');
  });
});

test('a store from a newer version is refused', () => {
  agent.run('rm -r notes');
  sql('PRAGMA user_version = 99');
  expect(undo('--list').stderr).toContain('newer Curfew');
});
