import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { claude } from '../../src/guard/agents/claude/index.ts';
import { claudeCall } from '../../src/guard/agents/claude/tools.ts';
import { diskFiles } from '../../src/state/facts/files.ts';
import { hookSession } from '../support/session.js';
import { makeWorld } from '../support/world.js';

const FOLDER = join(import.meta.dirname, '../fixtures/payloads/claude-code');
const captured = readdirSync(FOLDER).map((name) => ({ name, payload: JSON.parse(readFileSync(join(FOLDER, name))) }));
const numbered = (number) => captured.find(({ name }) => name.startsWith(number)).payload;
const world = makeWorld();
afterAll(world.remove);
const translate = (payload, env) =>
  claude.translate(payload.hook_event_name, payload, { ...world.env, ...env }, diskFiles());

describe('captured payloads', () => {
  test.each([
    ['03', [{ kind: 'shell', command: 'echo hi' }]],
    ['07', [{ kind: 'read', path: '/home/dev/project/notes.txt' }]],
    ['11', [{ kind: 'write', path: '/home/dev/project/new.txt', how: 'replace', content: 'one\n' }]],
    ['13', [{ kind: 'write', path: '/home/dev/project/new.txt', how: 'edit', content: 'two', replaces: 'one' }]],
    ['15', [{ kind: 'mcp', server: 'demo', name: 'echo' }]],
    ['19', [{ kind: 'shell', command: 'echo tick' }]],
    ['22', [{ kind: 'write', path: '/home/dev/project/n.ipynb', how: 'edit' }]],
    ['27', []],
    ['44', [{ kind: 'search', path: '/home/dev/project', pattern: 'hello', showsContent: false }]],
    ['46', [{ kind: 'list', path: '.', pattern: '*.txt' }]],
    ['48', [{ kind: 'fetch', url: 'https://127.0.0.1:8443/page' }]],
  ])('call %s has its actions', (number, actions) => {
    expect(translate(numbered(number)).call.actions).toEqual(actions);
  });

  test.each([
    ['01', { kind: 'session', phase: 'start', reason: 'startup' }],
    ['02', { kind: 'prompt', text: 'Run the scripted steps.' }],
    ['04', { kind: 'result', callId: 'toolu_001', ok: true, replaceable: true, durationMs: 114 }],
    ['06', { kind: 'result', ok: false, replaceable: false }],
    ['08', { shown: 'hello world\n', replaceable: true }],
    ['14', { shown: undefined }],
    ['16', { shown: [{ type: 'text', text: 'echo: hi' }] }],
    ['25', { kind: 'permission', tool: 'Bash' }],
    ['26', { kind: 'ended', calls: [{ callId: 'toolu_019', by: 'permissions' }] }],
    ['28', { started: { id: 'a5e35ebb0ff271867', callId: 'toolu_020', brief: 'Review notes.txt and report.' } }],
    ['30', { subagent: { id: 'a5e35ebb0ff271867', type: 'reviewer' } }],
    ['34', { calls: [{ tool: 'Write', by: 'tool-list' }] }],
    ['50', { kind: 'settings', file: '/home/dev/project/.claude/settings.json' }],
    ['51', { calls: [{ by: 'permissions', message: 'Classifier unavailable' }] }],
  ])('event %s is understood', (number, expected) => {
    expect(translate(numbered(number))).toMatchObject(expected);
  });

  test("a background task's notice is not the user's prompt", () => {
    expect(translate(numbered('21'))).toMatchObject({ kind: 'background', text: 'tick\n' });
  });

  test('the whole captured session passes without a fault', () => {
    const session = hookSession(world, { id: numbered('01').session_id });
    for (const { name, payload } of captured.filter(
      ({ payload }) => !/^(Cwd|Notif|Stop)/.test(payload.hook_event_name),
    )) {
      const moved = JSON.stringify(payload).replaceAll('/home/dev', world.home);
      expect(session.raw(payload.hook_event_name, moved), name).toMatchObject({
        verdict: 'pass',
        stderr: '',
        exitCode: 0,
      });
    }
    expect(session.events('fault')).toEqual([]);
    expect(session.events('refusal').map(({ by }) => by)).toEqual(['permissions', 'tool-list']);
  });
});

