// The peak memory of `curfew report` for one session of 24,000 events, and for one of 96,000.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { CLI, makeWorld } from '../test/support/world.js';
import { simulatedEvents } from '../test/web/simulate.js';
import { reportRatio } from './measure.mjs';
import { loadSource } from './views.mjs';

const { LogWriter } = loadSource('report', ['state/log/write/writer']);
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

const world = makeWorld();
try {
  const writer = new LogWriter(join(world.home, '.curfew/audit.db'), { resident: true });
  for (const [seed, count] of [24_000, 96_000].entries())
    writer.append([...simulatedEvents({ count, seed, perSession: count })]);
  writer.close();
  for (const args of [[], ['--verbose'], ['--format', 'json'], ['--format', 'html']]) {
    const [small, large] = ['s0', 's1'].map((session) => {
      const command = ['--import', PRINT_PEAK, CLI, 'report', '--session', session, ...args];
      const { stderr } = spawnSync(process.execPath, command, { env: world.env, stdio: ['ignore', 'ignore', 'pipe'] });
      return Number(stderr) / 1024;
    });
    const label = `${['report', ...args].join(' ')}: ${small.toFixed(0)} MB, then ${large.toFixed(0)}`;
    reportRatio(label, large / small, { atMost: 1.25 });
  }
} finally {
  world.remove();
}
