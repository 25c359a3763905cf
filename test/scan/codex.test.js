import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { codexTranscripts } from '../../src/reports/scan/codex.ts';
import { makeWorld } from '../support/world.js';

/** A captured session and its subagent, without the rows that hold instructions and token counts. */
const CAPTURED = resolve(import.meta.dirname, '../fixtures/transcripts/codex');
const [main, subagent] = readdirSync(CAPTURED)
  .sort()
  .map((name) => readFileSync(join(CAPTURED, name), 'utf8'));
const world = makeWorld();
afterAll(world.remove);

function callsIn(transcript) {
  const read = codexTranscripts.open();
  return transcript.split('\n').flatMap((line) => read(Buffer.from(line)));
}

test('each call is read once, those made from scripts included', () => {
  expect(callsIn(main).map(({ call }) => call)).toMatchObject([
    { cwd: '/home/dev/project/sub', actions: [{ command: 'pwd' }] },
    { cwd: '/home/dev/project/sub', actions: [{ command: 'echo inner' }] },
    { actions: [{ kind: 'write', path: '/home/dev/project/a.txt', content: 'one\n' }] },
    { actions: [{ kind: 'mcp', server: 'demo', name: 'echo' }], input: { text: 'hi' } },
    {
      actions: [
        { kind: 'write', path: 'a.txt' },
        { kind: 'move', from: 'a.txt', to: 'b.txt' },
      ],
    },
    { actions: [{ command: expect.stringContaining('apply_patch <<') }] },
    { actions: [{ command: 'sh' }] },
    { actions: [{ kind: 'read', path: 'x.png' }] },
    { tool: 'spawn_agent' },
    { tool: 'wait_agent' },
  ]);
  expect(callsIn(subagent)).toMatchObject([{ session: callsIn(main)[0].session, subagent: 'reviewer' }]);
});

test('scan finds them below CODEX_HOME, and counts a cut-off line', () => {
  cpSync(CAPTURED, join(world.home, 'moved/sessions/2026/12/31'), { recursive: true });
  world.put({ 'moved/sessions/cut.jsonl': subagent.slice(0, subagent.indexOf('echo sub')) });
  const { stdout } = world.curfew(['scan', '--json'], { env: { CODEX_HOME: join(world.home, 'moved') } });
  expect(JSON.parse(stdout)).toMatchObject({
    ...{ files: 3, sessions: 1, calls: 11, unreadableLines: 1 },
    stopped: [{ rule: 'open-prompt', calls: 1 }],
  });
});
