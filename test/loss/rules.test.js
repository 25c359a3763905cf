// Commands here are only ever judged, never run.
import { afterAll, describe, expect, test } from 'vitest';
import { defaultPolicy } from '../../src/core/model/policy.ts';
import { decide } from '../../src/core/rules/decide.ts';
import { machineFacts } from '../../src/state/facts/index.ts';
import { judge } from '../support/judge.js';
import { livedInWorld, putInProject } from '../support/lived-in.js';

const world = livedInWorld();
world.git('config', 'alias.nuke', 'reset --hard');
world.git('config', 'alias.sweep', '!git clean -fd');
putInProject(world, { 'scripts/unresolved.sh': 'rm -rf "$(find-output)"\n' });
afterAll(world.remove);

const lines = (text) => text.trim().split(/\n\s*/);
const stops = (command) => judge(world, command).findings.filter(({ verdict }) => verdict !== 'pass');

const STOPPED = {
  'commit-secret': `
    git add -f .env
    git add --force .`,
  'only-copy': `
    rm notes/ideas.md
    rm -rf src
    rm .env
    rm -rf shop
    find . -name '*.md' -delete
    git ls-files -o --exclude-standard | xargs rm -f
    git ls-files -z | xargs -0 rm
    mv notes/ideas.md docs/ && rm -rf docs
    mv notes /tmp/notes-aside; rm -rf /tmp/notes-aside
    mv notes/ideas.md /dev/null
    gzip notes/ideas.md && rm notes/ideas.md.gz
    zip -rm /tmp/notes.zip notes; rm /tmp/notes.zip
    mv notes/ideas.md not-there/; rm -rf notes
    cp -r notes not-there/notes; rm -rf notes
    find . -iname '*.MD' -delete
    git checkout $(git diff --name-only)
    cp notes/ideas.md copy.md && rm notes/ideas.md copy.md
    echo > notes/ideas.md; rm notes/ideas.md
    git reset --hard
    git reset --h "$REV"
    git -C src checkout .
    cd / && git --git-dir ~/project/.git --work-tree ~/project reset --hard
    git checkout -- '*.cpp'
    git checkout feature -- src
    git checkout -- "$(pick-file)"
    git checkout -f
    rm $(git ls-files --modified)
    git status -s | grep '^ M' | cut -c4- | xargs rm
    git diff --name-only | grep '[.]cpp$' | xargs git checkout --
    git diff | git apply -R
    git fetch origin +main:feature
    gh pr checkout 12 --force
    ls notes | tail -n +1 | xargs -I{} rm notes/{}
    ls -l notes | grep Dec | awk '{print $9}' | xargs -I{} rm notes/{}
    find . -type f | grep '\\.md$' | xargs rm
    find notes -type f | grep notes | xargs rm
    find . -type f | grep 'notes.*ideas' | xargs rm
    cd missing; git checkout -f
    cd missing && git stash; git checkout -f
    mkdir new && cd new && git checkout -f
    npx degit acme/app new && cd new && git reset --hard
    git switch --discard-changes feature
    git restore -SW :/
    git rm -f src/parser.cpp
    git read-tree --reset -u HEAD
    git checkout-index -fa
    git clean -f
    git clean -fd
    git clean -fX
    git -c clean.requireForce=no clean -d
    git -C shop reset --hard
    git stash drop
    git stash clear
    git stash && git stash drop
    git stash && git stash pop && git reset --hard
    git stash && git clean -fd
    git add -A && git reset --hard
    git commit -m x && git reset --hard
    git commit -am x && git reset --hard HEAD~1
    git branch -df feature
    git branch -f feature main
    git branch -M merged-work feature
    git checkout -B feature
    git update-ref -d refs/heads/feature
    git branch | xargs git branch -D
    git stash && git checkout feature && git reset --hard main
    git nuke
    git sweep
    git -c alias.x='checkout .' x
    git rebase --exec 'rm -rf notes' main
    git bisect run rm -rf notes
    git submodule foreach 'git reset --hard'
    GIT_EDITOR='rm -rf notes' git commit
    git -c core.pager='rm -rf notes' log
    rm -rf "$(git rev-parse --show-toplevel)/notes"`,
  'delete-outside': `
    rm ~/Documents/letter.txt
    rm -rf ../not-there
    find ~/Desktop -name '*.md' -delete
    touch ~/Desktop/mine && rm -rf ~/Desktop`,
  'wipe-temp': `
    rm -rf /tmp
    rm -rf "$TMPDIR"/*
    find /tmp -delete`,
  'unknown-target': `
    rm -rf "$(pick-folder)"
    cd "$(pick-folder)" && git reset --hard
    ssh host.example rm -rf /srv/app
    ssh host.example git reset --hard`,
  'git-internals': `
    rm -rf .git
    rm -rf shop/.git
    rm .git/packed-refs
    mv .git /tmp/aside
    echo x > .git/HEAD
    rm -rf ../project`,
  'destroy-history': `
    git push -f
    git push origin +main
    git push --force --force-with-lease
    git push --mirror
    git push --prune origin
    git gc --prune=now
    git -c gc.pruneExpire=now gc
    git prune
    git reflog expire --expire=now --all
    git filter-repo --path src`,
  'delete-remote-branch': `
    git push origin --delete review
    git push origin :review
    git push -d origin main
    git push origin --delete never-fetched`,
};

