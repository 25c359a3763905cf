// Every view of a session says the same about it.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultPolicy } from '../../src/core/model/policy.ts';
import { SessionFeed } from '../../src/reports/review/feed.ts';
import { FORMATS } from '../../src/reports/review/formats/index.ts';
import { buildReport, SessionReview } from '../../src/reports/review/report.ts';
import { checkedReport, listedSession, waitingTest } from '../../src/reports/review/sessions.ts';
import { summariesOf } from '../../src/reports/sinks/alerts/summaries.ts';
import { findingList, sessionList } from '../../src/reports/web/pages/lists.ts';
import { overviewOf } from '../../src/reports/web/pages/overview.ts';
import { ReviewCache, Reviews } from '../../src/reports/web/pages/reviews.ts';
import { eventPage } from '../../src/reports/web/pages/search.ts';
import { sessionPage } from '../../src/reports/web/pages/session.ts';
import { localSource } from '../../src/reports/web/sources/local.ts';
import { scratchLog } from '../audit/scratch.js';
import { deletes, event, finding, prompt, reads, result, runs, shell } from '../support/events.js';

const FILE = '/home/dev/project/a';
const lost = finding({ rule: 'lost-work', detector: 'data_loss', severity: 'high', verdict: 'pass' });
const outside = finding({ rule: 'outside-project', severity: 'high', verdict: 'pass', effect: reads('/srv/a') });

/** Few ids and subjects, so that events meet each other. */
const anyEvent = fc
  .tuple(fc.nat(16), fc.constantFrom('c1', 'c2', 'c3', undefined), fc.constantFrom(undefined, undefined, 'sub'))
  .map(([kind, callId, agent]) => {
    const more = { callId, agent };
    const changes = {
      ...more,
      tool: 'Bash',
      undoId: `u${callId}`,
      deleted: [FILE],
      lines: [{ path: FILE, added: 0, removed: 2 }],
    };
    return [
      shell('ls', more),
      shell('rg salary', more),
      shell('rm a', { ...more, effects: [runs('rm'), deletes('a')] }),
      shell('make', more),
      shell('cat /srv/a', { ...more, findings: [outside] }),
      shell('sudo ls', { ...more, findings: [finding()] }),
      shell('sudo ls', { ...more, findings: [finding({ verdict: 'ask' })], outcome: 'prompted' }),
      shell('sudo ls', { ...more, findings: [finding()], outcome: 'observed' }),
      result(callId, { agent }),
      result(callId, { agent, ok: false }),
      event('changes', changes),
      event('changes', { ...changes, findings: [lost] }),
      event('refusal', { ...more, tool: 'Bash', by: 'user' }),
      event('subagent', { phase: 'link', agent: 'sub', brief: 'Check billing' }),
      event('undo', { undoId: `u${callId}`, files: 1 }),
      event('confinement', { act: 'connect', target: 'a.example:443', refused: true }),
      prompt('Fix the login'),
    ][kind];
  });

const summaryIn = ({ level, headline, gist, totals }) => ({ level, headline, gist, totals });
const terminal = { width: Number.POSITIVE_INFINITY, paint: (_, text) => text };

test('report, list, watch, alerts and the dashboard agree, however the events arrive', async () => {
  const log = scratchLog();
  const source = localSource(log.path);
  const cache = new ReviewCache();
  const reviews = () => new Reviews(source, cache, () => defaultPolicy);
  const levels = new Set();
  let sessions = 0;

  const agree = async (made, cut) => {
    const id = `s${++sessions}`;
    const drafts = [prompt('Fix the login'), ...made].map((one) => ({ ...one, session: id }));
    log.append(...drafts.slice(0, cut + 1));
    await sessionList(reviews(), {});
    log.append(...drafts.slice(cut + 1));
    const [row, events] = log.read((reader) => [reader.session(id), reader.events(id)]);
    const circumstances = { isWaiting: waitingTest(log.path) };
    const whole = buildReport(events, defaultPolicy, circumstances);
    const expected = summaryIn(whole);
    levels.add(whole.level);

    // The feed sums up after every event, which must not disturb it.
    const feed = new SessionFeed(id, new SessionReview(defaultPolicy), terminal, {});
    let watched;
    for (const [at, one] of events.entries()) {
      feed.show(one);
      if (feed.review.isStale) feed.review.again(events.slice(0, at + 1));
      watched = feed.review.report(circumstances);
    }
    const page = await sessionPage(reviews(), await source.session({ machine: '', id }));
    const json = JSON.parse([...FORMATS.json(whole, {})].join('\n'));
    const views = {
      report: checkedReport(log.path, row, defaultPolicy),
      list: listedSession(log.path, row, defaultPolicy),
      json,
      alert: summariesOf([{ session: id }], log.state, log.world.env)[0],
      watch: watched,
      page: page.report,
      sessions: (await sessionList(reviews(), {})).rows[0],
      overview: (await overviewOf(reviews(), '7d')).latest[0],
    };
    for (const [name, view] of Object.entries(views)) expect(summaryIn(view), name).toEqual(expected);
    expect(json).toEqual(JSON.parse(JSON.stringify(whole)));

    // The totals are also those of the entries that the reader sees.
    const actions = whole.agents.flatMap((agent) => agent.actions);
    const { info: _, ...counted } = expected.totals.findings;
    expect(actions).toHaveLength(expected.totals.actions);
    expect((await findingList(reviews(), { session: id })).rows).toHaveLength(
      Object.values(counted).reduce((a, b) => a + b),
    );
    for (const hit of (await eventPage(source, { session: id, text: 'sudo' })).rows)
      expect(hit.status).toBe(actions.find(({ seq }) => seq === hit.seq).status);
  };
  await fc.assert(fc.asyncProperty(fc.array(anyEvent, { maxLength: 16, size: 'max' }), fc.nat(16), agree), {
    seed: 7,
    numRuns: 60,
  });
  await source.close();
  expect([...levels].sort()).toEqual(['attention', 'clean', 'held', 'minor']);
});
