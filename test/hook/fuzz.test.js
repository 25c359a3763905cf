// Real payloads and files, damaged at random. Commands are only ever sent as text.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { UserError } from '../../src/base/errors.ts';
import { adapterNamed } from '../../src/guard/agents/index.ts';
import { handleHook } from '../../src/guard/hook/index.ts';
import { scan } from '../../src/reports/scan/scan.ts';
import { exportLog } from '../../src/state/log/verify/export.ts';
import { verifyExport } from '../../src/state/log/verify/verify.ts';
import { record } from '../../src/state/log/write/record.ts';
import { LogWriter } from '../../src/state/log/write/writer.ts';
import { compile } from '../../src/state/policy/compile/index.ts';
import { capturedFrom, hooksOf } from '../agents/support.js';
import { callEvents } from '../support/sinks.js';
import { makeWorld } from '../support/world.js';

const world = makeWorld();
const stateDir = join(world.home, '.curfew');
const log = new LogWriter(join(stateDir, 'audit.db'), { resident: true });
afterAll(() => {
  log.close();
  world.remove();
});

/** What a slip in our own code says, as opposed to a message that names the cause. */
const SLIP =
  /Cannot read prop|is not a function|not iterable|Cannot convert|Cannot use 'in'|call stack|argument must be/;
const NOT_TEXT = [undefined, null, 7, true, {}, [7], { toString: 1 }];
const junk = fc.oneof(
  fc.constantFrom(...NOT_TEXT, '', '\0', '\ud800', '__proto__', 'constructor'),
  fc.jsonValue({ maxDepth: 2 }),
);

const pathsIn = (value) =>
  Object.entries(typeof value === 'object' && value ? value : {}).flatMap(([key, inner]) => [
    [key],
    ...pathsIn(inner).map((path) => [key, ...path]),
  ]);

function replaced(value, [key, ...rest], by) {
  const inner = rest.length > 0 ? replaced(value[key], rest, by) : by;
  return Array.isArray(value) ? value.with(Number(key), inner) : { ...value, [key]: inner };
}

/** The value with one part, at any depth, changed or left out. */
const mutated = (value) =>
  fc.tuple(fc.constantFrom(...pathsIn(value)), junk).map(([path, by]) => replaced(value, path, by));

