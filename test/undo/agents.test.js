// Checkpoints around the shell calls of the other agents, on payloads captured from their clients.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { capturedFrom, hooksOf } from '../agents/support.js';
import { workbench } from './support.js';

test.each([
  ['codex', 'codex'],
  ['gemini', 'gemini-cli'],
  ['copilot', 'copilot-cli'],
])('%s is told of a loss, which can be undone', (agent, client) => {
  const { world, undo, text } = workbench();
  const captured = capturedFrom(client, world);
  const send = (number) =>
    hooksOf(agent, world).send(JSON.parse(JSON.stringify(captured.get(number)).replaceAll('echo hi', 'mystery')));
  send('03');
  rmSync(join(world.project, 'notes/ideas.md'));
  expect(JSON.stringify(send('04'))).toMatch(/notes\/ideas.md.*curfew undo \w{8}/);
  expect(undo('--turn').status).toBe(0);
  expect(text('notes/ideas.md')).toBe('mine\n');
});
