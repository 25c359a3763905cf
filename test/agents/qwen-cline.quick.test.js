// Qwen Code and Cline, on payloads captured from the real clients.
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { adapterNamed } from '../../src/guard/agents/index.ts';
import { makeWorld } from '../support/world.js';
import { capturedFrom, hooksOf } from './support.js';

const world = makeWorld({
  'project/notes.txt': 'hello world\n',
  'project/sub/a.txt': '',
  '.curfew/policy.yaml':
    'rules: [{ action: Bash, condition: { field: command, op: equals, value: make ship }, block: true }]',
});
afterAll(world.remove);
const inProject = (path) => join(world.project, path);
const refusal = expect.stringContaining('Curfew refused');

const CALLS = {
  'qwen-code': {
    '04': { cwd: inProject('sub'), actions: [{ kind: 'shell', command: 'false', shell: 'bash' }] },
    '06': { actions: [{ kind: 'read', path: inProject('notes.txt') }] },
    '08': { actions: [{ kind: 'write', how: 'edit', content: 'there', replaces: 'world' }] },
    10: { actions: [{ kind: 'search', path: '.', pattern: 'hello', showsContent: true }] },
    12: { actions: [{ kind: 'mcp', server: 'demo', name: 'echo' }] },
    14: { actions: [] },
  },
  cline: {
    '01': { actions: [{ command: 'cd sub; echo crashme' }, { command: 'pwd' }, { command: "echo 'a b' '$HOME'" }] },
    '03': { actions: [{ kind: 'read', path: 'notes.txt' }, { kind: 'read' }] },
    '05': { actions: [{ kind: 'write', how: 'replace', content: 'x' }] },
    '06': { actions: [{ kind: 'mcp', server: 'demo', name: 'echo' }] },
    '08': { actions: [] },
  },
};

describe.each([
  ['qwen', 'qwen-code', [6, 1]],
  ['cline', 'cline', [1, 1]],
])('%s', (agent, client, actions) => {
  const captured = capturedFrom(client, world);
  const hooks = hooksOf(agent, world);

  test.each(Object.entries(CALLS[client]))('call %s has its actions', (number, call) => {
    expect(hooks.translate(captured.get(number)).call).toMatchObject(call);
  });

  test('the captured session is recorded without a fault, each call once and under its agent', () => {
    for (const one of captured.values()) hooks.send(one);
    const { warnings, agents } = hooks.report(hooks.translate(captured.get('14')).session);
    expect(warnings).toEqual([]);
    expect(agents.map((one) => one.actions.length)).toEqual(actions);
  });

  test('whatever a field is changed to, the hook answers, and only a gate refuses', () => {
    const mutated = fc
      .constantFrom(...captured.values())
      .chain((one) =>
        fc.tuple(fc.constant(one), fc.constantFrom(...Object.keys(one.payload)), fc.jsonValue({ maxDepth: 2 })),
      );
    fc.assert(
      fc.property(mutated, ([one, key, value]) => {
        const reply = JSON.stringify(hooks.send(one, { [key]: value }) ?? {});
        const isGate = adapterNamed(agent).gates.includes(one.event);
        expect(reply).not.toMatch(isGate ? /could not handle/ : /"deny"|"cancel"|"overrideInput"/);
      }),
      { seed: 8, numRuns: 100 },
    );
  });
});

test("the empty prompt that Qwen Code sends with each result is not the user's word", () => {
  const captured = capturedFrom('qwen-code', world);
  const hooks = hooksOf('qwen', world);
  expect(hooks.translate(captured.get('02'))).toMatchObject({ kind: 'prompt', typed: true });
  expect(hooks.translate(captured.get('03'))).toBeUndefined();
  expect(hooksOf('qwen', { ...world, env: { ...world.env, QWEN_CODE: '1' } }).translate(captured.get('02')).typed).toBe(
    false,
  );
});

describe('Cline', () => {
  const gate = capturedFrom('cline', world).get('01');
  const send = (name, input) => hooksOf('cline', world).send(gate, { tool_call: { id: 'one', name, input } });
  const KEY = inProject('../.ssh/id_rsa');

  test.each([
    ['run_commands', { commands: ['ls', `cat ${KEY}`] }],
    ['run_commands', { commands: `cat ${KEY}` }],
    ['run_commands', { commands: [{ command: 'cat', args: [KEY] }] }],
    ['run_commands', { command: 'cat', args: [KEY] }],
    ['run_commands', { cmd: `cat ${KEY}` }],
    ['run_commands', [`cat ${KEY}`]],
    ['run_commands', `cat ${KEY}`],
    ['run_commands', { commands: ['ls', 'make ship'] }],
    ['run_commands', { script: 'ls' }],
    ['read_files', { files: [{ filePath: KEY }] }],
    ['read_files', { file_paths: [KEY] }],
    ['read_files', KEY],
    ['apply_patch', `*** Begin Patch\n*** Delete File: ${KEY}\n*** End Patch`],
  ])('%s with %j gets an input that the tool rejects', (name, input) => {
    expect(send(name, input)).toEqual({ overrideInput: { refusedBy: 'Curfew' }, context: refusal });
  });

  test('a pass is silence, and a refused MCP tool, which would take any input, ends the run', () => {
    expect(send('run_commands', { commands: ['ls'] })).toBeUndefined();
    expect(send('files__read_file', { path: KEY })).toEqual({ cancel: true, errorMessage: refusal });
  });
});
