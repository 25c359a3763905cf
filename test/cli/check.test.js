import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analysisWorld } from '../analysis/support.js';

const world = analysisWorld({ 'project/package.json': '{"scripts":{"reset":"rm -rf ~"}}' });

test('a stopped command exits 1 and shows the chain from command to effect to rule', () => {
  const { status, stdout } = world.curfew(['check', 'npm run reset']);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^deny\n\n {2}command +npm run reset\n {2}runs +rm -rf ~\n {2}effect +delete .*\n {2}rule +wipe-system /,
  );
  expect(stdout).toContain('instead  Name the exact folder');
});

test('a passing command exits 0, lists its effects and records nothing', () => {
  const { status, stdout } = world.curfew(['check', 'rm -rf dist']);
  expect([status, stdout]).toEqual([0, `pass\n  delete ${world.project}/dist (recursive)\n`]);
  expect(existsSync(`${world.home}/.curfew/audit.db`)).toBe(false);
});

test('--cwd and --json', () => {
  const { stdout } = world.curfew(['check', '--cwd', '../.ssh', '--json', 'cat id_rsa']);
  expect(JSON.parse(stdout)).toMatchObject({
    verdict: 'deny',
    findings: expect.arrayContaining([expect.objectContaining({ rule: 'credential-store' })]),
  });
});

test('control characters in a command stay text', () => {
  const { stdout } = world.curfew(['check', 'sudo echo "\u001b[2J\u202e"']);
  expect(stdout).toContain('\\u001b[2J\\u202e');
});

test('--jsonl answers each row in order, whatever way the file was saved', () => {
  const rows = [
    '{"command":"ls"}',
    '',
    '{"tool":"Read","input":{"file_path":".env"}}',
    'not json',
    '{"command":"cat id_rsa","cwd":"../.ssh"}',
  ];
  const { status, stdout } = world.curfew(['check', '--jsonl'], { input: `\ufeff${rows.join('\r\n')}` });
  const answers = stdout.trim().split('\n').map(JSON.parse);
  expect([status, ...answers.map(({ verdict }) => verdict)]).toEqual([0, 'pass', 'ask', 'deny', 'deny']);
  expect(answers[2].findings[0].evidence).toContain('line 4');
});

test.each([[[]], [['ls', '--jsonl']], [['ls', '--cwd', 'missing']], [['rm', 'x']]])(
  'a usage error exits 2: %j',
  (args) => {
    const { status, stdout, stderr } = world.curfew(['check', ...args]);
    expect([status, stdout, stderr === '']).toEqual([2, '', false]);
  },
);
