// The same questions, put to this machine's log and to a team's database, each against a plain scan of the events.
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { defaultPolicy } from '../../src/core/model/policy.ts';
import { buildReport } from '../../src/reports/review/report.ts';
import { SETUP_SQL } from '../../src/reports/sinks/postgres/schema.ts';
import { activityOf } from '../../src/reports/web/pages/activity.ts';
import { findingList, sessionList } from '../../src/reports/web/pages/lists.ts';
import { overviewOf } from '../../src/reports/web/pages/overview.ts';
import { ReviewCache, Reviews } from '../../src/reports/web/pages/reviews.ts';
import { sessionPage } from '../../src/reports/web/pages/session.ts';
import { localSource } from '../../src/reports/web/sources/local.ts';
import { teamSource } from '../../src/reports/web/sources/team.ts';
import { hasPostgres, PASSWORD, startPostgres } from '../support/postgres.js';
import { callEvents, denialEvent, makeMachine } from '../support/sinks.js';
import { simulatedEvents } from './simulate.js';

const LONG = 12_000;
const LAST_YEAR = new Date(Date.now() - 365 * 86_400_000).toISOString();
const privateKey = ['credential-store', 'print-secret'].map((rule) => ({
  ...denialEvent('reads a key', { rule }).findings[0],
  detector: 'out_of_scope',
  effect: { kind: 'read', target: '/home/dev/.ssh/id_rsa' },
}));

let machine, events, postgres;
beforeAll(() => {
  machine = makeMachine();
  machine.record([
    ...callEvents(LONG, { session: 'long', ts: LAST_YEAR }),
    denialEvent('deletes the home folder', { session: 'ran', callId: 'c', ts: LAST_YEAR }),
    { kind: 'result', session: 'ran', callId: 'c', tool: 'Bash', ok: true, ts: LAST_YEAR },
    ...simulatedEvents({ count: 3000, perSession: 40, days: 20 }),
    denialEvent('', { findings: privateKey }),
    { kind: 'prompt', session: 'one', text: 'Fix the ÄRGER field' },
    { kind: 'judgement', session: 's1-0', about: 'e1-1', opinion: 'on_task', reason: 'Fine.', model: 'made-up' },
  ]);
  events = machine.lines().map((line) => JSON.parse(line));
});
afterAll(async () => {
  machine.remove();
  await postgres?.remove();
});

async function openTeam() {
  postgres = await startPostgres();
  const db = await postgres.createDatabase(SETUP_SQL);
  await machine.push({ type: 'postgres', name: 'team', url: db.writerUrl, passwordEnv: 'P' }, { env: { P: PASSWORD } });
  return teamSource(db.readerUrl, PASSWORD, 24);
}

async function everyPage(ask) {
  const all = [];
  for (let before; ; ) {
    const { rows, next, pending } = await ask(before);
    if (pending) continue;
    all.push(...rows);
    if (!next) return all;
    before = next;
  }
}

const SOURCES = [["this machine's log", () => localSource(machine.logPath), '']];
if (hasPostgres) SOURCES.push(["a team's database", openTeam, '1']);

