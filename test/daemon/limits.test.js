// The runaways here are bounded: each stops by itself within a minute, and uses a few hundred megabytes at most.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sampleProcess } from '../../src/runtime/limits/procfs.ts';
import { addressOf, bashPayload, isAlive, shimOf, statusOf, until } from '../support/daemon.js';
import { eventsOf, hookedWorld } from './support.js';

const LINGER = 'setTimeout(() => process.exit(), 60_000)';
const hog = (megabytes) => `globalThis.kept = Buffer.alloc(${megabytes} * 2 ** 20, 1); ${LINGER}`;
const WRITER = `const file = fs.openSync('runaway.log', 'w'); let left = 200;
  setInterval(() => left-- > 0 && fs.writeSync(file, Buffer.alloc(2 ** 20, 1)), 20); ${LINGER}`;
const SPINNER = 'for (const end = Date.now() + 60_000; Date.now() < end; );';

/** Evaluates each line that it is sent, and prints the result. */
const AGENT = `readline.createInterface(process.stdin).on('line', async (line) => console.log(JSON.stringify(await eval(JSON.parse(line)) ?? null)))
  .on('close', () => process.kill(0, 'SIGKILL'))`;

/** A process that runs hooks through `sh -c` and starts children, as agents do. It has a process group of its own. */
async function watchedAgent(world) {
  const agent = spawn(process.execPath, ['-e', AGENT], { cwd: world.project, env: world.env, detached: true });
  onTestFinished(() => void agent.stdin.end());
  const answers = createInterface(agent.stdout);
  const ask = async (code) => {
    agent.stdin.write(`${JSON.stringify(code)}\n`);
    return JSON.parse((await once(answers, 'line'))[0]);
  };
  const hook = (event, fields) =>
    ask(`child_process.execSync(${JSON.stringify(`${shimOf(world)} claude ${event}; :`)},
      { input: ${JSON.stringify(bashPayload(world, 'npm test', fields))} }).toString()`);
  await hook('PreToolUse');
  await until(() => statusOf(world).watching?.includes(agent.pid));
  return {
    pid: agent.pid,
    ask,
    hook,
    start: (code) =>
      ask(`child_process.spawn(process.execPath, ['-e', ${JSON.stringify(code)}], { stdio: 'ignore' }).pid`),
  };
}

const breach = (world) => until(() => eventsOf(world, 'confinement')[0]);
const MEMORY = { policy: { resources: { max_memory_mb: 200 } } };

describe.runIf(process.platform === 'linux')('limits on a hooked agent', () => {
  test.each([
    ['max_memory_mb', 200, hog(300)],
    ['max_disk_gb', 0.02, WRITER],
    ['max_processes', 10, `for (let n = 0; n < 20; n++) child_process.spawn('sleep', ['60'])`],
  ])(
    'past %s, the runaway alone is ended, and the log, the agent and the user hear of it',
    async (limit, value, code) => {
      const world = hookedWorld({ policy: { resources: { [limit]: value } }, start: false });
      const agent = await watchedAgent(world);
      const outsider = spawn(process.execPath, ['-e', hog(300)]);
      onTestFinished(() => void outsider.kill());
      const [sibling, runaway] = [await agent.start(LINGER), await agent.start(code)];

      expect(await breach(world)).toMatchObject({ act: 'limit', target: limit, pid: runaway, refused: true });
      await until(() => !isAlive(runaway));
      expect([agent.pid, sibling, outsider.pid].map(isAlive)).toEqual([true, true, true]);
      const { systemMessage, hookSpecificOutput } = JSON.parse(await agent.hook('PostToolUse', { tool_response: {} }));
      for (const told of [systemMessage, hookSpecificOutput.additionalContext]) expect(told).toContain(`[${limit}]`);
      expect(await agent.hook('PostToolUse', { tool_response: {} })).toBe('');
    },
  );

  test('an agent that itself uses too much is recorded, and lives', async () => {
    const world = hookedWorld(MEMORY);
    const agent = await watchedAgent(world);
    await agent.ask(`${hog(300)}, 0`);
    expect(await breach(world)).toMatchObject({ refused: false });
    expect(await agent.ask('1 + 1')).toBe(2);
  });

  test('observe mode ends nothing', async () => {
    const world = hookedWorld({ policy: { ...MEMORY.policy, mode: 'observe' } });
    const runaway = await (await watchedAgent(world)).start(hog(300));
    expect(await breach(world)).toMatchObject({ refused: false });
    expect(isAlive(runaway)).toBe(true);
  });

  test.each([
    ['killing', (world) => process.kill(addressOf(world).pid, 'SIGKILL')],
    ['stopping', (world) => world.curfew(['daemon', 'stop'])],
  ])('%s the daemon lifts no limit, though no hook follows', async (_, end) => {
    const world = hookedWorld(MEMORY);
    const agent = await watchedAgent(world);
    end(world);
    const runaway = await agent.start(hog(300));
    expect(await breach(world)).toMatchObject({ pid: runaway, refused: true });
  });

  test('what is paused for its CPU use goes on when the daemon is killed', async () => {
    const world = hookedWorld({ policy: { resources: { max_cpu_percent: 1 } } });
    const agent = await watchedAgent(world);
    const spinner = await agent.start(SPINNER);
    await until(() => sampleProcess(spinner).state === 'T');
    expect(await agent.ask('1 + 1')).toBe(2);
    const { cpuSeconds } = sampleProcess(spinner);
    process.kill(statusOf(world).pid, 'SIGKILL');
    await until(() => sampleProcess(spinner).cpuSeconds > cpuSeconds + 0.05);
  });

  test('watching ends with the limits, and leaves the peaks in the log', async () => {
    const world = hookedWorld(MEMORY);
    const agent = await watchedAgent(world);
    world.put({ '.curfew/policy.yaml': '' });
    await agent.hook('PreToolUse');
    await until(() => statusOf(world).watching.length === 0);
    expect(eventsOf(world, 'usage')[0].memoryMb).toBeGreaterThan(0);
  });
});
