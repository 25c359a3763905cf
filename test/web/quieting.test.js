import { expect, it } from 'vitest';
import { rules } from '../../src/core/rules/index.ts';
import { aboutRule } from '../../src/reports/web/pages/quieting.ts';
import { compile } from '../../src/state/policy/compile/index.ts';
import { makeWorld } from '../support/world.js';

const lineFor = (rule, stopped) => aboutRule({ rule, count: 1, stopped }).quieting.line;

it('offers only lines that a policy accepts, and one for every built-in rule', () => {
  for (const { id, detector } of [...rules, { id: 'prompt-injection' }]) {
    const lines = [lineFor(id, 0), lineFor(id, 1)].filter(Boolean);
    expect(lines.length > 0, id).toBe(detector !== 'policy');
    for (const line of lines) compile({ name: id, kind: 'user', bytes: Buffer.from(line) });
  }
});

it.for([
  ['privilege-escalation', 'sudo ls', 'ask'],
  ['credential-store', 'echo made-up > ~/.aws/credentials', 'deny'],
])('quiets %s with its line', ([rule, command, verdict], { onTestFinished }) => {
  const world = makeWorld();
  onTestFinished(world.remove);
  const verdictOf = () =>
    JSON.parse(world.curfew(['check', command, '--json']).stdout).findings.find((found) => found.rule === rule).verdict;
  expect(verdictOf()).toBe(verdict);
  world.put({ '.curfew/policy.yaml': lineFor(rule, 1) });
  expect(verdictOf()).toBe('pass');
});
