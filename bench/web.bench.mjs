// Every view of `curfew serve` over one machine's log, at 100,000 and at 1,000,000 events. Takes 1 GB of temporary disk.
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { makeWorld } from '../test/support/world.js';
import { startServe } from '../test/web/server.js';
import { median, percentile } from './measure.mjs';
import { compareViews, loadSource, SIZES, sessionsOf, viewsOf } from './views.mjs';

const { LogWriter } = loadSource('web', ['state/log/write/writer']);

/** The first page that is opened starts a check of the whole chain, and must be answered meanwhile. */
async function whileVerifying(server, total) {
  const [start, times] = [performance.now(), []];
  while ((await server.api('status')).machines[0].chain === 'checking') {
    const asked = performance.now();
    await server.api('sessions');
    times.push(performance.now() - asked);
    await pause(50);
  }
  const [seconds, typical, slow] = [(performance.now() - start) / 1000, median(times), percentile(times, 0.99)];
  console.log(
    `  ${total} events: verified in ${seconds.toFixed(1)} s; meanwhile the sessions took ${typical.toFixed(0)} ms, ${slow.toFixed(0)} at the 99th percentile`,
  );
}

const [worlds, servers] = [[], {}];
try {
  for (const [size, total] of Object.entries(SIZES)) {
    const world = makeWorld();
    worlds.push(world);
    const writer = new LogWriter(join(world.home, '.curfew/audit.db'), { resident: true });
    for (const session of sessionsOf(1, total)) writer.append(session);
    writer.close();
    servers[size] = await startServe(world);
  }
  await whileVerifying(servers.large, SIZES.large);
  await whileVerifying(servers.small, SIZES.small);
  await compareViews(viewsOf(''), servers);
} finally {
  await Promise.all(Object.values(servers).map((server) => server.stop()));
  for (const world of worlds) world.remove();
}
