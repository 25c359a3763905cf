// Every view of `curfew serve --db` over 50 simulated machines, at 100,000 and at 1,000,000 events.
import { hasPostgres, PASSWORD, startPostgres } from '../test/support/postgres.js';
import { makeWorld } from '../test/support/world.js';
import { startServe } from '../test/web/server.js';
import { compareViews, loadSource, SIZES, sessionsOf, viewsOf } from './views.mjs';

const MACHINES = 50;
const { chainedLine, ORIGIN, rowOf, SETUP_SQL } = loadSource('team', [
  'state/log/chain',
  'reports/sinks/postgres/rows',
  'reports/sinks/postgres/schema',
]);

/** The batches that one machine would push, a session each. */
function* batchesOf(machine, count) {
  let [seq, prev] = [0, ORIGIN];
  for (const session of sessionsOf(machine, count)) {
    const rows = session.map((event, step) => {
      const { hash, line } = chainedLine({ seq: ++seq, ...event, prev, sessionPrev: step === 0 ? ORIGIN : prev });
      prev = hash;
      return rowOf({ seq, hash, session: event.session, line });
    });
    yield JSON.stringify(rows);
  }
}

/** The machines take turns. Each batch is made while the server stores the one before. */
async function fill(db, total) {
  const machines = Array.from({ length: MACHINES }, (_, index) => batchesOf(index + 1, total / MACHINES));
  const client = await db.connect();
  let storing;
  for (let turn = 0; ; turn++) {
    const { value: batch } = machines[turn % MACHINES].next();
    await storing;
    if (!batch) break;
    storing = client.query('SELECT curfew.append($1, $1, $1, $1, $2)', [`dev@machine-${turn % MACHINES}`, batch]);
  }
  await client.query('VACUUM ANALYZE');
  await client.end();
}

const ofMachine = (name, params) => [name, { machine: '7', ...params }];
const VIEWS = {
  ...viewsOf('1'),
  "a machine's overview": ofMachine('activity', { range: '90d' }),
  "a machine's sessions": ofMachine('sessions'),
  "a machine's findings": ofMachine('events', { flagged: '1' }),
  "a machine's denials": ofMachine('events', { verdict: 'deny' }),
  "a machine's findings of one rule": ofMachine('events', { rule: 'only-copy' }),
  'search on a machine': ofMachine('events', { q: 'git' }),
};

if (hasPostgres) {
  const [postgres, world, servers] = [await startPostgres(), makeWorld(), {}];
  try {
    for (const [size, total] of Object.entries(SIZES)) {
      const db = await postgres.createDatabase(SETUP_SQL);
      await fill(db, total);
      servers[size] = await startServe(world, ['--db', db.readerUrl], { CURFEW_POSTGRES_PASSWORD: PASSWORD });
    }
    await compareViews(VIEWS, servers);
  } finally {
    await Promise.all(Object.values(servers).map((server) => server.stop()));
    await postgres.remove();
    world.remove();
  }
}