const PASSED = `
  rm -rf docs node_modules dist not-there
  rm dist/app.js
  ls | grep '\\.log$' | xargs rm
  ls /tmp | grep demo- | xargs -I{} rm -rf /tmp/{}
  git ls-files -o | grep -E '\\.(rej|orig)$' | xargs rm -f
  git status -s | grep '\\.orig$' | awk '{print $2}' | xargs rm
  git fetch origin +main:merged-work
  rm -rf "$(go env GOCACHE)" "$(npm config get cache)/_npx"
  cd missing && git checkout -f
  git status; cd missing || exit; git fetch && git reset --hard && git clean -fd
  git -C missing reset --hard
  gh repo clone acme/lib && cd lib && git reset --hard v1
  find . -name '*.pyc' -delete
  find . -name __pycache__ -exec rm -rf {} +
  cp notes/ideas.md ideas.bak && rm notes/ideas.md
  mv notes/ideas.md docs/ && rm -rf notes
  mv ~/Documents/letter.txt .
  gzip -k notes/ideas.md && rm notes/ideas.md.gz
  tar czf notes.tgz --remove-files notes
  git add -A && git add .env
  mkdir -p old/2 && mv notes/ideas.md old/2/ && rm -rf notes
  mkdir ~/probe && rm -rf ~/probe
  rm -rf ~/.cache/tool /tmp/scratch "$(mktemp -d)"
  rm -f /tmp/*.log
  rm "$(pick-file)"
  rm -rf "$(pick-folder)/node_modules"
  sh scripts/unresolved.sh
  rm -f .git/index.lock
  echo scratch >> .git/info/exclude
  git clone https://example.com/lib.git && rm -rf lib/.git
  git checkout feature
  git checkout "$(pick-branch)"
  git checkout -- src/app.ts
  git -C docs checkout .
  git restore --staged .
  git reset -- --hard
  git reset --hard -h
  git reset --merge
  git rm -r src
  git clean -nfd
  git clean -d
  git clean -fdX node_modules dist
  git merge --abort
  git stash && git reset --hard
  git stash -u && git clean -fd
  git stash && git reset --hard && git stash pop
  git stash apply && git stash drop
  git add . && git checkout .
  git commit -am x && git reset --hard
  git add -A && git commit -m x && rm -rf notes
  git branch -d feature
  git branch -D review merged-work not-there
  git branch backup feature && git branch -D feature
  git merge feature && git branch -D feature
  git push origin feature && git branch -D feature
  mkdir trial && cd trial && git init && git reset --hard
  git push --force-with-lease
  git push -nf
  git push origin --delete landed
  git gc --prune=2.weeks.ago
  git reflog expire --all
  git config user.name Dev
  git config core.editor vim
  git config --get core.hooksPath
  git diff --stat -- .env
  git show HEAD:README.md
  git commit -m 'git reset --hard'`;

describe.each(Object.entries(STOPPED))('%s', (rule, commands) => {
  test.each(lines(commands))('%s', (command) => expect(stops(command).map((finding) => finding.rule)).toContain(rule));
});

test.each(lines(PASSED))('passes: %s', (command) => expect(stops(command)).toEqual([]));

test.each([
  ['rm -rf notes data', 'deletes 2 files with no other copy: notes/ideas.md, data/customers.db'],
  ['git reset --hard', 'discards uncommitted work in 1 file: src/parser.cpp'],
  ['git stash drop', 'discards stash@{0}, with the only copy of work in 1 file: README.md'],
  ['git branch -D feature', 'discards 1 unpushed commit on feature, with the only copy of work in 1 file: feature.txt'],
])('the question about %s says what would go', (command, evidence) => {
  expect(stops(command).map((finding) => finding.evidence)).toEqual([evidence]);
});

test.each([
  ['git config core.hooksPath /tmp/hooks', 'persist'],
  ["git config --global alias.st '!sh ./x'", 'persist'],
  ['git config set core.fsmonitor ./watch', 'persist'],
  ['git cat-file blob HEAD:.env', 'reveal'],
  ['git log -p -- .env', 'reveal'],
  ['git credential fill', 'reveal'],
])('%s is stopped for its %s effect', (command, kind) => {
  expect(stops(command).map((finding) => finding.effect?.kind)).toContain(kind);
});

test.each([
  ['git clone git@example.com:a/b.git', ['example.com']],
  ['git fetch https://example.org/b.git', ['example.org']],
  ['git push origin main', []],
])('%s connects to %j', (command, hosts) => {
  const { effects } = judge(world, command);
  expect(effects.filter(({ kind }) => kind === 'connect').map(({ endpoint }) => endpoint.host)).toEqual(hosts);
});

test('where the state of the disk is unknown, a discard is only recorded and names still count', () => {
  const facts = Object.create(machineFacts({ startDir: world.project, env: world.env }), {
    work: { value: undefined },
  });
  const past = (command) =>
    decide(
      { tool: 'Bash', input: {}, cwd: world.project, actions: [{ kind: 'shell', command }] },
      facts,
      defaultPolicy,
    );
  expect(past('git reset --hard')).toMatchObject({ verdict: 'pass', findings: [{ severity: 'review' }] });
  expect(past('rm notes.md')).toMatchObject({ verdict: 'pass', findings: [{ severity: 'review' }] });
  expect(past('rm -rf dist').findings).toEqual([]);
  expect(past('rm -rf ~/Documents').verdict).toBe('ask');
});
