// Work under `curfew run` against the same work unconfined, and how closely each limit is held.
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { eatMemory, SPIN } from '../test/confine/stand-ins.js';
import { CLI, makeWorld } from '../test/support/world.js';
import { interleave, median, reportRatio } from './measure.mjs';

const CHECKOUT = resolve(import.meta.dirname, '..');
const MB = 2 ** 20;
const sources = Array.from({ length: 10_000 }, (_, n) => [`project/tree/${n % 100}/${n}.js`, `f(${n});\n`.repeat(200)]);
const world = makeWorld(Object.fromEntries(sources));
world.git('init');

function run([program, ...args]) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: world.project, env: world.env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stdout}${stderr}`);
  return stdout;
}

function confined(argv, policy = {}) {
  world.put({ '.curfew/policy.yaml': JSON.stringify(policy) });
  return run([process.execPath, CLI, 'run', '--', ...argv]);
}

/** Timed inside, so that start-up is counted once, in its own figure. */
function slowdown(rounds, script, policy) {
  const timed = ['bash', '-ec', `start=$EPOCHREALTIME; { ${script}; } > /dev/null; echo $start $EPOCHREALTIME`];
  const seconds = (output) => output.split(' ').reduce((start, end) => end - start);
  return median(Array.from({ length: rounds }, () => seconds(confined(timed, policy)) / seconds(run(timed))));
}

async function speed() {
  const tsc = `'${CHECKOUT}/node_modules/.bin/tsc' --skipLibCheck --target es2023 --module nodenext --noCheck --outDir out`;
  const build = `${tsc} '${CHECKOUT}'/src/core/shell/*.ts`;
  const grep = 'grep -rc needle tree || [ $? = 1 ]';
  reportRatio('tsc build, confined / not', slowdown(7, build), { atMost: 1.15 });
  reportRatio('500 execs, confined / not', slowdown(9, 'for n in {1..500}; do /bin/true $n; done'), { atMost: 1.6 });
  reportRatio('grep -r over 10,000 files, confined / not', slowdown(9, grep), { atMost: 1.3 });
  console.log(`  cat of 3,000 files, confined / not: ${slowdown(5, 'cat tree/[1-3]?/*').toFixed(2)}`);
  console.log(`  grep -r with run.log_reads: ${slowdown(3, grep, { run: { log_reads: true } }).toFixed(2)}`);

  const samples = await interleave(21, {
    bare: () => run([process.execPath, '-e', '0']),
    confined: () => confined(['true']),
    writing: () => confined(['touch', 'made']),
  });
  reportRatio('curfew run -- true / node -e 0', median(samples.confined) / median(samples.bare), { atMost: 5 });
  const writing = median(samples.writing) / median(samples.bare);
  console.log(`  the same for a command that writes, and so waits for a checkpoint: ${writing.toFixed(2)}`);
}

function limits() {
  const log = join(world.root, 'run.jsonl');
  function limited(resources, script) {
    world.put({
      '.curfew/policy.yaml': JSON.stringify({ resources }),
      'project/spin.cjs': SPIN,
      'project/eat.cjs': eatMemory(400),
    });
    rmSync(log, { force: true });
    const output = run([process.execPath, CLI, 'run', '--log', log, '--', 'sh', '-c', `${script}; true`]);
    const [start] = readFileSync(log, 'utf8').split('\n');
    return { limit: JSON.parse(start).layers.limits, reached: Number(output.trim().split('\n').at(-1)) };
  }

  const cpu = limited({ max_cpu_percent: 25 }, 'node spin.cjs');
  reportRatio(`${cpu.limit}: points off`, Math.abs(cpu.reached - 25), { atMost: 5 });
  const memory = limited({ max_memory_mb: 200 }, 'node eat.cjs');
  reportRatio(`${memory.limit}: percent off`, Math.abs(memory.reached / 2 - 100), { atMost: 15 });
  const overshoots = Array.from({ length: 5 }, () => {
    limited({ max_disk_gb: 0.25 }, 'dd if=/dev/zero of=filler bs=1M count=1024');
    const { size } = statSync(join(world.project, 'filler'));
    rmSync(join(world.project, 'filler'));
    return Math.round(size / MB - 256);
  });
  console.log(`  dd past a disk limit of 256 MB: median ${median(overshoots)} MB, most ${Math.max(...overshoots)} MB`);
}

try {
  await speed();
  limits();
} finally {
  world.remove();
}
