import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { defaultPolicy } from '../../src/core/model/policy.ts';
import { beginStep, endStep } from '../../src/state/checkpoints/index.ts';
import { closeStore, Store } from '../../src/state/checkpoints/store.ts';
import { Watcher } from '../../src/state/checkpoints/watcher.ts';
import { workbench } from './support.js';

test.skipIf(process.platform !== 'linux')('a scan that runs out of time goes on where it stopped', async () => {
  const unsaved = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`data/${at}/file`, `${at}`]));
  const { world, agent, undo, text } = workbench({ unsaved });
  const watcher = new Watcher(agent.stateDir);
  const options = { stateDir: agent.stateDir, env: world.env, caps: defaultPolicy.undo, watcher };
  // Each look has time for this many folders and files, which is fewer than there are folders.
  let allowance = 0;
  const clock = vi.spyOn(Store.prototype, 'timeLeft', 'get').mockImplementation(() => allowance--);
  onTestFinished(() => {
    clock.mockRestore();
    closeStore();
  });
  const look = async (take) => {
    await watcher.catchUp();
    allowance = 15;
    return take();
  };
  const call = async (callId, act) => {
    const key = { session: 'one', callId };
    const step = { ...key, kind: 'call', project: world.project, summary: callId, details: {} };
    const { problem } = await look(() => beginStep(options, { ...step, scope: { roots: [world.project], named: [] } }));
    act?.();
    await look(() => endStep(options, key));
    return problem;
  };

  expect(await call('first')).toContain('too many files');
  await call('second');
  expect(await call('third', () => rmSync(join(world.project, 'data'), { recursive: true }))).toBeUndefined();
  expect(undo().status).toBe(0);
  expect(Object.keys(unsaved).map(text)).toEqual(Object.values(unsaved));
});
