// Two ways to run a program to its end. Each is timed as a whole, and throws unless the program passes the call.
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, readFileSync, writeSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import koffi from 'koffi';
import { bashPayload } from '../test/support/daemon.js';

const PEER_PROGRAM = resolve(import.meta.dirname, '../node_modules/.bin/cc-safety-net');
export const PEER = [process.execPath, PEER_PROGRAM, 'hook', '--coding-cli'];

const entryOf = ({ home }, event) =>
  JSON.parse(readFileSync(join(home, '.claude/settings.json'), 'utf8')).hooks[event][0].hooks[0];

/** The hook as Claude Code starts it. */
export function registeredHook(world, event) {
  const { command, args } = entryOf(world, event);
  return args ? [command, ...args] : ['/bin/sh', '-c', command];
}

export const isWaitedFor = (world, event) => !entryOf(world, event).async;

/** What comes before a session's first call. The pause stands for the model's first answer. */
export async function startSession(world, env) {
  for (const [event, fields] of Object.entries({ SessionStart: {}, UserPromptSubmit: { prompt: 'Tidy up.' } })) {
    const [program, ...args] = registeredHook(world, event);
    execFileSync(program, args, { env, input: bashPayload(world, '', { hook_event_name: event, ...fields }) });
  }
  await pause(1000);
}

const libc = koffi.load(null);
const pipe = libc.func('int pipe(_Out_ int *ends)');
const newActions = libc.func('int posix_spawn_file_actions_init(void *actions)');
const addDup = libc.func('int posix_spawn_file_actions_adddup2(void *actions, int from, int to)');
const addClose = libc.func('int posix_spawn_file_actions_addclose(void *actions, int fd)');
const freeActions = libc.func('int posix_spawn_file_actions_destroy(void *actions)');
const spawn = libc.func('int posix_spawn(_Out_ int *pid, str path, void *actions, void *flags, str *argv, str *env)');
const waitFor = libc.func('int waitpid(int pid, _Out_ int *status, int options)');

function expectPass([program], input, status, said) {
  if (status !== 0 || said) throw new Error(`${program} did not pass ${input.slice(0, 300)}: ${status} ${said}`);
}

/** Node forks itself first, which costs about as much as a small program's whole run. */
export function byNode(argv, env, input) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(argv[0], argv.slice(1), { env, input, encoding: 'utf8' });
  const elapsed = performance.now() - start;
  expectPass(argv, input, status, stdout + stderr);
  return elapsed;
}

/** The input and the output must each fit in a pipe. */
export function byPosixSpawn(argv, env, input) {
  const [stdin, stdout, pid, status] = [[0, 0], [0, 0], [0], [-1]];
  for (const ends of [stdin, stdout]) pipe(ends);
  writeSync(stdin[1], input);
  closeSync(stdin[1]);
  const actions = Buffer.alloc(256);
  newActions(actions);
  for (const [to, from] of [stdin[0], stdout[1], stdout[1]].entries()) addDup(actions, from, to);
  for (const fd of [stdin[0], ...stdout]) addClose(actions, fd);
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);

  const start = performance.now();
  if (spawn(pid, argv[0], actions, null, [...argv, null], [...variables, null]) === 0) waitFor(pid[0], status, 0);
  const elapsed = performance.now() - start;

  freeActions(actions);
  for (const fd of [stdin[0], stdout[1]]) closeSync(fd);
  expectPass(argv, input, status[0], readFileSync(stdout[0], 'utf8'));
  closeSync(stdout[0]);
  return elapsed;
}
