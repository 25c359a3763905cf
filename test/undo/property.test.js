// Random changes by a program that Curfew cannot read, through the installed hook and a daemon that is mistreated.
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultPolicy } from '../../src/core/model/policy.ts';
import { History } from '../../src/state/checkpoints/history.ts';
import { useStore } from '../../src/state/checkpoints/store.ts';
import { catchUpWithDisk, undo } from '../../src/state/checkpoints/undo/index.ts';
import { addressOf, isAlive, stateOf, until } from '../support/daemon.js';
import { putInProject, repositoryWorld } from '../support/lived-in.js';
import { hookSession } from '../support/session.js';
import { gitStateOf, treeOf } from './agent.js';

const NAMES = ['a', 'b', 'src', 'src/c', 'src/deep', 'src/deep/d', 'ignored/e', 'new', 'new/f'];
const name = fc.constantFrom(...NAMES);
const shape = (text, ...parts) => fc.tuple(...parts).map((values) => text.replace(/%/g, () => values.shift()));

/** Each names only made-up files, by relative paths inside the throw-away project. */
const program = fc.array(
  fc.oneof(
    ...['rm -rf ./%', 'echo $RANDOM >> ./%', ': > ./%', 'mkdir -p ./%', 'chmod u+x,g-r ./%', 'sed -i 1s/^/x/ ./%'].map(
      (text) => shape(text, name),
    ),
    ...['mv -T ./% ./%', 'cp -RT ./% ./%', 'ln -sT ./% ./%'].map((text) => shape(text, name, name)),
    fc.constantFrom(
      'git add -A',
      'git commit -am x',
      'git stash -u',
      'git stash drop',
      'git switch -c b$RANDOM',
      'git reset --hard HEAD~1',
    ),
  ),
  { minLength: 1, maxLength: 4 },
);

const action = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      kind: fc.constant('call'),
      session: fc.nat(1),
      program,
      trouble: fc.constantFrom('none', 'none', 'overflow', 'kill'),
    }),
  },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('parallel'), session: fc.nat(1), program, second: program }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant('user'), file: name }) },
);

async function play(world, actions) {
  const sessions = ['one', 'two'].map((id) => hookSession(world, { id, installed: true }));
  const state = () => ({ tree: treeOf(world.project), git: gitStateOf(world) });
  const run = (commands) => spawnSync('bash', ['-c', commands.join('; ')], { cwd: world.project, env: world.env });
  const send = (session, event, id) =>
    sessions[session].send(event, { tool_name: 'Bash', tool_input: { command: `mystery ${id}` }, tool_use_id: id });
  const daemon = () =>
    until(() => (isAlive(addressOf(world)?.pid) ? addressOf(world).pid : void world.curfew(['daemon', 'start'])));
  const checkpoints = new Map();

  for (const [at, { kind, session, program, second, trouble, file }] of actions.entries()) {
    if (kind === 'user') {
      run([`[ -L ./${file} ] || echo by-user-${at} >> ./${file}`]);
      continue;
    }
    const pid = await daemon();
    checkpoints.set(`mystery ${at}`, state());
    send(session, 'PreToolUse', `${at}`);
    if (trouble === 'overflow') flood(world, pid);
    run(program);
    if (trouble === 'overflow') process.kill(pid, 'SIGCONT');
    if (trouble === 'kill') process.kill(pid, 'SIGKILL');
    if (second) {
      send(0, 'PreToolUse', `${at}b`);
      run(second);
    }
    send(session, 'PostToolUse', `${at}`);
    if (second) send(0, 'PostToolUse', `${at}b`);
  }
  return { checkpoints, state };
}

/** Fills the kernel's queue of events while the daemon cannot read it, so that the changes which follow are dropped. */
function flood(world, pid) {
  process.kill(pid, 'SIGSTOP');
  const length = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  for (let event = 0; event <= Math.min(length, 100_000); event++)
    utimesSync(join(world.project, '.git', event % 2 ? 'config' : 'description'), event, event);
}

test.skipIf(process.platform !== 'linux')(
  "every checkpoint restores exactly, and no edit of the user's is lost",
  async () => {
    const property = fc.asyncProperty(fc.array(action, { minLength: 6, maxLength: 9 }), async (actions) => {
      const world = repositoryWorld({ a: 'a\n', 'src/c': 'c\n', 'src/deep/d': 'd\n', '.gitignore': 'ignored\n' });
      try {
        putInProject(world, { b: 'b\n', 'ignored/e': 'e\n' });
        appendFileSync(join(world.project, 'a'), 'unsaved\n');
        world.curfew(['install-hook', '--agent', 'claude']);
        const { checkpoints, state } = await play(world, actions);
        const usersLines = () => JSON.stringify(state().tree).match(/by-user-\d+/g) ?? [];
        const written = usersLines();

        useStore({ stateDir: stateOf(world), env: world.env, caps: defaultPolicy.undo }, (store) => {
          const history = () => {
            catchUpWithDisk(store, [world.project]);
            return new History(store, [world.project], world.project);
          };
          for (const session of ['one', 'two']) undo(store, history().session(session), false);
          expect(usersLines()).toEqual(expect.arrayContaining(written));
          for (const step of history().all.filter(({ summary }) => checkpoints.has(summary))) {
            expect(undo(store, history().since(step, { everyone: true }), true).skipped).toEqual([]);
            expect(state(), step.summary).toEqual(checkpoints.get(step.summary));
          }
        });
      } finally {
        world.remove();
      }
    });
    await fc.assert(property, {
      seed: Number(process.env.SEED ?? 1),
      numRuns: Number(process.env.RUNS ?? 8),
      endOnFailure: true,
    });
  },
);