test.each([
  ['default', { CLAUDE_CODE_SESSION_ATTENDED: '1' }, 'prompted'],
  ['acceptEdits', {}, 'prompted'],
  ['bypassPermissions', { CLAUDE_CODE_SESSION_ATTENDED: '1' }, 'skipped'],
  ['auto', {}, 'skipped'],
  ['dontAsk', {}, 'impossible'],
  ['default', { CLAUDE_CODE_SESSION_ATTENDED: '0' }, 'impossible'],
  ['bypassPermissions', { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }, 'impossible'],
])('in mode %s with %o a question is %s', (permission_mode, env, asking) => {
  expect(translate({ ...numbered('03'), permission_mode }, env).asking).toBe(asking);
});

test.each([
  ['Permission to use Bash with command uname -a has been denied.', 'permissions'],
  ["Claude requested permissions to use Bash, but you haven't granted it yet.", 'permissions'],
  ['This command requires approval', 'permissions'],
  [
    '<tool_use_error>File is in a directory that is denied by your permission settings.</tool_use_error>',
    'permissions',
  ],
  ["The user doesn't want to proceed with this tool use.", 'user'],
  ['<tool_use_error>String to replace not found in file.\nString: permission denied</tool_use_error>', 'other'],
  ['<tool_use_error>Error: No such tool available: Nope</tool_use_error>', 'other'],
  ['PreToolUse:Bash hook error: permission denied', 'other'],
])('"%s" is a refusal by %s', (tool_response, by) => {
  const payload = { ...numbered('26'), tool_calls: [{ tool_name: 'Bash', tool_input: {}, tool_response }] };
  expect(translate(payload).calls[0].by).toBe(by);
});

describe('tools', () => {
  test.each([
    ['PowerShell', { command: 'ls' }, [{ kind: 'opaque', language: 'PowerShell' }]],
    ['Monitor', { ws: { url: 'wss://example.com/feed' } }, [{ kind: 'fetch', url: 'wss://example.com/feed' }]],
    ['mcp__my_db__run__query', {}, [{ kind: 'mcp', server: 'my_db', name: 'run__query' }]],
    ['constructor', {}, []],
    [
      'MultiEdit',
      { file_path: 'a', edits: [{ old_string: 'x', new_string: 'y' }] },
      [{ kind: 'write', path: 'a', how: 'edit', content: 'y', replaces: 'x' }],
    ],
    [
      'Grep',
      { pattern: 'x', glob: '.env*', output_mode: 'content' },
      [{ kind: 'search', path: '.', pattern: 'x', include: '.env*', showsContent: true }],
    ],
  ])('%s', (tool, input, actions) => {
    expect(claudeCall(tool, input, '/p').actions).toEqual(actions);
  });

  test.each([
    ['Bash', {}, '"command" is missing'],
    ['Read', { file_path: ['a'] }, '"file_path" must be a string'],
    ['Bash', null, 'must be a JSON object'],
  ])('malformed %s input %j is named', (tool, input, cause) => {
    expect(() => claudeCall(tool, input, '/p')).toThrow(cause);
  });
});

test('whatever a field is changed to, the hook answers in its format, and a fault refuses only before a call', () => {
  const session = hookSession(world, { id: 'fuzz' });
  const hooked = captured.filter(({ payload }) =>
    [...claude.gates, ...claude.notifications].includes(payload.hook_event_name),
  );
  const mutated = fc.constantFrom(...hooked.map(({ payload }) => payload)).chain((payload) => {
    const paths = Object.entries(payload).flatMap(([key, value]) => [
      [key],
      ...(typeof value === 'object' ? Object.keys(value).map((inner) => [key, inner]) : []),
    ]);
    return fc.tuple(
      fc.constant(payload),
      fc.constantFrom(...paths),
      fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }),
    );
  });
  fc.assert(
    fc.property(mutated, ([original, [key, inner], value]) => {
      const payload = JSON.parse(JSON.stringify(original).replaceAll('/home/dev', world.home));
      payload.session_id = 'fuzz';
      if (inner === undefined) payload[key] = value;
      else payload[key][inner] = value;
      const event = original.hook_event_name;
      const { verdict, toUser = '', exitCode } = session.raw(event, JSON.stringify(payload));
      expect(exitCode).toBe(0);
      expect(event === 'PreToolUse' ? ['pass', 'ask', 'deny'] : ['pass']).toContain(verdict);
      if (event === 'PreToolUse') expect(toUser).not.toContain('could not handle');
    }),
    { seed: 2, numRuns: 400 },
  );
  const crashes = session.events('fault').filter(({ message }) => !/is missing|must be|without asking/.test(message));
  expect(crashes).toEqual([]);
});
