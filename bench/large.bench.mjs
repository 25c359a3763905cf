// Hooks on large inputs, against a hook call that only reads. Commands are judged, never run.

import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bashPayload, shimOf } from '../test/support/daemon.js';
import { makeWorld } from '../test/support/world.js';
import { median } from './measure.mjs';
import { startSession } from './start.mjs';

const ROUNDS = 9;
const OUTPUT_LENGTH = 10 * 2 ** 20;

function fill(folder, text) {
  for (let outer = 0; outer < 1000; outer++) {
    mkdirSync(join(folder, `${outer}`), { recursive: true });
    for (let inner = 0; inner < 100; inner++) writeFileSync(join(folder, `${outer}/${inner}.js`), text);
  }
}

function outputOf(file) {
  const text = readFileSync(join(import.meta.dirname, '..', file), 'utf8');
  return text.repeat(Math.ceil(OUTPUT_LENGTH / text.length)).slice(0, OUTPUT_LENGTH);
}

const world = makeWorld({ 'project/.gitignore': 'node_modules/\n' });
let calls = 0;

function send(event, command, fields) {
  const input = bashPayload(world, command, { hook_event_name: event, tool_use_id: `call-${calls}`, ...fields });
  const options = { input, env: world.env, cwd: world.project, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const start = performance.now();
  const { stdout, status } = spawnSync(shimOf(world), ['claude', event], options);
  if (status !== 0) throw new Error(`${command}: ${stdout}`);
  return { ms: performance.now() - start, verdict: /"permissionDecision":"(\w+)"/.exec(stdout)?.[1] ?? 'pass' };
}

/** The milliseconds of the hook before the call or, where it has an output, of the hook after it. */
function time(command, expected = 'pass', stdout = '') {
  calls++;
  const before = send('PreToolUse', command, { permission_mode: 'default' });
  if (before.verdict !== expected) throw new Error(`${command}: ${before.verdict}`);
  const after = send('PostToolUse', command, { tool_response: { stdout } });
  return stdout ? after.ms : before.ms;
}

function report(cases) {
  const samples = Object.keys(cases).map(() => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [at, call] of Object.values(cases).entries()) samples[at].push(time(...call));
  const medians = samples.map(median);
  for (const [at, label] of Object.keys(cases).entries())
    console.log(
      `  ${label.padEnd(50)}${medians[at].toFixed(0).padStart(6)} ms  ${(medians[at] / medians[0]).toFixed(1)}`,
    );
}

try {
  fill(join(world.project, 'src'), 'source\n');
  world.git('init', '-q');
  world.git('add', '-A');
  world.git('-c', 'gc.auto=0', 'commit', '-qm', 'Start');
  fill(join(world.project, 'node_modules'), '');
  world.put({ 'project/src/5/5.js': 'changed\n', 'project/notes.md': 'new\n' });
  world.curfew(['install-hook', '--agent', 'claude']);
  world.curfew(['daemon', 'start']);
  await startSession(world, world.env);
  report({
    'a call that only reads': ['ls'],
    'a program, among 100,000 committed files': ['cargo test'],
    'rm -rf node_modules, 100,000 files': ['rm -rf node_modules'],
    'rm of a committed file': ['rm src/7/7.js'],
    'rm of a changed file': ['rm src/5/5.js', 'ask'],
    'rm of an untracked file': ['rm notes.md', 'ask'],
    'rm of 60,000 committed files, by a glob': ['rm src/[1-46-7]??/*'],
    'after 10 MB of prose': ['cat big', 'pass', outputOf('node_modules/undici/docs/docs/api/Dispatcher.md')],
    'after 10 MB of code': ['cat big', 'pass', outputOf('node_modules/typescript/lib/typescript.js')],
  });
  world.curfew(['install-hook', '--agent', 'claude', '--no-daemon']);
  report({ 'without the daemon, a call that only reads': ['ls'], 'without the daemon, a program': ['cargo test'] });
} finally {
  world.remove();
}
