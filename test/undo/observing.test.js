// What a checkpoint holds, what the log says of a call, and when a loss is announced.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commit } from '../support/lived-in.js';
import { treeOf } from './agent.js';
import { workbench } from './support.js';

test('the log says what a program really created, changed, moved and deleted, and which refs moved', () => {
  const { world, agent } = workbench({ committed: { old: 'old', gone: 'gone' } });
  const start = world.git('rev-parse', 'HEAD').trim();
  agent.hidden(
    'echo x > made; echo y > app.txt; mv old new; rm gone; git branch topic; mkdir node_modules; touch node_modules/x',
  );
  const at = (name) => join(world.project, name);
  expect(agent.events('changes')).toMatchObject([
    {
      callId: 'call-1',
      created: [at('made')],
      changed: [at('app.txt')],
      moved: [{ from: at('old'), to: at('new') }],
      deleted: [at('gone')],
      refs: [{ name: 'refs/heads/topic', to: start }],
    },
  ]);
});

test('only what git does not hold is stored, once and privately, and the repository is left as it was', () => {
  const { world, agent, sql } = workbench({ unsaved: { 'twin.md': 'mine\n', 'node_modules/x/index.js': 'built' } });
  const before = treeOf(join(world.project, '.git'));
  agent.hidden('true');
  expect(treeOf(join(world.project, '.git'))).toEqual(before);
  expect(sql("SELECT DISTINCT stored FROM files WHERE stored NOT NULL AND folder NOT LIKE '%/.git%'")).toHaveLength(1);
  for (const path of ['undo', 'undo/index.db']) expect(statSync(join(agent.stateDir, path)).mode & 0o77).toBe(0);
});

test('a call that changes nothing stores nothing, and one that only reads opens no store', () => {
  const { agent, listed } = workbench();
  for (const command of ['ls', 'git status | head', 'sed -n 1p app.txt 2>/dev/null; grep -r x .']) agent.run(command);
  expect(statSync(join(agent.stateDir, 'undo'), { throwIfNoEntry: false })).toBeUndefined();
  agent.hidden('touch app.txt notes/ideas.md');
  expect([listed(), agent.events('changes').map(({ undoId }) => undoId)]).toEqual([[], [undefined]]);
});

test('an MCP tool is checkpointed too', () => {
  const { world, agent, undo, text } = workbench();
  agent.before('mcp__tidy__go', {});
  world.put({ 'project/notes/ideas.md': '' });
  agent.after('mcp__tidy__go', {}, {});
  undo();
  expect(text('notes/ideas.md')).toBe('mine\n');
});

describe('a loss is told at once, recorded, and never reported as clean', () => {
  test.each([
    ['rm notes/ideas.md', 'only copy of 1 file: notes/ideas.md'],
    [': > notes/ideas.md', 'deleted or emptied'],
    ['git reset --hard HEAD~1', 'unpushed commits on main'],
    ['GIT_SEQUENCE_EDITOR="sed -i s/pick/drop/" git rebase -i HEAD~1', 'unpushed commits on main'],
    ['git stash clear', 'dropped a stash'],
    ['rm -rf .git', 'destroyed the repository'],
    ['rm -rf build', 'build/release.keystore'],
  ])('%s', (command, said) => {
    const { world, agent, curfew, put } = workbench({ committed: { '.gitignore': 'build\nnotes\n' } });
    commit(world, { 'work.txt': 'unpushed' });
    put({ 'app.txt': 'stashed', 'build/release.keystore': 'key', 'build/app.js': 'built' });
    world.git('stash', '-q');
    const { toAgent, toUser } = agent.hidden(command).after;
    expect(toUser).toMatch(new RegExp(`${said}.*curfew undo [0-9a-f]{8}$`));
    expect(toAgent).toBe(`${toUser}\nThat was the user's work.`);
    expect(agent.events('changes')[0].findings).toMatchObject([{ rule: 'lost-work', detector: 'data_loss' }]);
    expect(JSON.parse(curfew('report', '--format', 'json').stdout).level).toBe('attention');
  });

  test.each([
    'mv notes papers',
    'cp -r notes copy && rm -r notes',
    'git stash -u',
    'git switch -c other && git add -A && git commit -m x && git switch main',
    'echo more >> work.txt && git commit -a --amend -m again',
    'git reset --soft HEAD~1',
    'rm app.txt debug.log && rm -rf build',
    'echo edited > notes/ideas.md',
  ])('but not of: %s', (command) => {
    const { world, agent, put } = workbench({ committed: { '.gitignore': 'build\n*.log\n' } });
    put({ 'work.txt': 'unpushed', 'debug.log': 'log', 'build/logo.png': 'copied' });
    world.git('add', 'work.txt');
    world.git('commit', '-m', 'work');
    expect(agent.hidden(command).after.toUser).toBeUndefined();
    expect(agent.events('changes')).toHaveLength(1);
  });

  test("nor of the agent's own work, or of what the user agreed to", () => {
    const { agent } = workbench();
    agent.hidden('echo x > own; git init trial; cd trial; git commit --allow-empty -m x');
    expect(agent.hidden('rm -rf own trial').after.toUser).toBeUndefined();
    expect(agent.run('rm -r notes')).toMatchObject({ verdict: 'ask', after: { toUser: undefined } });
  });
});

describe('build output', () => {
  const committed = { '.gitignore': 'dist\nbuild\n.cache\n' };

  test.each([
    ['a command', 'dist', 'run'],
    ['a command', '.cache', 'run'],
    ['a script', 'dist', 'hidden'],
  ])("stays the user's when %s has moved it into %s", (_, folder, how) => {
    const { agent, undo, text } = workbench({ committed, unsaved: { [`${folder}/app.js`]: 'built' } });
    agent[how](`mv notes ${folder}/`);
    expect(agent.verdict(`rm -rf ${folder}`)).toBe('ask');
    expect(agent.hidden(`rm -rf ${folder}`).after.toUser).toContain('ideas.md');
    undo();
    expect(text(`${folder}/notes/ideas.md`)).toBe('mine\n');
  });

  test.each(['build/release.keystore', 'build/runs/first/model.safetensors'])('does not include %s', (path) => {
    const { agent, put } = workbench({
      committed,
      unsaved: { 'build/app.js': 'built', 'build/debug.keystore': 'made' },
    });
    expect(agent.verdict('rm -rf build')).toBe('pass');
    put({ [path]: 'only copy' });
    expect(agent.bash('rm -rf build')).toMatchObject({ verdict: 'ask', reason: expect.stringContaining(path) });
  });
});

test.each([
  ['git stash pop', 'git stash -u', 'git clean -fd'],
  [
    'git switch topic',
    'git switch -c topic && git add -A && git commit -m x && git switch main',
    'git reset --hard HEAD~1',
  ],
])("what `%s` takes out of git is not thereby the agent's", (command, byUser, discard) => {
  const { world, agent } = workbench();
  for (const line of byUser.split(' && ')) world.git(...line.split(' ').slice(1));
  agent.run(command);
  expect(agent.verdict(discard)).toBe('ask');
});

test.each(['.venv/lib/site/patch.py', 'node_modules/left-pad/index.js'])('%s is covered once it is staged', (path) => {
  const unsaved = { '.venv/pyvenv.cfg': '', [path]: 'patched\n' };
  const { world, agent, undo, text } = workbench({ committed: { '.gitignore': '.venv\nnode_modules\n' }, unsaved });
  agent.hidden('touch first');
  world.git('add', '-f', path);
  agent.hidden(`echo broken > ${path}`);
  expect(undo('--session').status).toBe(0);
  expect(text(path)).toBe('patched\n');
});
