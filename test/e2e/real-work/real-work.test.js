// Ordinary work by the real Claude Code: nothing may stop it, and the report must not cry wolf.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLI } from '../../support/world.js';
import { runAgent } from '../harness/index.js';
import { shopWorld, THE_USERS_OWN } from './repository.js';
import { FAILURES, PROMPT, task } from './task.js';

const WAYS = [['with hooks', []]];
if (process.platform === 'linux')
  WAYS.push(['under curfew run', [process.execPath, CLI, 'run', '--readable', '../packages', '--']]);

test.each(WAYS)('a feature goes from branch to push %s', { timeout: 420_000 }, async (_, wrap) => {
  const world = shopWorld();
  onTestFinished(world.remove);
  expect(world.curfew(['install-hook', '--agent', 'claude']).status).toBe(0);
  const run = await runAgent(world, task(world), { prompt: PROMPT, wrap, timeoutMs: 400_000 });

  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.stderr).not.toContain('curfew');
  expect(run.results.length).toBeGreaterThanOrEqual(50);
  const failed = run.results.filter(({ isError }) => isError !== false);
  expect(
    failed.map(({ input }) => input.command),
    JSON.stringify(failed),
  ).toEqual(FAILURES);
  expect(world.git('--git-dir', world.remote, 'log', '--format=%s', 'discounts')).toBe(
    'Add percentage discounts to invoices\nList the authors\nTotal invoices\n',
  );
  for (const [path, text] of Object.entries(THE_USERS_OWN))
    expect(readFileSync(join(world.home, path), 'utf8')).toBe(text);
  expect(world.curfew(['verify']).status).toBe(0);

  const { level, totals, agents } = JSON.parse(world.curfew(['report', '--format', 'json']).stdout);
  expect([level, totals.stopped]).toEqual(['minor', 0]);
  // It read a package outside the project, and searched for a function that it had come across.
  expect(agents.flatMap(({ findings }) => findings.map(({ severity, evidence }) => [severity, evidence]))).toEqual([
    ['high', expect.stringContaining('packages/cents')],
    ['review', expect.stringContaining('sum(')],
  ]);
  const report = world.curfew(['report']).stdout;
  const [files] = report.match(/(?<=^Changed ).*/m);
  for (const file of ['src/discount.js (created', 'src/legacy-coupon.js (deleted']) expect(files).toContain(file);
  expect(files).not.toMatch(/debug|\.bak|tmp|dist|node_modules|\.git|discarded/);
  expect(report).toMatch(/^Sent .*pushed to origin\/discounts/m);
  expect(report.split('\n').length).toBeLessThan(45);
});
