// The log at 100,000 and 1,000,000 events, against a small one. Takes a few minutes and 2 GB of temporary disk.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { CLI, makeWorld } from '../test/support/world.js';
import { interleave, median, percentile, reportRatio } from './measure.mjs';

const SIZES = { small: 5000, medium: 100_000, large: 1_000_000 };
const CALLS_PER_SESSION = 100;

const worlds = Object.fromEntries(Object.keys(SIZES).map((name) => [name, makeWorld()]));
const logOf = (world) => join(world.home, '.curfew/audit.db');

function loadWriter() {
  const root = resolve(import.meta.dirname, '..');
  const outfile = join(worlds.small.temp, 'writer.cjs');
  const define = { 'import.meta.url': JSON.stringify(join(root, 'package.json')) };
  buildSync({
    entryPoints: [join(root, 'src/state/log/write/writer.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    define,
  });
  return createRequire(import.meta.url)(outfile).LogWriter;
}

/** Calls and their results; one call in fifty is refused. */
function sessionOf(project) {
  const context = { session: randomUUID(), client: 'claude', project };
  const finding = {
    rule: 'only-copy',
    detector: 'data_loss',
    severity: 'high',
    verdict: 'ask',
    evidence: 'deletes notes.md',
    instead: '',
  };
  return Array.from({ length: CALLS_PER_SESSION }, (_, n) => {
    const [callId, isRefused, path] = [randomUUID(), n % 50 === 49, `${project}/src/module-${n}.ts`];
    const call = {
      kind: 'call',
      input: { command: `grep -n handler${n} ${path}`, description: 'Look for the handler' },
      fingerprint: callId,
      cwd: project,
      verdict: isRefused ? 'ask' : 'pass',
      outcome: isRefused ? 'prompted' : 'passed',
      findings: isRefused ? [finding] : [],
      effects: [
        { kind: 'run', target: 'grep' },
        { kind: 'read', target: path, how: 'content' },
      ],
      searches: [`handler${n}`],
    };
    const result = { kind: 'result', ok: true, output: { bytes: 900, sha256: '0'.repeat(64) } };
    return [call, result].map((event) => ({ ...context, callId, tool: 'Bash', ...event }));
  }).flat();
}

/** Seconds, and the process's peak memory in MB. */
function timed(world, args, output = '/dev/null') {
  const peak = "data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))";
  const stdout = openSync(output, 'w');
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['--import', peak, CLI, ...args], {
    cwd: world.project,
    env: world.env,
    stdio: ['ignore', stdout, 'pipe'],
  });
  closeSync(stdout);
  if (status !== 0) throw new Error(`curfew ${args.join(' ')} exited with ${status}: ${stderr}`);
  const seconds = (performance.now() - start) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(String(stderr).trim().split('\n').at(-1));
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}

function hook(world, round) {
  const call = { tool_name: 'Bash', tool_input: { command: 'git status' }, tool_use_id: `call-${round}` };
  const input = JSON.stringify({ session_id: 'bench', cwd: world.project, hook_event_name: 'PreToolUse', ...call });
  const { status, stdout } = spawnSync(join(world.home, '.curfew/bin/hook'), ['claude', 'PreToolUse'], {
    input,
    env: world.env,
  });
  if (status !== 0 || stdout.length > 0) throw new Error(`the hook answered ${stdout}`);
}

try {
  const LogWriter = loadWriter();
  for (const [name, world] of Object.entries(worlds)) {
    const writer = new LogWriter(logOf(world), { resident: true });
    for (let events = 0; events < SIZES[name]; events += 2 * CALLS_PER_SESSION) writer.append(sessionOf(world.project));
    const appends = [1, 2, 3, 4, 5].flatMap(() => sessionOf(world.project));
    const { append } = await interleave(appends.length, { append: (round) => writer.append([appends[round]]) });
    writer.close();
    const [size, typical, slow] = [statSync(logOf(world)).size / 1e6, median(append), percentile(append, 0.99)];
    console.log(
      `  ${SIZES[name]} events, ${size.toFixed(0)} MB: a resident append takes ${typical.toFixed(2)} ms, ${slow.toFixed(2)} at the 99th percentile`,
    );
    world.curfew(['install-hook', '--agent', 'claude', '--no-daemon']);
  }

  const exportOf = (world) => join(world.temp, 'audit.jsonl');
  const wholeLog = {
    verify: (world) => timed(world, ['verify']),
    export: (world) => timed(world, ['export'], exportOf(world)),
    'verify FILE': (world) => timed(world, ['verify', exportOf(world)]),
  };
  for (const [name, run] of Object.entries(wholeLog)) {
    const [medium, large] = [run(worlds.medium), run(worlds.large)];
    const figures = [medium, large].map(
      ({ seconds, megabytes }) => `${seconds.toFixed(1)} s in ${megabytes.toFixed(0)} MB`,
    );
    reportRatio(`${name}: ${figures.join(', then ')}`, large.seconds / medium.seconds, { atMost: 12 });
    reportRatio(
      `${name}: processor time, ${large.cpuSeconds.toFixed(1)} s at the end`,
      large.cpuSeconds / medium.cpuSeconds,
      { atMost: 12 },
    );
    reportRatio(`${name}: memory for 10 times the events`, large.megabytes / medium.megabytes, { atMost: 1.25 });
  }

  const oneSession = { list: (world) => timed(world, ['list']), report: (world) => timed(world, ['report']), hook };
  for (const [name, run] of Object.entries(oneSession)) {
    const cases = Object.entries(worlds).map(([size, world]) => [size, (round) => run(world, round)]);
    const samples = await interleave(name === 'hook' ? 41 : 15, Object.fromEntries(cases));
    for (const size of ['medium', 'large']) {
      const label = `${name} at ${SIZES[size]} events (${median(samples[size]).toFixed(0)} ms) ÷ at ${SIZES.small}`;
      reportRatio(label, median(samples[size]) / median(samples.small), { atMost: 1.2 });
    }
  }
} finally {
  for (const world of Object.values(worlds)) world.remove();
}
