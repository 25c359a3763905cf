// Whichever process decides, the agent hears the same and the log holds the same.
import { execFileSync, spawn } from 'node:child_process';
import { closeSync, constants, openSync, readdirSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { argumentsOf } from '../../src/runtime/limits/procfs.ts';
import { bashPayload, callHook, shimOf, stateOf, statusOf, until } from '../support/daemon.js';
import { DENIED, editShim, eventsOf, hookedWorld, withPlugin } from './support.js';

const PAYLOADS = join(import.meta.dirname, '../fixtures/payloads/claude-code');
const ALONE = { start: false, flags: ['--no-daemon'] };

/** As on macOS, there is no /proc and no `read -N`. CURFEW_TEST_BASH names another Bash to run it with. */
const likeMacOs = (script) =>
  script
    .replace(/^#!\S+/, (bash) => (process.env.CURFEW_TEST_BASH ? `#!${process.env.CURFEW_TEST_BASH}` : bash))
    .replaceAll('/proc/', '/no-proc/')
    .replaceAll(' -N ', ' -Z ');

/** What differs between two runs of anything: folders, times, ids and what is hashed from them. */
const steady = (text, world) =>
  text
    .replaceAll(world.root, '')
    .replace(/"(id|ts|hash|prev|sessionPrev|fingerprint|undoId|approvalId|sha256)":"[^"]*"/g, '"$1"')
    .replace(/(approve|undo) [0-9a-f]{8}/g, '$1');

const logOf = (world) =>
  steady(world.curfew(['export']).stdout, world)
    .split('\n')
    .filter((line) => !line.includes('"seal"'));

describe.each([
  ['as installed', (script) => script],
  ['without /proc and read -N', likeMacOs],
])('the shim %s', (_, edit) => {
  function twins(options) {
    const [resident, alone] = [hookedWorld(options), hookedWorld({ ...options, ...ALONE })];
    editShim(resident, edit);
    let calls = 0;
    return {
      async expectSame(payloadFor, options) {
        const [through, without] = await Promise.all(
          [resident, alone].map(async (world) =>
            steady(JSON.stringify(await callHook(world, payloadFor(world), options)), world),
          ),
        );
        expect(through).toBe(without);
        calls++;
        return JSON.parse(through);
      },
      expectSameLog() {
        expect(statusOf(resident).answered).toBe(calls);
        expect(logOf(resident)).toEqual(logOf(alone));
      },
    };
  }

  test('for every captured payload', async () => {
    const { expectSame, expectSameLog } = twins();
    for (const text of readdirSync(PAYLOADS).map((name) => readFileSync(join(PAYLOADS, name), 'utf8')))
      await expectSame((world) => text.replaceAll('/home/dev', world.home), {
        event: JSON.parse(text).hook_event_name,
      });
    expectSameLog();
  });

  test('for awkward payloads and long replies', async () => {
    const { expectSame, expectSameLog } = twins();
    const commands = [DENIED, 'cat ~/.ssh/id_rsa # ü 漢 \\ %s', `echo ${'é'.repeat(200_000)}; ${DENIED}`];
    for (const command of commands)
      expect((await expectSame((world) => bashPayload(world, command))).verdict).toBe('deny');
    for (const broken of ['', '\n', '{"cut', 'a\0b', Buffer.of(0xff, 0xfe, 0x7b)])
      expect((await expectSame(() => broken)).verdict).toBe('deny');
    await expectSame((world) => `\uFEFF${bashPayload(world, 'ls')}\r\n`, { env: { CURFEW_LOG_LEVEL: 'debug' } });

    const secret = 'made-up-value-8f3a1c9e';
    const tool_response = { stdout: `${'ü line\n'.repeat(5000)}${secret}` };
    const options = { event: 'PostToolUse', env: { API_TOKEN: secret } };
    expect((await expectSame((world) => bashPayload(world, 'make', { tool_response }), options)).stdout).toContain(
      'masked by',
    );
    expectSameLog();
  });

  test("for any caller's environment", async () => {
    const { expectSame, expectSameLog } = twins(
      withPlugin('return JSON.stringify([process.cwd(), Object.entries(process.env).sort()])'),
    );
    const value = fc.string({
      unit: fc.constantFrom(...'a "\'\\$`\n\t\x01\x1bé漢=%', '\ndeclare -x B="c"\n'),
      maxLength: 12,
    });
    const variables = fc.dictionary(
      fc.constantFrom('A', 'node', 'dist', '_payload', 'LC_CTYPE_', 'IFS', 'TMOUT'),
      value,
    );
    for (const env of fc.sample(variables, { numRuns: 8, seed: 1 })) {
      const { stdout } = await expectSame((world) => bashPayload(world, 'ls'), { env });
      expect(stdout).toContain('CLAUDE_PROJECT_DIR');
    }
    expectSameLog();
  });
});

test.runIf(process.platform === 'linux')(
  'a payload that comes late, on a pipe that does not block, is waited for',
  async () => {
    const world = hookedWorld();
    const fifo = join(world.root, 'payload');
    execFileSync('mkfifo', [fifo]);
    const [reader, writer] = [openSync(fifo, constants.O_RDONLY | constants.O_NONBLOCK), openSync(fifo, 'w')];
    // Node would make the child's standard input block.
    const hook = spawn('/bin/sh', ['-c', 'exec "$0" claude PreToolUse <&3', shimOf(world)], {
      env: world.env,
      stdio: ['ignore', 'pipe', 'ignore', reader],
    });
    const said = textOf(hook.stdout);
    await until(() => hook.exitCode !== null || argumentsOf(hook.pid)[1]?.endsWith('hook.cjs'));
    writeSync(writer, bashPayload(world, 'ls'));
    for (const fd of [reader, writer]) closeSync(fd);
    expect(await said).toBe('');
    expect(eventsOf(world, 'call')).toHaveLength(1);
  },
);

test("one caller's environment does not reach the next", async () => {
  const world = hookedWorld();
  const verdictWith = async (env) => (await callHook(world, bashPayload(world, 'cat "$FILE"'), { env })).verdict;
  expect(await verdictWith({ FILE: `${world.home}/.ssh/id_rsa` })).toBe('deny');
  expect(await verdictWith({ FILE: 'README.md' })).toBe('pass');
  expect(await verdictWith({ FILE: 'README.md', CURFEW_DENY_FILES: `${world.project}/README.md` })).toBe('deny');
  expect(statusOf(world).answered).toBe(3);
});

test.runIf(process.platform === 'linux')(
  "judging a call that names the log's own files leaves the daemon's hold on them",
  async () => {
    const world = hookedWorld();
    const files = ['audit.db', 'audit.db-shm', 'daemon/daemon.lock'].map((name) => join(stateOf(world), name));
    const locks = () => readFileSync('/proc/locks', 'utf8').split(` ${statusOf(world).pid} `).length - 1;
    await callHook(world, bashPayload(world, 'ls'));
    const held = locks();
    for (const file of files)
      await callHook(world, bashPayload(world, `bash ${file}; echo "$(cat ${file})"; make -f ${file}`));
    expect(held).toBeGreaterThanOrEqual(3);
    expect(locks()).toBeGreaterThanOrEqual(3);
  },
);