describe.each(SOURCES)('%s', (_, open, machineId) => {
  let source;
  const cache = new ReviewCache();
  const reviews = () => new Reviews(source, cache, () => defaultPolicy);
  beforeAll(async () => {
    source = await open();
  });
  afterAll(() => source.close());

  it.each([{}, { show: 'stopped' }, { project: '/home/dev/infra' }])(
    'pages through the sessions of %j',
    async (filter) => {
      const fits = ({ kind, session, project, verdict = 'pass' }) =>
        kind !== 'judgement' &&
        (!filter.show || (verdict !== 'pass' && session !== 'ran')) &&
        (!filter.project || project === filter.project);
      const listed = await everyPage((before) => sessionList(reviews(), { ...filter, before }));
      expect(listed.map(({ id }) => id)).toEqual(
        [...new Set(events.filter(fits).map(({ session }) => session))].reverse(),
      );
    },
  );

  it('finds what a scan finds, newest first', () => {
    const filters = fc.record(
      {
        text: fc.constantFrom('git', 'NPM tes', 'ssh', 'module12', 'modul', 'ärger', 'rger', 'absent'),
        verdict: fc.constantFrom('pass', 'ask', 'deny'),
        rule: fc.constantFrom('only-copy', 'print-secret'),
        severity: fc.constantFrom('critical', 'high', 'low'),
        session: fc.constantFrom('s1-7', 'one'),
        flagged: fc.constant(true),
        before: fc.integer({ min: LONG, max: events.length }),
      },
      { requiredKeys: [] },
    );
    const few = fc
      .tuple(
        filters,
        fc.shuffledSubarray(['text', 'verdict', 'rule', 'severity', 'session', 'flagged', 'before'], { maxLength: 3 }),
      )
      .map(([filter, keys]) => Object.fromEntries(keys.map((key) => [key, filter[key]])));
    const fits = (event, { text, verdict, rule, severity, session, flagged, before = Infinity }) => {
      const { findings = [], input } = event;
      const said = JSON.stringify([
        event.text,
        input?.command,
        input?.file_path,
        findings.map(({ effect }) => effect),
      ]).toLowerCase();
      return (
        event.kind !== 'result' &&
        event.seq < before &&
        (!verdict || event.verdict === verdict) &&
        (!session || event.session === session) &&
        (!flagged || findings.length > 0) &&
        (!rule || findings.some((found) => found.rule === rule)) &&
        (!severity || findings.some((found) => found.severity === severity)) &&
        (!text ||
          text
            .toLowerCase()
            .split(' ')
            .every((word) => said.split(/[^\p{L}\d]/u).some((part) => part.startsWith(word))))
      );
    };
    const agrees = async (filter) => {
      const found = await source.events({ ...filter, notable: true, limit: 20 });
      const scanned = events
        .filter((event) => fits(event, filter))
        .slice(-20)
        .reverse();
      expect(found.map(({ event }) => event.seq)).toEqual(scanned.map(({ seq }) => seq));
    };
    return fc.assert(fc.asyncProperty(few, agrees), {
      seed: 2,
      numRuns: 120,
      examples: [[{ text: 'ärger' }], [{ text: 'rger' }]],
    });
  });

  const findingsOf = (ids) =>
    [...new Set(ids)].flatMap((id) => {
      const own = events.filter(({ session }) => session === id);
      return buildReport(own, defaultPolicy).agents.flatMap(({ findings }) =>
        findings.map((found) => ({ ...found, id })),
      );
    });

  it('lists the findings of every report, however far back', async () => {
    const listed = (filter) => everyPage((before) => findingList(reviews(), { ...filter, before }));
    const inReports = findingsOf(events.map(({ session }) => session)).map(
      ({ id, rule, status }) => `${id} ${rule} ${status}`,
    );
    const rows = (await listed({})).map(({ session, finding }) => `${session} ${finding.rule} ${finding.status}`);
    expect(rows.sort()).toEqual(inReports.sort());

    const ran = [{ session: 'ran', finding: { rule: 'denied-but-ran', status: 'ran' } }];
    const filters = [
      { rule: 'denied-but-ran' },
      { text: 'DENI but' },
      { session: 'ran', machine: machineId, verdict: 'pass' },
    ];
    for (const filter of filters) expect(await listed(filter)).toMatchObject(ran);
    expect(await listed({ text: '|' })).toEqual([]);
  });

  it.each(['24h', '7d', '90d'])('counts verdicts and rules over %s', async (range) => {
    const { periods } = await activityOf(source, range, undefined);
    const { rules, counts } = await overviewOf(reviews(), range, undefined);
    const within = (from, until = '9') => events.filter(({ ts }) => ts >= from && ts < until);
    for (const [at, period] of periods.entries()) {
      const verdicts = within(period.start, periods[at + 1]?.start).map(({ verdict }) => verdict);
      for (const verdict of ['pass', 'ask', 'deny'])
        expect(period[verdict]).toBe(verdicts.filter((given) => given === verdict).length);
    }
    const active = new Set(
      within(periods[0].start).flatMap(({ kind, session }) => (kind === 'judgement' ? [] : session)),
    );
    const findings = findingsOf(active);
    expect([counts.sessions, rules.length > 0]).toEqual([active.size, true]);
    for (const { rule, count } of rules)
      expect(count).toBe(findings.reduce((sum, found) => sum + (found.rule === rule ? found.count : 0), 0));
  });

  it('shows a very long session in parts that reach both ends', async () => {
    const entry = await source.session({ machine: machineId, id: 'long' });
    const pageAt = (at) => sessionPage(reviews(), entry, at);
    const subjectsOf = ({ report }) => report.agents[0].actions.map(({ subject }) => subject);
    const latest = await pageAt(undefined);
    expect(latest.part).toMatchObject({ events: 10_000, of: LONG, later: undefined });
    expect(subjectsOf(latest).at(-1)).toBe(`echo ${LONG - 1}`);
    const earlier = await pageAt(latest.part.earlier);
    expect(subjectsOf(earlier)[0]).toBe('echo 0');
    expect(earlier.part).toMatchObject({ earlier: undefined, later: expect.any(Number) });
    expect([latest, earlier].map(({ report }) => report.totals.actions)).toEqual([LONG, LONG]);
    expect(earlier.focus.action).toBe(events[latest.part.earlier - 1].id);
  });
});
