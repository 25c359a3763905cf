// What the dashboard's two benchmarks share: every view's request, and how it is judged.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { simulatedEvents } from '../test/web/simulate.js';
import { interleave, median, reportRatio } from './measure.mjs';

export const SIZES = { small: 100_000, large: 1_000_000 };

/** The exports of these modules of `src`, which Node cannot import as they are. */
export function loadSource(name, modules) {
  const outfile = join(import.meta.dirname, `../dist/.bench/${name}.cjs`);
  buildSync({
    stdin: {
      contents: modules.map((path) => `export * from '../src/${path}.ts';`).join(''),
      resolveDir: import.meta.dirname,
    },
    bundle: true,
    platform: 'node',
    external: ['pg', '@photostructure/sqlite'],
    define: { 'import.meta.url': JSON.stringify(import.meta.url) },
    outfile,
    logLevel: 'error',
  });
  return createRequire(import.meta.url)(outfile);
}

/** A machine's month of work, as one list for each session. The first machine's first prompt holds a word of its own. */
export function* sessionsOf(seed, count) {
  const session = [];
  for (const event of simulatedEvents({ count, seed })) {
    if (session.length > 0 && session[0].session !== event.session) yield session.splice(0);
    session.push(event.id === 'e1-0' ? { ...event, text: 'Find the needle' } : event);
  }
  yield session;
}

const findings = (params) => ['findings', params];

/** `machine` is that of the session `s1-3`, and is empty for the local log. */
export const viewsOf = (machine) => ({
  'chain or machines': ['status'],
  'what needs the user, 24 hours': ['overview', { range: '24h' }],
  'overview, 24 hours': ['activity', { range: '24h' }],
  'overview, 90 days': ['activity', { range: '90d' }],
  sessions: ['sessions'],
  'sessions with stopped calls': ['sessions', { show: 'stopped' }],
  "a project's sessions": ['sessions', { project: '/home/dev/infra' }],
  'one session': ['session', { machine, session: 's1-3' }],
  findings: findings(),
  'critical findings': findings({ severity: 'critical' }),
  "a rare rule's findings": findings({ rule: 'run-foreign-code' }),
  'findings, a severity that none has': findings({ severity: 'low' }),
  'findings, with a word': findings({ q: 'sudo' }),
  'latest events': ['events'],
  denials: ['events', { verdict: 'deny' }],
  'search, common word': ['events', { q: 'git' }],
  'search, rare word': ['events', { q: 'module123' }],
  'search, common and rare word': ['events', { q: 'infra module123' }],
  'search, one old match': ['events', { q: 'needle' }],
  'search, no match': ['events', { q: 'absent' }],
});

/** `small` and `large` are running servers. The time is that of the whole request, as the page makes it. */
export async function compareViews(views, { small, large }) {
  for (const [name, request] of Object.entries(views)) {
    // A session is reviewed once, when a list first needs it.
    for (const server of [small, large]) while ((await server.api(...request)).pending);
    const times = await interleave(31, { small: () => small.api(...request), large: () => large.api(...request) });
    const [before, after] = [median(times.small), median(times.large)];
    reportRatio(`${name}: ${before.toFixed(1)} ms, then ${after.toFixed(1)}`, after / before, { atMost: 3 });
  }
}
