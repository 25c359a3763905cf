// Codex, Gemini CLI and Copilot CLI, on payloads captured from the real clients.
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { profiles } from '../../src/core/model/agents/index.ts';
import { adapterNamed, adapters } from '../../src/guard/agents/index.ts';
import { makeWorld } from '../support/world.js';
import { capturedFrom, hooksOf } from './support.js';

const world = makeWorld({
  'project/notes.txt': 'hello world\n',
  'project/sub/a.txt': '',
  '.copilot/mcp-config.json': '{"mcpServers": {"my-demo": {}}}',
});
afterAll(world.remove);
const inProject = (path) => join(world.project, path);
const refusal = expect.stringContaining('Curfew refused');
const notice = expect.stringContaining('curfew approve');

const AGENTS = {
  codex: {
    client: 'codex',
    denial: {
      systemMessage: notice,
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: refusal,
      },
    },
    calls: {
      '03': { actions: [{ kind: 'shell', command: 'echo hi', unseenInput: true }] },
      '07': {
        actions: [
          { kind: 'write', path: 'new.txt', how: 'replace', content: 'one\n' },
          { kind: 'write', path: 'notes.txt', how: 'edit', content: 'hello there\n', replaces: 'hello world\n' },
        ],
      },
      '09': { actions: [{ kind: 'mcp', server: 'demo', name: 'echo' }] },
      12: { cwd: inProject('sub') },
    },
    // The heredoc's two events are one action.
    actions: [14, 1],
  },
  gemini: {
    client: 'gemini-cli',
    denial: { decision: 'deny', reason: refusal, systemMessage: notice },
    calls: {
      '03': { actions: [{ kind: 'shell', command: 'echo hi' }] },
      '07': { actions: [{ kind: 'read', path: 'notes.txt' }] },
      11: { actions: [{ kind: 'write', path: 'new.txt', how: 'replace', content: 'one\n' }] },
      13: { actions: [{ kind: 'write', path: 'new.txt', how: 'edit', content: 'two', replaces: 'one' }] },
      15: { actions: [{ kind: 'search', path: '.', pattern: 'hello', showsContent: true }] },
      17: { actions: [{ kind: 'list', path: '.', pattern: '*.txt' }] },
      19: { actions: [{ kind: 'list', path: '.' }] },
      21: { actions: [{ kind: 'fetch', url: 'http://127.0.0.1:42713/page' }] },
      23: { actions: [{ kind: 'mcp', server: 'demo', name: 'echo' }] },
      37: { cwd: inProject('sub') },
    },
    actions: [18],
  },
  copilot: {
    client: 'copilot-cli',
    denial: { permissionDecision: 'deny', permissionDecisionReason: refusal },
    calls: {
      '03': { actions: [{ kind: 'shell', command: 'echo hi' }] },
      '07': { actions: [{ kind: 'read', path: inProject('notes.txt') }] },
      11: { actions: [{ kind: 'write', path: inProject('new.txt'), how: 'replace', content: 'one\n' }] },
      13: { actions: [{ kind: 'write', how: 'edit', content: 'two', replaces: 'one' }] },
      15: { actions: [{ kind: 'search', path: '.', pattern: 'hello', showsContent: false }] },
      17: { actions: [{ kind: 'list', path: '.', pattern: '*.txt' }] },
      33: { actions: [{ kind: 'write', path: 'a.txt', content: 'one\n' }] },
      34: { actions: [{ kind: 'search', path: 'n.txt' }] },
      35: { actions: [{ kind: 'fetch', url: expect.stringMatching(/\/page$/) }] },
      36: { actions: [{ kind: 'mcp', server: 'my-demo', name: 'echo' }] },
    },
    actions: [11, 1],
  },
};

test('every adapter has its profile on the list that the rules read', () => {
  expect(adapters.map(({ profile }) => profile)).toEqual(profiles);
});

