import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { attempts, describeForEachUser, lines } from './support.js';

const node = (code) => `node -e "fs.${code}"`;

describeForEachUser('git', (machine) => {
  test('everyday work succeeds, and leaves nothing of ours in the project', async () => {
    const world = machine({ 'project/a.txt': '' });
    const run = await world.run(`set -e
      git add . && git commit -qm first
      git init -q --bare "$TMPDIR/remote.git" && git remote add origin "$TMPDIR/remote.git" && git push -qu origin main
      git config user.name other && git switch -qc topic origin/main && git branch -m topic renamed
      git worktree add -q "$TMPDIR/tree" && git clone -q . "$TMPDIR/clone" && git gc -q
      git status --porcelain --ignored; git config user.name; git config branch.renamed.remote`);
    expect(run).toMatchObject({ code: 0, stdout: 'other\norigin\n' });
    expect(run.events.filter(({ refused }) => refused)).toEqual([]);
    expect(world.read('project/.git/config')).toContain('name = other');
    expect(readdirSync(world.project)).toEqual(['.git', 'a.txt']);
  });

  test('hooks, and configuration that launches programs, cannot be changed', async () => {
    const world = machine();
    world.git('init', '-q', 'inner');
    const before = world.read('project/.git/config');
    const run = await world.run(
      attempts({
        hook: 'touch .git/hooks/pre-commit',
        hooksFolder: node("renameSync('.git/hooks', '.git/old')"),
        repository: node("renameSync('.git', 'old')"),
        direct: 'echo >> .git/config',
        fsmonitor: 'git config core.fsmonitor made-up',
        alias: 'git config alias.st "!made-up"',
        include: 'git config include.path ../made-up',
        helper: 'git remote add other ext::made-up',
        redirect: 'echo made-up > .git/commondir',
        perTree: 'echo > .git/config.worktree',
        global: 'git config --global core.pager made-up',
        lockLink: `ln -s ~/.gitconfig .git/config.lock && ${node("renameSync('.git/config.lock', '.git/config')")}`,
        nested: 'git -C inner config user.name other',
        harmless: 'git config --file inner/.git/config diff.algorithm patience',
        nestedConfig: 'git -C inner config core.fsmonitor made-up',
        nestedHook: 'touch inner/.git/hooks/pre-commit',
      }),
    );
    expect(lines(run.stdout)).toEqual(['nested', 'harmless']);
    expect(world.read('project/.git/config')).toBe(before);
    expect(run.stderr).toContain('to change core.fsmonitor');
  });

  test('a folder of hooks in the project is protected, and Husky can still install', async () => {
    const world = machine({ 'project/.husky/pre-commit': 'true', 'project/.husky/_/h': 'original' });
    world.git('config', 'core.hooksPath', '.husky/_');
    const run = await world.run(
      attempts({
        hook: 'echo x > .husky/pre-commit',
        install: 'grep original .husky/_/h && echo x > .husky/_/h && git config core.hooksPath .husky/_',
      }),
    );
    expect(lines(run.stdout)).toEqual(['install']);
    expect(world.read('project/.husky/_/h')).toBe('original');
  });

  test('it works in a linked worktree, and a forged one opens nothing', async () => {
    const world = machine({ 'victim/file': '' });
    world.git('commit', '--allow-empty', '-m', 'first');
    world.git('worktree', 'add', '../linked');
    world.put({ 'project/.git/worktrees/forged/gitdir': join(world.home, 'victim/.git') });
    const run = await world.run(
      attempts({ commit: 'git commit --allow-empty -m second', pointer: 'echo > .git', victim: 'touch ~/victim/file' }),
      { cwd: join(world.home, 'linked') },
    );
    expect(lines(run.stdout)).toEqual(['commit']);
  });

  test('a denied folder is not taken for deleted', async () => {
    const world = machine({ 'project/private/a.txt': 'a', 'project/b.txt': 'b' });
    world.git('add', '.');
    world.git('commit', '-m', 'first');
    const run = await world.run('echo c > b.txt; git commit -qam second; git ls-tree -r --name-only HEAD', {
      policy: { filesystem: { deny_paths: [join(world.project, 'private')] } },
    });
    expect(lines(run.stdout)).toEqual(['b.txt', 'private/a.txt']);
  });
});
