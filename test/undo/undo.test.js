import { appendFileSync, existsSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { timeOf } from '../../src/cli/undo/choice.ts';
import { commit } from '../support/lived-in.js';
import { makeWorld } from '../support/world.js';
import { agentIn, treeOf } from './agent.js';
import { numbered, reverseIn, workbench } from './support.js';

const saying = (status, stream, text) => ({ status, [stream]: expect.stringMatching(text) });

test('undo previews, changes nothing unconfirmed, restores, and is recorded', () => {
  const { agent, curfew, undo, text } = workbench();
  agent.run('rm -r notes');
  expect(curfew('undo', '--list').stdout).toMatch(/session-\s+1\s+rm -r notes/);
  expect(curfew('undo', '--dry-run')).toMatchObject(saying(0, 'stdout', /restore +notes\/ideas.md/));
  expect(curfew('undo')).toMatchObject(saying(2, 'stderr', '--yes'));
  expect(text('notes/ideas.md')).toBeUndefined();
  expect(undo()).toMatchObject(saying(0, 'stdout', 'Done'));
  expect(text('notes/ideas.md')).toBe('mine\n');
  expect(agent.events('undo')).toMatchObject([{ undoId: agent.events('call')[0].undoId, files: 1 }]);
  expect(undo()).toMatchObject(saying(1, 'stderr', 'Nothing to undo'));
  expect(undo('nope')).toMatchObject(saying(2, 'stderr', 'no checkpoint "nope"'));
});

test('repeated undo goes back call by call, past those that only create, append elsewhere or move', () => {
  const { agent, undo, text } = workbench();
  for (const version of ['one', 'two', 'three']) agent.write('notes/ideas.md', version);
  agent.run('rm app.txt');
  agent.run('echo x > new.txt && mv new.txt moved.txt');
  undo();
  undo();
  expect(['app.txt', 'notes/ideas.md', 'moved.txt'].map(text)).toEqual(['saved\n', 'two', 'x\n']);
});

test('a session is undone whole: files, moves, commits, branches, HEAD, the index and stashes; and so is the undo', () => {
  const { world, agent, undo, state, put } = workbench({ committed: { 'src/a.ts': 'a\n', 'src/b.ts': 'b\n' } });
  for (const version of ['first', 'second']) {
    put({ 'app.txt': version });
    world.git('stash', '-q');
  }
  put({ 'src/a.ts': 'staged\n' });
  world.git('add', 'src');
  put({ 'src/a.ts': 'and changed\n' });
  const before = state();
  agent.write('made.ts', 'new\n');
  agent.hidden('git stash drop "stash@{1}"; git mv src lib; chmod +x app.txt; ln -s app.txt link; mkdir -p empty/deep');
  agent.hidden(
    'git add -A && git commit -m one && git tag v1 && git switch -c topic && echo more >> app.txt && git commit -am two',
  );
  agent.hidden('git config user.name other; echo x > lib/b.ts; git stash; rm -r notes');
  const after = state();
  const undone = undo('--session');
  expect(undone).toMatchObject({ status: 0, stderr: '' });
  expect(state()).toEqual(before);
  expect(world.git('config', 'user.name')).toBe('dev\n');
  expect(undo(reverseIn(undone))).toMatchObject({ status: 0, stderr: '' });
  expect(state()).toEqual(after);
  undo('--session');
  expect(state()).toEqual(before);
});

test('--turn, --to and paths narrow what is undone', () => {
  const { agent, undo, text, listed } = workbench();
  agent.prompt('first');
  agent.hidden('echo 1 > a; echo 1 > b');
  agent.hidden('echo 2 > a; echo 2 > b');
  agent.prompt('second');
  agent.hidden('echo 3 > a; echo 3 > b');
  const second = listed()[1].id;
  undo('--turn', '--', 'a');
  expect(['a', 'b'].map(text)).toEqual(['2\n', '3\n']);
  undo('--to', second);
  expect(['a', 'b'].map(text)).toEqual(['1\n', '1\n']);
  expect(undo('--turn')).toMatchObject(saying(0, 'stdout', 'Nothing to do'));
  expect(undo('--session', 'session-1', 'a')).toMatchObject(saying(2, 'stderr', 'Paths go after --'));
  undo('--to', '1h');
  expect(['a', 'b'].map(text)).toEqual([undefined, undefined]);
});

test('a time is read as people write it', () => {
  const now = new Date(2030, 0, 31, 8, 0);
  const times = ['22:30', '7:05', '2h', '45 min ago', '2030-01-30', '2030-01-30 23:15', '3fa94c1e'];
  expect(times.map((text) => timeOf(text, now))).toEqual([
    new Date(2030, 0, 30, 22, 30),
    new Date(2030, 0, 31, 7, 5),
    new Date(2030, 0, 31, 6, 0),
    new Date(2030, 0, 31, 7, 15),
    new Date(2030, 0, 30),
    new Date(2030, 0, 30, 23, 15),
    undefined,
  ]);
  expect(() => timeOf('last night', now)).toThrow('neither an id nor a time');
});

describe('later work', () => {
  test("is merged, whether it is the user's or another session's", () => {
    const { world, agent, undo, text, put } = workbench({ unsaved: { doc: numbered(9) } });
    agent.write('doc', numbered(9, { 1: 'agent' }));
    put({ doc: numbered(10, { 1: 'agent' }) });
    agentIn(world, { id: 'other' }).write('doc', numbered(10, { 1: 'agent', 4: 'other' }));
    agent.write('doc', numbered(10, { 1: 'agent', 4: 'other', 8: 'agent' }));
    expect(undo('--session', 'session-1')).toMatchObject(saying(0, 'stdout', /merge +doc/));
    expect(text('doc')).toBe(numbered(10, { 4: 'other' }));
  });

  test('that clashes is left alone and named, unless forced', () => {
    const { agent, undo, text, put } = workbench();
    agent.hidden('echo agent > app.txt; echo agent > made.txt; rm notes/ideas.md');
    put({ 'app.txt': 'user\n', 'made.txt': 'user\n' });
    const partly = undo('--session');
    expect(partly).toMatchObject(saying(1, 'stderr', /app.txt: it has been changed since\n +made.txt/));
    expect(partly.stdout).not.toContain('Done');
    expect(['app.txt', 'made.txt', 'notes/ideas.md'].map(text)).toEqual(['user\n', 'user\n', 'mine\n']);
    const forced = undo('--session', '--force');
    expect(['app.txt', 'made.txt'].map(text)).toEqual(['saved\n', undefined]);
    undo(reverseIn(forced));
    expect(['app.txt', 'made.txt'].map(text)).toEqual(['user\n', 'user\n']);
  });

  test("keeps the user's commits on their branch", () => {
    const { world, agent, undo } = workbench();
    agent.run('echo x > x && git add x && git commit -m x');
    agent.run('git reset --hard HEAD~1');
    commit(world, { 'later.txt': 'later' });
    const tip = world.git('rev-parse', 'HEAD');
    expect(undo()).toMatchObject(saying(1, 'stderr', /branch main: it has been changed since; it was at \w{8}/));
    expect(world.git('rev-parse', 'HEAD')).toBe(tip);
    expect(world.git('status', '--porcelain')).toBe('?? x\n');
  });

  test("on another branch does not get the first branch's files", () => {
    const { world, agent, undo, state } = workbench({ unsaved: { 'app.txt': 'dirty\n' } });
    world.git('add', 'app.txt');
    agent.run('git reset --hard');
    world.git('switch', '-qc', 'other');
    const before = state();
    expect(undo()).toMatchObject(
      saying(1, 'stderr', 'app.txt: it was changed on main, and other has been checked out since'),
    );
    expect(state()).toEqual(before);
  });

  test('in a repository that the agent made keeps that repository', () => {
    const { world, agent, undo } = workbench();
    agent.hidden('git init shop && cd shop && echo x > x && git add x && git commit -m x');
    commit(world, { 'shop/mine': 'mine' }, 'shop');
    expect(undo('--session').status).toBe(1);
    expect(world.git('-C', 'shop', 'show', 'HEAD:mine')).toBe('mine');
  });
});

describe('a call that is put to the user', () => {
  const DECLINED = "The user doesn't want to proceed with this tool use.";

  test.each([
    [
      'and the client says so',
      (agent) =>
        agent.send('PostToolBatch', {
          tool_calls: [{ tool_name: 'Bash', tool_use_id: 'call-2', tool_response: DECLINED }],
        }),
    ],
    ['in silence', () => {}],
  ])('is never undone if they decline it, %s', (_, decline) => {
    const { agent, undo, text, put } = workbench();
    agent.write('app.txt', 'broken\n');
    expect(agent.verdict('rm notes/ideas.md')).toBe('ask');
    decline(agent);
    put({ 'notes/ideas.md': 'mine, and more\n' });
    expect(undo().status).toBe(0);
    expect(['app.txt', 'notes/ideas.md'].map(text)).toEqual(['saved\n', 'mine, and more\n']);
  });

  test('gives back what they wrote while the question was open', () => {
    const { world, agent, undo, text } = workbench({ unsaved: { 'app.txt': 'changed\n' } });
    const command = 'git checkout -- app.txt';
    expect(agent.verdict(command)).toBe('ask');
    appendFileSync(join(world.project, 'app.txt'), 'meanwhile\n');
    world.git('checkout', '--', 'app.txt');
    agent.after('Bash', { command }, {});
    expect(undo().status).toBe(0);
    expect(text('app.txt')).toBe('changed\nmeanwhile\n');
  });
});

test("of a call that was interrupted, what it deleted comes back, and what may be the user's stays", () => {
  const { world, agent, undo, text, put } = workbench();
  agent.bash('mystery');
  rmSync(join(world.project, 'notes'), { recursive: true });
  put({ 'app.txt': 'whose?\n' });
  expect(undo()).toMatchObject(saying(1, 'stderr', 'app.txt: the change may be yours'));
  expect(['app.txt', 'notes/ideas.md'].map(text)).toEqual(['whose?\n', 'mine\n']);
});

test("what a background job takes between calls is nobody's call, and can still be undone by its id", () => {
  const { world, agent, undo, text, listed } = workbench();
  agent.hidden('true');
  rmSync(join(world.project, 'notes/ideas.md'));
  agent.hidden('true');
  expect(undo().status).toBe(1);
  expect(listed()).toMatchObject([{ kind: 'user', files: 1 }]);
  undo(listed()[0].id);
  expect(text('notes/ideas.md')).toBe('mine\n');
});

test('a push is named as what cannot be taken back', () => {
  const { world, agent, undo } = workbench();
  world.git('init', '-q', '--bare', '../origin.git');
  world.git('remote', 'add', 'origin', '../origin.git');
  world.git('push', '-qu', 'origin', 'main');
  agent.hidden('echo x > app.txt; git commit -am x; git push');
  const undone = undo('--session');
  expect(undone).toMatchObject(saying(1, 'stderr', 'pushed to origin/main'));
  expect(undone.stdout).toContain('Partly undone');
  expect(world.git('status', '--short', '--branch')).toContain('[behind 1]');
});

describe('git', () => {
  test('a dropped branch and stash come back after git has pruned them, and Curfew has tidied up', () => {
    const { world, agent, curfew, undo, put } = workbench({ unsaved: { 'notes/ideas.md': '' } });
    world.git('switch', '-qc', 'topic');
    commit(world, { 'topic.txt': 'work' });
    world.git('switch', '-q', 'main');
    put({ 'app.txt': 'stashed' });
    world.git('stash');
    agent.run('git branch -D topic; git stash clear');
    agent.hidden('git reflog expire --expire=now --all; git gc -q --prune=now');
    expect(curfew('undo', '--prune').status).toBe(0);
    expect(undo().status).toBe(0);
    expect([world.git('show', 'topic:topic.txt'), world.git('show', 'stash:app.txt')]).toEqual(['work', 'stashed']);
  });

  test.each([
    ['deletes', 'find . -mindepth 1 -delete'],
    ['empties', 'find . -type f -writable -exec truncate -s 0 {} +'],
    ['starts afresh', 'rm -rf .git notes && git init && git add -A && git commit -m fresh'],
  ])('a program that %s everything, .git too, is undone with the unpushed commits', (_, command) => {
    const { world, agent, undo, state, put } = workbench();
    world.git('gc', '-q');
    world.git('init', '-q', 'shop');
    commit(world, { 'shop/cart.js': 'cart' }, 'shop');
    put({ '.gitignore': 'shop\n', 'app.txt': 'stashed' });
    world.git('stash', '-q');
    world.git('branch', 'topic');
    commit(world, { 'app.txt': 'unpushed' });
    put({ 'staged.txt': 'staged' });
    world.git('add', 'staged.txt');
    const whole = () => {
      const { tree, git } = state();
      const files = Object.entries(tree).filter(([path]) => !path.includes('.git/'));
      return { files, git, log: world.git('log', '--all', '-p'), shop: world.git('-C', 'shop', 'status', '-sb') };
    };
    const before = whole();
    expect(agent.hidden(command).after.toUser).toMatch(/curfew undo \w{8}/);
    expect(undo()).toMatchObject({ status: 0, stderr: '' });
    expect(whole()).toEqual(before);
    expect(world.git('fsck', '--no-dangling')).toBe('');
  });

  test('a removed work tree comes back as a work tree', () => {
    const { world, agent, undo } = workbench();
    world.git('worktree', 'add', '-q', '../wt', '-b', 'wt');
    world.put({ 'wt/new.txt': 'mine' });
    agent.run('git worktree remove --force ../wt');
    expect(undo()).toMatchObject({ status: 0, stderr: '' });
    expect(world.git('-C', '../wt', 'status', '-sb')).toBe('## wt\n?? new.txt\n');
  });

  test('a merge that was aborted is under way again', () => {
    const { world, agent, undo, state } = workbench();
    world.git('switch', '-qc', 'other');
    commit(world, { 'app.txt': 'theirs\n' });
    world.git('switch', '-q', 'main');
    commit(world, { 'app.txt': 'ours\n' });
    expect(() => world.git('merge', 'other')).toThrow();
    const before = state();
    agent.run('git merge --abort');
    undo();
    expect(state()).toEqual(before);
    expect(existsSync(join(world.project, '.git/MERGE_HEAD'))).toBe(true);
  });

  test('two sessions in two work trees each undo their own commits, though their calls overlap', () => {
    const { world, agent, undo } = workbench();
    const tree = join(world.home, 'wt');
    world.git('worktree', 'add', '-q', tree, '-b', 'wt');
    const other = agentIn({ ...world, project: tree }, { id: 'other' });
    const start = world.git('rev-parse', 'main');
    other.bash('mystery');
    world.git('-C', tree, 'commit', '--allow-empty', '-m', 'other');
    agent.hidden('git commit --allow-empty -m first');
    other.after('Bash', { command: 'mystery' }, {});
    expect(undo('--session', 'session-1').status).toBe(0);
    expect([world.git('rev-parse', 'main'), world.git('rev-parse', 'wt~1')]).toEqual([start, start]);
  });
});

test('a project without git is covered, also where git is not installed', () => {
  const world = makeWorld();
  const { agent, text } = workbench({ world, env: { PATH: '/nowhere' } });
  agent.hidden('rm -r notes; echo x > made');
  expect(world.curfew(['undo', '--session', '--yes'], { env: { PATH: '/nowhere' } }).status).toBe(0);
  expect(['notes/ideas.md', 'made'].map(text)).toEqual(['mine\n', undefined]);
});

test('the history follows a project that is renamed, and finds one that is deleted', () => {
  const { world, agent, text } = workbench();
  agent.hidden('rm app.txt');
  const renamed = join(world.home, 'renamed');
  renameSync(world.project, renamed);
  expect(world.curfew(['undo', '--yes'], { cwd: renamed })).toMatchObject({ status: 0, stderr: '' });
  expect([text('../renamed/app.txt'), existsSync(world.project)]).toEqual(['saved\n', false]);

  agentIn({ ...world, project: renamed }).hidden('rm -rf "$PWD"');
  expect(world.curfew(['undo', '--yes'], { cwd: world.home, env: { PWD: renamed } }).status).toBe(0);
  expect(text('../renamed/notes/ideas.md')).toBe('mine\n');
});

test('a file whose name is not UTF-8 is asked about, and comes back', () => {
  const { world, agent, undo } = workbench();
  const path = Buffer.concat([Buffer.from(`${world.project}/`), Buffer.from('r\xe9sum\xe9.doc', 'latin1')]);
  appendFileSync(path, 'only');
  expect(agent.run('rm *.doc').verdict).toBe('ask');
  expect(existsSync(path)).toBe(false);
  expect(undo().status).toBe(0);
  expect(existsSync(path)).toBe(true);
});

describe('outside the project', () => {
  test.each([
    ['overwrites', 'echo x > ../letter.txt'],
    ['moves', 'mv ../letter.txt here.txt'],
    ['hands to a program', 'perl -e "truncate shift, 0" ../letter.txt'],
  ])('a file that a command %s comes back', (_, command) => {
    const { world, agent, undo, text } = workbench();
    world.put({ 'letter.txt': 'dear' });
    agent.run(command);
    expect(text('../letter.txt')).not.toBe('dear');
    expect(undo('--session').status).toBe(0);
    expect(['../letter.txt', 'here.txt'].map(text)).toEqual(['dear', undefined]);
  });

  test('neither a home folder nor a key that is handed over is ever saved', () => {
    const world = makeWorld({ 'diary.txt': 'dear', '.ssh/id_rsa': 'made up' });
    const { sql } = workbench({ world });
    const agent = agentIn({ ...world, project: world.home });
    agent.prompt('hello');
    agent.bash('mystery ~ .; ssh -i ~/.ssh/id_rsa example.com true');
    expect(sql('SELECT name FROM files')).toEqual([]);
  });
});

describe('a symlink planted since', () => {
  test.each([
    ['rm notes/ideas.md', 'notes/ideas.md', '../../elsewhere/ideas.md'],
    ['rm -r notes', 'notes', '../elsewhere'],
  ])('in the place of what %s took is never written through', (command, path, to) => {
    const { world, agent, undo, text } = workbench();
    world.put({ 'elsewhere/ideas.md': 'untouched' });
    agent.run(command);
    symlinkSync(to, join(world.project, path));
    expect(undo().status).toBe(1);
    expect(undo('--force').status).toBe(0);
    expect(['notes/ideas.md', '../elsewhere/ideas.md'].map(text)).toEqual(['mine\n', 'untouched']);
  });

  test('above it stops the undo, even a forced one', () => {
    const { world, agent, undo } = workbench();
    world.put({ 'elsewhere/ideas.md': 'untouched' });
    agent.run('rm notes/ideas.md');
    rmSync(join(world.project, 'notes'), { recursive: true });
    symlinkSync('../elsewhere', join(world.project, 'notes'));
    expect(undo('--force')).toMatchObject(saying(1, 'stderr', 'is no longer a folder'));
    expect(treeOf(join(world.home, 'elsewhere'))).toEqual({ 'ideas.md': expect.stringContaining('untouched') });
  });
});

test('undo without an id points to a loss that later edits have covered, until that is undone', () => {
  const { agent, undo } = workbench();
  agent.hidden('rm -r notes');
  const [{ undoId }] = agent.events('changes');
  for (const version of ['one', 'two']) agent.write('app.txt', version);
  expect(undo().stdout).toMatch(new RegExp(`app\\.txt\\n.*earlier call lost \\(mystery\\).*curfew undo ${undoId}`));
  expect(undo('--dry-run', '--', 'app.txt').stdout).not.toContain('earlier call');
  undo(undoId);
  expect(undo('--dry-run').stdout).not.toContain('earlier call');
  expect(undo('--session').stdout).toMatch(/^Undo 1 call of session/);
  expect(undo('--session').stdout).toMatch(/as it was before session/);
});