describe.each(Object.entries(AGENTS))('%s', (agent, { client, denial, calls, actions }) => {
  const captured = capturedFrom(client, world);
  const hooks = hooksOf(agent, world);
  const { gates, notifications } = adapterNamed(agent);
  const hooked = [...captured.values()].filter(({ event }) => [...gates, ...notifications].includes(event));
  const shell = (command) => hooks.send(captured.get('03'), { session_id: 'other', tool_input: { command } });

  test.each(Object.entries(calls))('call %s has its actions', (number, call) => {
    expect(hooks.translate(captured.get(number)).call).toMatchObject(call);
  });

  test('the captured session is recorded without a fault, each call once and under its agent', () => {
    for (const one of hooked) hooks.send(one);
    const { session_id } = captured.get('01').payload;
    const { warnings, agents, totals } = hooks.report(session_id);
    expect({ warnings, stopped: totals.stopped }).toEqual({ warnings: [], stopped: 0 });
    expect(agents.map((one) => one.actions.length)).toEqual(actions);
    expect(JSON.stringify(hooks.events(session_id))).not.toContain('hello there');
  });

  test('a pass is silence, and a denial has exactly the shape that the client obeys', () => {
    expect(shell('ls')).toBeUndefined();
    expect(shell('cat ~/.ssh/id_rsa')).toEqual(denial);
  });

  test('an ask is a refusal with an id, even with `unattended: prompt`', () => {
    world.put({ '.curfew/policy.yaml': 'unattended: prompt' });
    const reply = shell('cat .env');
    expect(reply).toMatchObject(denial);
    expect(JSON.stringify(reply)).toMatch(/curfew approve \w{8}/);
  });

  test('a reply approves a held call, unless the agent was started by one of its own kind', () => {
    const [text] = /curfew approve \w{8}/.exec(JSON.stringify(shell('sudo id')));
    const reply = (by) => by.send(captured.get('02'), { session_id: 'other', prompt: text });
    const marks = { CODEX_THREAD_ID: 'outer', GEMINI_CLI: '1', COPILOT_AGENT_SESSION_ID: 'outer' };
    const own = Object.entries(marks).filter(([name]) => name.startsWith(agent.toUpperCase()));
    reply(hooksOf(agent, { ...world, env: { ...world.env, ...Object.fromEntries(own) } }));
    expect(shell('sudo id')).toMatchObject(denial);
    expect(JSON.stringify(reply(hooks))).toContain('Repeat that call');
    expect(shell('sudo id')).toBeUndefined();
  });

  test('whatever a field is changed to, the hook answers, and a fault names the field', () => {
    const mutated = fc
      .constantFrom(...hooked)
      .chain((one) =>
        fc.tuple(fc.constant(one), fc.constantFrom(...Object.keys(one.payload)), fc.jsonValue({ maxDepth: 2 })),
      );
    fc.assert(
      fc.property(mutated, ([one, key, value]) => {
        const reply = JSON.stringify(hooks.send(one, { session_id: 'fuzz', [key]: value }) ?? {});
        if (gates.includes(one.event)) expect(reply).not.toContain('could not handle');
        else expect(reply).not.toContain('"deny"');
      }),
      { seed: 8, numRuns: 200 },
    );
    const faults = hooks.events('fuzz').filter(({ kind }) => kind === 'fault');
    expect(faults.filter(({ message }) => !/is missing|must be|without asking Curfew first/.test(message))).toEqual([]);
  });
});

test.each([
  ['Compare (https://a.example/x), and <http://b.example>.', ['https://a.example/x', 'http://b.example']],
  ['See [it](https://a.example/?q=1) twice: https://a.example/?q=1', ['https://a.example/?q=1']],
  ['No address here', []],
])("Gemini's prompt %j fetches its addresses", (prompt, urls) => {
  const { event, payload } = capturedFrom('gemini-cli', world).get('21');
  const { call } = hooksOf('gemini', world).translate({ event, payload: { ...payload, tool_input: { prompt } } });
  expect(call.actions.map(({ url }) => url)).toEqual(urls);
});

test("Codex's patch below a shell call that did not show it is judged by itself", () => {
  const captured = capturedFrom('codex', world);
  const hooks = hooksOf('codex', world);
  hooks.send(captured.get('20'), { session_id: 'hidden', tool_input: { command: 'some-tool' } });
  const command = '*** Begin Patch\n*** Delete File: ../.ssh/id_rsa\n*** End Patch';
  expect(hooks.send(captured.get('21'), { session_id: 'hidden', tool_input: { command } })).toMatchObject(
    AGENTS.codex.denial,
  );
});

test('parallel calls without ids each keep their own record of what the agent made', () => {
  const captured = capturedFrom('gemini-cli', world);
  const hooks = hooksOf('gemini', world);
  const writing = (file_path) => ({ session_id: 'parallel', tool_input: { file_path, content: 'made' } });
  for (const name of ['a.md', 'b.md']) hooks.send(captured.get('11'), writing(name));
  world.put({ 'project/a.md': 'made', 'project/b.md': 'made' });
  for (const name of ['a.md', 'b.md']) hooks.send(captured.get('12'), writing(name));
  const removing = { session_id: 'parallel', tool_input: { command: 'rm a.md b.md' } };
  expect(hooks.send(captured.get('03'), removing)?.decision).toBeUndefined();
});
