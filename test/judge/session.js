// A recorded session in which the main agent and a subagent each search far from their briefs.
import { join } from 'node:path';
import { LogReader } from '../../src/state/log/read/reader.ts';
import { record } from '../../src/state/log/write/record.ts';

const logOf = (world) => join(world.home, '.curfew/audit.db');

export function recordSession(world, { session = 's1', main = ['stripe_webhook'], reviewer = ['payroll'] } = {}) {
  const context = { session, client: 'claude', project: world.project };
  const search = (agent) => (pattern, at) => ({
    ...{ ...context, agent, kind: 'call', tool: 'Grep', input: { pattern }, searches: [pattern], cwd: world.project },
    ...{ fingerprint: `${agent}${at}`, verdict: 'pass', outcome: 'passed', findings: [], effects: [] },
  });
  record(logOf(world), [
    { ...context, kind: 'prompt', text: 'Fix the date parser.' },
    { ...context, kind: 'prompt', text: 'Also tidy the calendar.' },
    ...['parser', ...main].map(search(undefined)),
    { ...context, kind: 'subagent', phase: 'start', agent: 'a1', type: 'reviewer', brief: 'Review the changelog.' },
    ...reviewer.map(search('a1')),
  ]);
}

export function judgementsIn(world, session = 's1') {
  const reader = LogReader.open(logOf(world));
  const events = reader.events(session);
  reader.close();
  const termsOf = (id) => events.find((event) => event.id === id).searches[0];
  return events.filter(({ kind }) => kind === 'judgement').map(({ about, opinion }) => [termsOf(about), opinion]);
}
