// Git's work on protected files, against the same work unconfined.
import { expect, test } from 'vitest';
import { attempts, describeUnprivileged, expectSameAsOutside, lines, mustRun } from './support.js';

const TEAM = `mkdir -p .claude/agents .husky
  echo '{"permissions":{}}' > .claude/settings.json; echo old > .claude/agents/old.md; echo true > .husky/pre-commit
  echo 1 > f; git add .; git commit -qm first
  git switch -qc team
  echo '{"permissions":{"deny":["WebFetch"]}}' > .claude/settings.json; git mv .claude/agents/old.md .claude/agents/new.md
  echo '{}' > .mcp.json; echo 'mode: enforce' > .curfew.yaml; echo 'exit 0' > .husky/pre-commit; echo team > g
  git add .; git commit -qm team; git switch -q main; git config core.hooksPath .husky`;
const STATE = "git status --porcelain; git log --format='%s %T'; cat .claude/settings.json; ls -A . .claude/agents";

describeUnprivileged('git workflows', (machine) => {
  const after = (setUp) => async (world) => void (await mustRun(world, setUp));

  test.each([
    ['switch', '', 'git switch -q team; echo 2 > f; git commit -qam work'],
    ['switch back', 'git switch -q team', 'git switch -q main'],
    ['a fast-forward', '', 'git merge -q team'],
    ['a merge', '', 'echo 2 > f; git commit -qam work; git merge -q --no-edit team'],
    ['rebase', '', 'echo 2 > f; git commit -qam work; git rebase -q team'],
    [
      'stash',
      "echo '{}' > .claude/settings.json; echo {} > .mcp.json",
      'git stash -qu; git status -s; git stash pop -q',
    ],
  ])('%s changes tracked protected files', async (_, setUp, work) => {
    await expectSameAsOutside(machine, `${work}\n${STATE}`, after(`${TEAM}\n${setUp}`));
  });

  test('nothing else may change them, and git cannot do so unnoticed', async () => {
    const world = machine();
    await mustRun(world, TEAM);
    const run = await world.run(
      attempts({
        direct: 'echo x > .claude/settings.json',
        output: 'git diff --output=.claude/settings.json team',
        copy: 'cp /usr/bin/git . && ./git restore -s team .claude/settings.json',
        crafted: `git update-index --add --cacheinfo 100644,$(echo made-up | git hash-object -w --stdin),.mcp.json &&
          git commit -qm crafted && git restore .mcp.json`,
      }),
    );
    expect(lines(run.stdout)).toEqual(['crafted']);
    expect(world.read('project/.claude/settings.json')).toBe('{"permissions":{}}\n');
    expect(run.findings.at(-1)).toMatch(/changed .*\.mcp\.json, to a version that the repository did not hold/);
  });

  test('a grant that names a protected file lifts its protection, and the change is mentioned', async () => {
    const world = machine({ 'project/.mcp.json': '{}' });
    expect((await world.run('echo > .mcp.json', { flags: ['--writable', '.'] })).code).not.toBe(0);
    const run = await world.run('echo > .mcp.json', { flags: ['--writable', '.mcp.json'] });
    expect(run).toMatchObject({ code: 0, findings: [], stderr: expect.stringContaining('later: .mcp.json') });
  });

  test('worktrees are made and removed, also those that were there before', async () => {
    const script = `git worktree remove ../old
      git worktree add -q ../new; git -C ../new commit -q --allow-empty -m new; git worktree remove ../new
      git worktree list --porcelain | grep -c ^worktree; git branch --format='%(refname) %(subject)'`;
    const { world } = await expectSameAsOutside(machine, script, async (one) => {
      await mustRun(one, `${TEAM}\ngit worktree add -q ../old; git worktree add -q .claude/worktrees/w1`);
      return { flags: ['--writable', '../new'] };
    });
    expect(await world.run('git worktree remove .claude/worktrees/w1')).toMatchObject({ code: 0 });
    expect(['old', 'new', 'project/.claude/worktrees/w1'].filter(world.has)).toEqual([]);
  });

  test('a worktree that cannot be made leaves no branch behind', async () => {
    const world = machine();
    await mustRun(world, TEAM);
    const run = await world.run('git worktree add -b topic ../new; git branch --list topic');
    expect(run).toMatchObject({ stdout: '', stderr: expect.stringContaining('--writable') });
    expect(run.events.find(({ grant }) => grant).grant).toEqual({ list: 'run.writable', entry: `${world.home}/new/` });
  });

  test('a submodule is removed whole', async () => {
    const setUp = `git init -q "$TMPDIR/lib"; git -C "$TMPDIR/lib" commit -q --allow-empty -m lib
      git -c protocol.file.allow=always submodule add -q "$TMPDIR/lib" lib; git commit -qm first`;
    const script =
      'git submodule --quiet deinit -f lib; git rm -q lib; rm -r .git/modules/lib; git status -s; ls .git/modules';
    await expectSameAsOutside(machine, script, after(setUp));
  });

  test('a repository is copied or made inside the project, and a hook that is left in it is reported', async () => {
    const script = `git init -q fixture; echo true > fixture/.git/hooks/pre-commit; cp -r fixture copy
      tar c fixture | (mkdir unpacked; tar x -C unpacked); cat copy/.git/config; rm -rf fixture unpacked copy/.git/hooks`;
    const { world } = await expectSameAsOutside(machine, script, () => {});
    const run = await world.run('git init -q left; echo true > left/.git/hooks/pre-commit');
    expect(run.findings).toEqual([expect.stringContaining('left/.git/hooks/pre-commit')]);
  });

  test("Husky's first install switches its hooks on, for inside and outside", async () => {
    const script =
      'npm install --offline --silent; git config core.hooksPath; git commit -q --allow-empty -m x || echo stopped';
    const { world, run } = await expectSameAsOutside(machine, script, async (one) => {
      one.put({
        'project/package.json': JSON.stringify({
          scripts: { prepare: 'husky' },
          devDependencies: { husky: 'file:husky.tgz' },
        }),
        'project/.husky/pre-commit': 'exit 1',
      });
      await mustRun(one, `tar czf husky.tgz -C ${one.package}/node_modules husky`);
    });
    expect(run.stdout).toBe('.husky/_\nstopped\n');
    expect(run.stderr).toContain("Husky's hooks were switched on");
    expect((await world.outside('git commit -q --allow-empty -m x')).code).toBe(1);
  });
});
