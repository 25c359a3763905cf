// What the benchmarks of many sessions at once share. They read /proc, so they run only on Linux.
import { makeWorld } from '../test/support/world.js';

export const sessions = Array.from({ length: 16 }, (_, number) => `session-${number}`);

/** Throws unless the chain verifies and the log holds each of so many hook runs exactly once. */
export function checkLog(world, expected) {
  const events = world
    .curfew(['export'])
    .stdout.trim()
    .split('\n')
    .map(JSON.parse)
    .filter(({ kind }) => kind !== 'seal');
  const distinct = new Set(events.map(({ kind, session, callId }) => `${kind} ${session} ${callId}`));
  // The hook after a program also logs what that changed.
  const runs = events.filter(({ kind }) => kind !== 'changes').length;
  if (runs !== expected || distinct.size !== events.length || world.curfew(['verify']).status !== 0)
    throw new Error(
      `${events.length} events, ${distinct.size} distinct, of ${runs} runs where ${expected} were expected; ${world.curfew(['verify']).stdout}`,
    );
  console.log(`  ${expected} hook runs, each logged once; the chain is intact`);
}

export async function withDaemon(measure) {
  if (process.platform !== 'linux') return;
  const world = makeWorld({ 'project/src/app.js': 'export {};\n' });
  try {
    world.curfew(['install-hook', '--agent', 'claude']);
    world.curfew(['daemon', 'start']);
    await measure(world);
  } finally {
    world.remove();
  }
}
