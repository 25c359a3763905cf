// The whole hook process with the daemon behind it, against cc-safety-net's hook. Commands are judged, never run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { addressOf, bashPayload, stateOf, statusOf } from '../test/support/daemon.js';
import { makeWorld } from '../test/support/world.js';
import { EVERYDAY } from './everyday.mjs';
import { interleave, median, percentile, reportRatio } from './measure.mjs';
import { byNode, byPosixSpawn, PEER, registeredHook, startSession } from './start.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 400);
/** About what a desktop session has. */
const VARIABLES = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`SETTING_${index}`, 'x'.repeat(50)]));

function installed(...flags) {
  const world = makeWorld({
    'project/src/app.js': 'export {};\n',
    'project/package.json': '{"scripts":{"test":"vitest"}}',
  });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) world.git(...args);
  world.curfew(['install-hook', '--agent', 'claude', ...flags]);
  return world;
}

const envOf = (world) => ({ ...world.env, ...VARIABLES, SHELL: '/bin/bash', CLAUDE_PROJECT_DIR: world.project });
const hookOf = (world, event = 'PreToolUse') => registeredHook(world, event);

/** The peer runs before each of the others, so that each finds the processor's caches as cold as between real calls. */
function compare(how, start, world, programs) {
  const peer = [];
  const samples = Object.fromEntries(Object.keys(programs).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    const payload = bashPayload(world, EVERYDAY[round % EVERYDAY.length], { tool_use_id: `${how} ${round}` });
    for (const [name, program] of Object.entries(programs)) {
      peer.push(start(PEER, envOf(world), payload));
      samples[name].push(start(program, envOf(world), payload));
    }
    // A call that is left open would weigh on every later checkpoint.
    const ended = { ...JSON.parse(payload), hook_event_name: 'PostToolUse', tool_response: {} };
    start(hookOf(world, 'PostToolUse'), envOf(world), JSON.stringify(ended));
  }
  const faster = (times, rank) => percentile(peer, rank) / percentile(times, rank);
  console.log(`  Started by ${how}: median and 99th percentile, and how many times faster than cc-safety-net`);
  for (const [name, times] of Object.entries({ 'cc-safety-net': peer, ...samples })) {
    const cells = [0.5, 0.99].map(
      (rank) => `${percentile(times, rank).toFixed(1)} ms (${faster(times, rank).toFixed(1)})`,
    );
    console.log(`    ${name.padEnd(40)}${cells.map((cell) => cell.padStart(18)).join('')}`);
  }
  const beyondStart = (times) => median(times) - median(samples['/bin/true']);
  const ratio = beyondStart(peer) / beyondStart(samples.Curfew);
  reportRatio(`cc-safety-net / Curfew, by ${how}, median less /bin/true`, ratio, { atLeast: 20 });
  reportRatio(`cc-safety-net / Curfew, by ${how}, 99th percentile`, faster(samples.Curfew, 0.99), { atLeast: 8 });
}

async function compareLarge(resident, alone) {
  const content = 'export const answer = compute(42); // a line of source\n'.repeat(19_000);
  const large = {
    'a 1 MB Write': [
      'PreToolUse',
      (world) => ({ tool_name: 'Write', tool_input: { file_path: `${world.project}/new.js`, content } }),
    ],
  };
  for (const [label, [event, fieldsFor]] of Object.entries(large)) {
    const send =
      (world, input = bashPayload(world, 'npm test', fieldsFor(world))) =>
      () =>
        byNode(hookOf(world, event), envOf(world), input);
    const times = await interleave(21, { resident: send(resident), alone: send(alone) });
    const [through, without] = [times.resident, times.alone].map(median);
    reportRatio(`${label}: daemon ${through.toFixed(0)} ms / in-process ${without.toFixed(0)} ms`, through / without, {
      atMost: 1,
    });
  }
}

const [resident, alone, echoing] = [installed(), installed('--no-daemon'), installed()];
const echo = spawn(process.execPath, [join(import.meta.dirname, 'echo.mjs'), stateOf(echoing)]);
try {
  await once(echo.stdout, 'data');
  process.chdir(resident.project);
  resident.curfew(['daemon', 'start']);
  await startSession(resident, envOf(resident));
  const programs = {
    Curfew: hookOf(resident),
    'its hook, with nothing judged or logged': hookOf(echoing),
    '/bin/true': ['/bin/true'],
  };
  compare('posix_spawn', byPosixSpawn, resident, programs);
  if (addressOf(echoing).pid !== echo.pid) throw new Error('the hook did not use the stand-in for the daemon');
  await compareLarge(resident, alone);
  console.log(
    `  the daemon answered ${statusOf(resident).answered} calls; ${resident.curfew(['verify']).stdout.trim()}`,
  );
} finally {
  echo.kill();
  process.chdir('/');
  for (const world of [resident, alone, echoing]) world.remove();
}
