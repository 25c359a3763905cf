// Repositories that are not in git's usual form: their verdicts, and a real change that is undone.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { hooksOf } from '../agents/support.js';
import { judge } from '../support/judge.js';
import { makeWorld } from '../support/world.js';
import { workbench } from './support.js';

/** Reftable needs git 2.45. */
const PATH = [process.env.CURFEW_TEST_GIT_FOLDER, dirname(process.execPath), '/usr/bin:/bin'].filter(Boolean).join(':');
const hasReftable = spawnSync('git', ['init', '-h'], { env: { PATH }, encoding: 'utf8' }).stdout.includes('ref-format');

let world;
afterEach(() => world.remove());

const sh = (script) =>
  execFileSync('bash', ['-ec', script], { cwd: world.project, env: world.env, encoding: 'utf8', stdio: 'pipe' });
const verdictsOf = (...commands) => commands.map((command) => judge(world, command).verdict);

const FORMATS = {
  reftable: ['--ref-format=reftable', ''],
  'SHA-256': ['--object-format=sha256', ''],
  LFS: ['', 'git lfs install --local; git lfs track "*.bin"'],
  sparse: ['', '', 'git sparse-checkout set --sparse-index d'],
};

function repository(format) {
  const [flags, before, after = ''] = FORMATS[format];
  world = makeWorld({ 'project/d/a.txt': 'a', 'project/e/b.txt': 'b', 'project/m.bin': 'm'.repeat(100_000) });
  world.env.PATH = PATH;
  sh(`git init -q ${flags}\n${before}\necho '*.local' > .gitignore; git add .; git commit -qm First
    git update-ref refs/remotes/origin/main HEAD\n${after}`);
}

describe.each(Object.keys(FORMATS).filter((format) => hasReftable || format !== 'reftable'))('%s', (format) => {
  test('what is committed can go, and what is not asks', () => {
    repository(format);
    sh('touch -d tomorrow d/a.txt m.bin 2>/dev/null || touch d/a.txt m.bin');
    expect(verdictsOf('rm d/a.txt', 'rm m.bin', 'git reset --hard', 'git checkout .')).toEqual(Array(4).fill('pass'));
    sh('head -c 100000 /dev/zero > m.bin');
    expect(verdictsOf('rm m.bin', 'git reset --hard')).toEqual(['ask', 'ask']);
    sh('git commit -qam Second');
    expect(verdictsOf('git reset --hard origin/main', 'git reset --hard HEAD~1')).toEqual(['ask', 'ask']);
  });

  test.each([
    'git reset -q --hard HEAD~1; git clean -qfd',
    'rm m.bin d/a.txt notes.md',
    'echo new > m.bin; git checkout -qb other; git add -A; git commit -qm Third',
    'rm -rf .git m.bin',
  ])('undo takes back %s', (script) => {
    repository(format);
    sh('echo second >> m.bin; git commit -qam Second; echo staged > d/a.txt; git add d; echo mine > notes.md');
    const state = () => [
      sh('git symbolic-ref HEAD; git for-each-ref; git status --porcelain'),
      readFileSync(join(world.project, 'm.bin'), 'utf8'),
      existsSync(join(world.project, 'e')),
    ];
    const before = state();
    const hooks = hooksOf('claude', world);
    const payload = {
      session_id: 's',
      cwd: world.project,
      tool_name: 'Bash',
      tool_input: { command: 'opaque-tool' },
      tool_use_id: 'a',
    };
    hooks.send({ event: 'PreToolUse', payload });
    sh(script);
    hooks.send({ event: 'PostToolUse', payload });
    const { status, stdout, stderr } = world.curfew(['undo', '--yes']);
    expect(status, stdout + stderr).toBe(0);
    expect(
      state()
        .join('\n')
        .replace(/m{99,}/, 'm…'),
    ).toBe(before.join('\n').replace(/m{99,}/, 'm…'));
  });
});

test('narrowing a sparse checkout asks only if ignored work leaves with a folder', () => {
  repository('SHA-256');
  world.put({ 'project/e/settings.local': 'the only copy', 'project/top.local': 'the only copy' });
  expect(verdictsOf('git sparse-checkout set d', 'git sparse-checkout set e', 'git sparse-checkout add d')).toEqual([
    'ask',
    'pass',
    'pass',
  ]);
});

test('a committed file that git-crypt has decrypted is no loss, unless it was changed', () => {
  // A throw-away key from git-crypt 0.7.0, and what it made of the text below.
  const key = Buffer.from(
    'AEdJVENSWVBUS0VZAAAAAgAAAAAAAAABAAAABAAAAAAAAAADAAAAIFl5WLJH6Eq1+6z8pxTNIIeb2BLooXyFjX3hbxdW3qUkAAAABQAAAEBawiPWd4bq9aQg1XPNTSPNBjYHuyKqqPiTzkdI5TGyJRy7r0Mb9oAFzsdIV/QBmQjYH9XEWKdtnVR7gUT2/sM4AAAAAA==',
    'base64',
  );
  const encrypted = Buffer.from('AEdJVENSWVBUAHFezBMLrH08rrm22Axf9teeXavh', 'base64');
  const { world, agent, put } = workbench({ committed: { 'same.txt': encrypted, 'changed.txt': encrypted } });
  world.put({ 'project/.git/git-crypt/keys/default': key });
  put({ 'same.txt': 'made up\n', 'changed.txt': 'edited\n' });
  const { toUser } = agent.hidden('rm same.txt changed.txt').after;
  expect(toUser).toContain('changed.txt');
  expect(toUser).not.toContain('same.txt');
});