/** The text with a stretch cut out, or something put in. */
const spliced = (text) =>
  fc
    .tuple(
      fc.nat(text.length - 1),
      fc.nat(12),
      fc.string({ unit: fc.constantFrom(...'\n\t\0 "\'\\:-,[]{}*&!#|<7x'), maxLength: 4 }),
    )
    .map(([at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut));

const cursorPayloads = ['preToolUse', 'postToolUse', 'postToolUseFailure'].flatMap((event) =>
  Object.entries({
    Shell: { command: 'ls', cwd: '.' },
    Read: { file_path: 'a' },
    Write: { file_path: 'a', content: 'b' },
    Delete: { file_path: 'a' },
  }).map(([tool_name, tool_input]) => ({
    event,
    payload: {
      conversation_id: 'c',
      workspace_roots: [world.project],
      tool_name,
      tool_input,
      tool_use_id: 't',
      tool_output: '{}',
    },
  })),
);
const captured = (client) => [...capturedFrom(client, world).values()];

describe.each([
  ['claude', captured('claude-code')],
  ['codex', captured('codex')],
  ['gemini', captured('gemini-cli')],
  ['copilot', captured('copilot-cli')],
  ['cursor', cursorPayloads],
])('%s', (agent, samples) => {
  const { gates, notifications } = adapterNamed(agent);
  const calls = samples.filter(({ event }) => gates.includes(event));
  const send = (event, payload) => {
    const text = typeof payload === 'string' ? payload : JSON.stringify(payload);
    const { stdout, stderr, exitCode } = handleHook({ agent, event, payload: text, env: world.env, stateDir }, log);
    expect(stdout + stderr).not.toMatch(SLIP);
    expect(stdout).not.toContain('could not write its log');
    return exitCode === 2 || /"(deny|block)"/.test(stdout) ? 'refused' : 'passed';
  };

  test('a call without a usable tool, command, path or address is refused', () => {
    const essential = /^(command|file_path|notebook_path|url)$/;
    for (const { event, payload } of calls) {
      const hasActions = hooksOf(agent, world).translate({ event, payload }).call.actions.length > 0;
      const inner = pathsIn(payload).filter(([top, key]) => hasActions && top === 'tool_input' && essential.test(key));
      for (const path of [['tool_name'], ...inner])
        for (const by of NOT_TEXT)
          expect([path, by, send(event, replaced(payload, path, by))]).toEqual([path, by, 'refused']);
    }
  });

  test('a payload that was cut off is refused', () => {
    for (const { event, payload } of calls) expect(send(event, JSON.stringify(payload).slice(0, -9))).toBe('refused');
  });

  test('a change at any depth is answered without a slip, and only a gate refuses', () => {
    const hooked = samples.filter(({ event }) => [...gates, ...notifications].includes(event));
    const changed = fc
      .constantFrom(...hooked)
      .chain(({ event, payload }) => fc.tuple(fc.constant(event), mutated(payload)));
    const property = fc.property(
      changed,
      ([event, payload]) => send(event, payload) === 'passed' || gates.includes(event),
    );
    fc.assert(property, { seed: 11, numRuns: 400 });
  });
});

test("a malformed call that Cursor sends through Claude Code's hook is refused", () => {
  for (const hook_event_name of NOT_TEXT) {
    const payload = JSON.stringify({
      ...cursorPayloads[0].payload,
      cursor_version: '1',
      hook_event_name,
      tool_input: {},
    });
    const request = { agent: 'claude', event: 'PreToolUse', payload, env: world.env, stateDir };
    expect(JSON.parse(handleHook(request, log).stdout).permission).toBe('deny');
  }
});

test('a damaged policy compiles, or is refused with its file and line', () => {
  const example = readFileSync(join(import.meta.dirname, '../policy/example.yaml'), 'utf8');
  const property = fc.property(spliced(example).chain(spliced), (text) => {
    try {
      compile({ name: 'p.yaml', kind: 'file', bytes: Buffer.from(text) });
    } catch (error) {
      expect([error instanceof UserError, error.message]).toEqual([true, expect.stringMatching(/^p\.yaml:\d+: /)]);
      expect(error.message).not.toMatch(SLIP);
    }
  });
  fc.assert(property, { seed: 11, numRuns: 500 });
});

test('a damaged export never verifies, and never crashes `verify`', async () => {
  const path = join(world.root, 'other.db');
  record(path, callEvents(3));
  const text = [...exportLog(path)].join('');
  const linesOf = (whole) =>
    whole
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  const lines = linesOf(text);
  const oneField = fc
    .nat(lines.length - 1)
    .chain((at) => mutated(JSON.parse(lines[at])).map((row) => lines.with(at, JSON.stringify(row)).join('\n')));
  const property = fc.asyncProperty(fc.oneof(spliced(text), oneField), async (damaged) => {
    world.put({ 'export.jsonl': damaged });
    const { problems } = await verifyExport(join(world.home, 'export.jsonl'), path);
    expect(problems.length === 0).toBe(linesOf(damaged).join('\n') === lines.join('\n'));
  });
  await fc.assert(property, { seed: 11, numRuns: 300 });
});

test.each(['claude', 'codex'])('a damaged row in a transcript of %s costs no other call', async (agent) => {
  const folder = join(import.meta.dirname, '../fixtures/transcripts', agent);
  const [name] = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.jsonl'))
    .sort();
  const rows = readFileSync(join(folder, name), 'utf8').replaceAll('/home/dev', world.home).trim().split('\n');
  const scanned = (lines) => {
    world.put({ 'past/one.jsonl': lines.join('\n') });
    return scan({ paths: [join(world.home, 'past')], env: world.env, examples: 1 });
  };
  const { calls } = await scanned(rows);
  expect(calls).toBeGreaterThan(1);
  const damaged = fc
    .integer({ min: 1, max: rows.length - 1 })
    .chain((at) =>
      fc.oneof(spliced(rows[at]), mutated(JSON.parse(rows[at])).map(JSON.stringify)).map((row) => rows.with(at, row)),
    );
  const property = fc.asyncProperty(damaged, async (lines) => {
    const result = await scanned(lines);
    expect(result.calls).toBeGreaterThanOrEqual(calls - 1);
    expect(JSON.stringify(result)).not.toMatch(SLIP);
  });
  await fc.assert(property, { seed: 11, numRuns: 100 });
});
