// What checkpoints cost as a project grows, against a snapshot of it in a shadow repository.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addressOf, bashPayload, shimOf } from '../test/support/daemon.js';
import { makeWorld } from '../test/support/world.js';
import { median, reportRatio } from './measure.mjs';
import { byPosixSpawn } from './start.mjs';

const SIZES = (process.env.SIZES ?? '1000,50000,500000').split(',').map(Number);
const ROUNDS = 41;
const DEPENDENCIES = 50_000;

function fill(folder, count, write) {
  for (let file = 0; file < count; file++) {
    const parent = join(folder, `${Math.floor(file / 2500)}/${Math.floor(file / 50)}`);
    if (file % 50 === 0) mkdirSync(parent, { recursive: true });
    write(join(parent, `${file}.js`), file);
  }
}

function project(files, dependencies = 0) {
  const world = makeWorld({ 'project/.gitignore': 'node_modules/\n', 'project/notes.md': 'saved\n' });
  fill(join(world.project, 'src'), files, (path, file) => writeFileSync(path, `export default ${file % 1000};\n`));
  fill(join(world.project, 'node_modules'), dependencies, (path) => writeFileSync(path, ''));
  for (const args of ['init -q', 'add -A', '-c gc.auto=0 commit -qm Start', 'gc -q']) world.git(...args.split(' '));
  world.curfew(['install-hook', '--agent', 'claude']);
  world.curfew(['daemon', 'start']);

  let calls = 0;
  const send = (event, command, env) => {
    const payload = bashPayload(world, command, { hook_event_name: event, tool_use_id: `${calls}`, tool_response: {} });
    return byPosixSpawn(
      [shimOf(world), 'claude', event],
      { ...world.env, CLAUDE_PROJECT_DIR: world.project, ...env },
      payload,
    );
  };
  /** Both hooks' milliseconds. It throws if either has anything to say. */
  const around = (command, act, env) => {
    calls++;
    const before = send('PreToolUse', command, env);
    act?.();
    return before + send('PostToolUse', command, env);
  };
  return { world, around, edit: () => appendFileSync(join(world.project, 'notes.md'), 'more\n') };
}

function shadowOf({ home, project, env }) {
  const options = { cwd: project, env: { ...env, GIT_DIR: join(home, 'shadow'), GIT_WORK_TREE: project } };
  execFileSync('git', ['init', '-q'], options);
  return () => {
    const start = performance.now();
    execFileSync('sh', ['-c', 'git add -A && git write-tree'], options);
    return performance.now() - start;
  };
}

const megabytesOf = (pid) => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

function compareSizes() {
  const projects = [];
  try {
    for (const size of SIZES) {
      const made = project(size, DEPENDENCIES);
      projects.push({ ...made, size, shadow: shadowOf(made.world), samples: { read: [], write: [], shadow: [] } });
      projects.at(-1).first = made.around('mystery', made.edit);
    }
    for (let round = 0; round < ROUNDS; round++) {
      for (const { around, edit, shadow, samples } of projects) {
        samples.write.push(around('mystery', edit));
        samples.read.push(around('ls'));
        samples.shadow.push(shadow());
      }
    }
    for (const made of projects) {
      const seen = JSON.parse(made.world.curfew(['undo', '--list', '--json']).stdout).filter(
        ({ files }) => files === 1,
      );
      for (const [name, times] of Object.entries(made.samples)) made[name] = median(times);
      made.memory = megabytesOf(addressOf(made.world).pid);
      console.log(
        `  ${made.size} files: first call ${made.first.toFixed(0)} ms; then ${made.write.toFixed(1)} ms, a read ${made.read.toFixed(1)} ms, shadow ${made.shadow.toFixed(0)} ms;`,
        `daemon ${made.memory.toFixed(0)} MB; saw ${seen.length} of ${ROUNDS + 1} edits`,
      );
    }
    const [small, large] = projects;
    reportRatio(`shadow repository / both hooks, ${large.size} files`, large.shadow / large.write, { atLeast: 8 });
    reportRatio(`both hooks, ${large.size} / ${small.size} files`, large.write / small.write, { atMost: 1.5 });
    reportRatio(`the daemon's peak memory / 200 MB, ${large.size} files`, large.memory / 200, { atMost: 1 });
  } finally {
    for (const { world } of projects) world.remove();
  }
}

function editLargeFile() {
  const { world, around } = project(10);
  try {
    const path = join(world.project, 'data.csv');
    const original = randomBytes(10 * 2 ** 20).toString('hex');
    writeFileSync(path, original);
    const edit = (round) => around(`echo ${round} >> data.csv`, () => appendFileSync(path, `${round}\n`));
    const times = Array.from({ length: 200 }, (_, round) => edit(round));
    world.curfew(['undo', '--session', '--yes']);
    if (readFileSync(path, 'utf8') !== original) throw new Error('the original did not come back');
    console.log(
      `  200 edits of a 20 MB file: none asked, ${median(times).toFixed(0)} ms each, and the original came back`,
    );
  } finally {
    world.remove();
  }
}

compareSizes();
editLargeFile();
