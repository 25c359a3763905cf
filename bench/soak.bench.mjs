// The daemon under 16 sessions at once: a long run, and then a rest. Commands are judged, never run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { addressOf, bashPayload, shimOf, statusOf } from '../test/support/daemon.js';
import { EVERYDAY } from './everyday.mjs';
import { median, reportRatio } from './measure.mjs';
import { checkLog, sessions, withDaemon } from './sessions.mjs';

const EVENTS = Number(process.env.EVENTS ?? 100_000);
const SPELL_MS = 10_000;

/** Node takes longer to start a hook than the hook takes to run. Prints whatever a hook says, which should be nothing. */
const SESSION = `hook=$1 session=$2 calls=$3; shift 3; payloads=("$@")
for ((call = 0; call < calls; call++)); do
  for event in PreToolUse PostToolUse; do
    "$hook" claude $event <<<"\${payloads[call % $#]%\\}},\\"session_id\\":\\"$session\\",\\"tool_use_id\\":\\"$call\\"}" 2>&1 || echo failed
  done
done`;

const kilobytes = (pid, field) =>
  Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
const cpuMs = (pid) =>
  readdirSync(`/proc/${pid}/task`)
    .map((thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10) / 1e6)
    .reduce((sum, ms) => sum + ms);

/** In percent of a core, for each of several spells. V8 collects garbage once at some point after the work stops. */
async function cpuAtRest(pid) {
  const spells = [];
  while (spells.length < 5) {
    const before = cpuMs(pid);
    await pause(SPELL_MS);
    spells.push((100 * (cpuMs(pid) - before)) / SPELL_MS);
  }
  return spells;
}

async function longRun(world) {
  const { pid } = addressOf(world);
  const calls = Math.ceil(EVENTS / sessions.length / 2);
  const payloads = EVERYDAY.map((command) =>
    bashPayload(world, command, { session_id: undefined, tool_response: { stdout: 'done' } }),
  );
  const memory = [];
  const sampler = setInterval(() => memory.push(kilobytes(pid, 'VmRSS') / 1024), 250);
  const start = performance.now();
  const said = await Promise.all(
    sessions.map(async (session) => {
      const env = { ...world.env, CLAUDE_PROJECT_DIR: world.project };
      const child = spawn('bash', ['-c', SESSION, 'session', shimOf(world), session, calls, ...payloads], { env });
      return (await Promise.all([text(child.stdout), once(child, 'exit')]))[0];
    }),
  );
  clearInterval(sampler);
  if (said.join('')) throw new Error(`a hook did not pass its call: ${said.join('').slice(0, 500)}`);
  const { answered } = statusOf(world);
  console.log(
    `  the daemon answered ${answered} calls, ${((1000 * answered) / (performance.now() - start)).toFixed(0)} a second`,
  );
  const quarters = [0, 1, 2, 3].map((n) =>
    Math.max(...memory.slice((n * memory.length) / 4, ((n + 1) * memory.length) / 4)),
  );
  console.log(
    `  memory by quarter: ${quarters.map(Math.round).join(', ')} MB; ${readdirSync(`/proc/${pid}/fd`).length} open files`,
  );
  reportRatio('most memory, MB', kilobytes(pid, 'VmHWM') / 1024, { atMost: 150 });
  reportRatio('memory in the last quarter / in the second', quarters[3] / quarters[1], { atMost: 1.1 });
  checkLog(world, calls * sessions.length * 2);

  // Long enough for the spare thread to end.
  await pause(32_000);
  const spells = await cpuAtRest(pid);
  const each = spells.map((percent) => percent.toFixed(2)).join(' ');
  reportRatio(`idle CPU, percent: median of ${each}`, median(spells), { atMost: 0.1 });
}

await withDaemon(longRun);
