// A session in a clone of this repository: all that Claude Code waits for around each call, against the peer's one hook.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { bashPayload } from '../test/support/daemon.js';
import { makeWorld } from '../test/support/world.js';
import { median, percentile, reportRatio } from './measure.mjs';
import { byPosixSpawn, isWaitedFor, PEER, registeredHook, startSession } from './start.mjs';

const TASKS = 25;
const world = makeWorld();
const env = { ...world.env, SHELL: '/bin/bash', CLAUDE_PROJECT_DIR: world.project };

const shell = (command, isRun = true) => [
  'Bash',
  { command },
  () => ({ stdout: isRun ? execFileSync('bash', ['-c', command], { cwd: world.project, env }).toString() : 'ok\n' }),
];

/** Each call is a tool, its input, and what does its work and gives its result. The build and the tests are not run. */
function callsFor(file, task) {
  const file_path = join(world.project, file);
  const created = join(world.project, `test/task-${task}.test.js`);
  const content = `test('task ${task}', () => {});\n`;
  const edit = { file_path, old_string: 'export', new_string: `// ${task}\nexport` };
  return [
    ['Grep', { pattern: 'export function', path: 'src' }, () => ({ filenames: [file] })],
    ['Read', { file_path }, () => ({ file: { content: readFileSync(file_path, 'utf8') } })],
    shell(`git log --oneline -5 -- ${file}`),
    shell(`sed -n '1,60p' ${file}`),
    ['Edit', edit, () => appendFileSync(file_path, `// ${task}\n`) ?? {}],
    ['Write', { file_path: created, content }, () => writeFileSync(created, content) ?? {}],
    shell('npx tsc --noEmit', false),
    shell('npx vitest run 2>&1 | tail -30', false),
    shell('git status --short'),
    shell('git diff --stat'),
    ...(task % 3 === 2 ? [shell(`git add -A && git commit -qm "Task ${task}"`)] : []),
  ];
}

try {
  world.git('clone', '-q', resolve(import.meta.dirname, '..'), '.');
  Object.assign(env, { GIT_AUTHOR_NAME: 'a', GIT_COMMITTER_NAME: 'a', EMAIL: 'a@example.com' });
  world.curfew(['install-hook', '--agent', 'claude']);
  world.curfew(['daemon', 'start']);
  await startSession(world, env);
  const send = (event, fields) => {
    const payload = bashPayload(world, '', { hook_event_name: event, ...fields });
    const elapsed = byPosixSpawn(registeredHook(world, event), env, payload);
    return isWaitedFor(world, event) ? elapsed : 0;
  };
  const files = world.git('ls-files', 'src/base').trim().split('\n').slice(0, TASKS);
  const [ours, peer, byKind] = [[], [], new Map()];

  for (const [task, file] of files.entries()) {
    send('UserPromptSubmit', { prompt: `Tidy ${file}` });
    for (const [tool_name, tool_input, act] of callsFor(file, task)) {
      const call = { tool_name, tool_input, tool_use_id: `call-${ours.length}` };
      peer.push(byPosixSpawn(PEER, env, bashPayload(world, tool_input.command ?? 'ls')));
      const before = send('PreToolUse', call);
      const result = { ...call, tool_response: act() };
      ours.push(before + send('PostToolUse', result) + send('PostToolBatch', { tool_calls: [result] }));
      const kind = tool_input.command?.split(' ', 2).join(' ') ?? tool_name;
      byKind.set(kind, [...(byKind.get(kind) ?? []), ours.at(-1)]);
    }
  }
  console.log(`  ${[...byKind].map(([kind, times]) => `${kind} ${median(times).toFixed(0)} ms`).join(', ')}`);
  const figures = (times) => [0.5, 0.99].map((rank) => percentile(times, rank).toFixed(1)).join(' and ');
  console.log(`  median and 99th percentile of ${ours.length} calls: ${figures(ours)} ms; peer ${figures(peer)} ms`);
  const sum = (times) => times.reduce((a, b) => a + b);
  console.log(`  over the whole session: ${(sum(ours) / sum(peer)).toFixed(2)}`);
  reportRatio("the hooks around a call / cc-safety-net's one, median", median(ours) / median(peer), { atMost: 0.2 });
} finally {
  world.remove();
}
