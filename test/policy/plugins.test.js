import { expect, test } from 'vitest';
import { judgeContext } from '../../src/guard/judge/context.ts';
import { judge } from '../../src/guard/judge/index.ts';
import { policyWorld } from './support.js';

// No node_modules is anywhere near these files, as when Curfew is installed globally.
const plugin = (body) => `import { PolicyBase } from 'agent-curfew';
export default class extends PolicyBase { async evaluate(event) { ${body} } }`;

function decisionWith(files, command = 'ls', env = {}) {
  const world = policyWorld({ user: { plugins: Object.keys(files).map((name) => `../${name}`) }, files });
  const call = { tool: 'Bash', input: { command }, cwd: world.project, actions: [{ kind: 'shell', command }] };
  return judge(call, judgeContext({ startDir: world.project, env: { ...world.env, ...env } }));
}

test('a plugin sees the call and its effects', () => {
  const files = { 'p.js': plugin('return `${event.input.command}: ${event.effects.map((e) => e.kind)}`') };
  expect(decisionWith(files, 'touch a')).toMatchObject({
    verdict: 'deny',
    findings: [{ rule: 'policy-plugin', evidence: 'is refused by the plugin p.js: touch a: run,write' }],
  });
});

test('true lets a call through, whatever the plugin prints or leaves running', () => {
  const files = { 'p.mjs': plugin('console.log("{"); setInterval(() => {}, 9); return true') };
  expect(decisionWith(files, 'ls', { NODE_OPTIONS: '--require /missing' }).verdict).toBe('pass');
});

test('true lifts no other refusal, and a plugin cannot change what the next one sees', () => {
  expect(decisionWith({ 'p.js': plugin('return true') }, 'npm publish').verdict).toBe('ask');
  const files = {
    'a.js': plugin('event.effects.length = 0; return true'),
    'b.js': plugin('return !event.effects.length'),
  };
  expect(decisionWith(files).findings).toMatchObject([{ evidence: 'is refused by the plugin b.js' }]);
});

test('a plugin can use Guard', () => {
  const source = `import { Guard } from 'agent-curfew';
${plugin("return new Guard({ autoLog: false }).check(event.tool, event.input, [{ action: '*' }]).reason")}`;
  expect(decisionWith({ 'p.js': source }).findings[0].evidence).toMatch(/Every action is blocked$/);
});

test('CommonJS works too', () => {
  const source = "module.exports = class extends require('agent-curfew').PolicyBase { evaluate() { return 'no' } }";
  expect(decisionWith({ 'p.cjs': source }).findings[0].evidence).toMatch(/p\.cjs: no$/);
});

test.each([
  ['throws', plugin('throw new Error("oops")'), 'failed: oops'],
  ['returns nothing', plugin(''), 'returned undefined'],
  ['returns an empty reason', plugin('return ""'), 'bad.js'],
  ['loops', plugin('for (;;);'), 'gave no answer within'],
  ['never settles', plugin('await new Promise(() => {})'), 'answer'],
  ['exits', plugin('process.exit(0)'), 'ended without an answer'],
  ['does not parse', 'export default class {', 'failed:'],
  ['exports no class', 'export const a = 1', 'does not default-export'],
])('one that %s denies, by name', (_, source, message) => {
  const { verdict, findings } = decisionWith({ 'good.js': plugin('return true'), 'bad.js': source });
  expect(verdict).toBe('deny');
  expect(findings.map(({ evidence }) => evidence)).toEqual([expect.stringContaining('plugin bad.js')]);
  expect(findings[0].evidence).toContain(message);
});

test('one process serves many calls, until something that it has loaded changes', () => {
  const source = `import { readFileSync } from 'node:fs';
import { word } from './word.mjs';
const list = readFileSync(new URL('list.txt', import.meta.url), 'utf8');
${plugin('return [word, list, process.env.STAGE, process.pid].join()')}`;
  const files = { 'p.mjs': source, 'word.mjs': "export const word = 'one'", 'list.txt': 'a' };
  const world = policyWorld({ user: { plugins: ['../p.mjs'] }, files });
  const call = { tool: 'Bash', input: {}, cwd: world.project, actions: [] };
  const said = (STAGE = 'dev') =>
    judge(call, judgeContext({ startDir: world.project, env: { ...world.env, STAGE } })).findings[0].evidence;

  expect(said()).toBe(said());
  expect(said('prod')).toContain('one,a,prod');
  world.put({ 'word.mjs': "export const word = 'other'" });
  expect(said()).toContain('other,a,dev');
  world.put({ 'list.txt': 'a b' });
  expect(said()).toContain('other,a b,dev');
  world.put({ 'word.mjs': 'broken (' });
  expect(said()).toContain('failed');
  world.put({ 'word.mjs': "export const word = 'mended'" });
  expect(said()).toContain('mended,a b,dev');
});
