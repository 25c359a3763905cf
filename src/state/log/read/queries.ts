// Questions across sessions. Each is answered from an index or a tally, whatever the size of the log.

import type { SqlValue } from '../../../base/sqlite.js';
import type { Severity, Verdict } from '../../../core/model/decision.js';
import type { StoredEvent } from '../../../core/model/event.js';
import { indexedThrough, queryFor, SEARCH_TEXT } from '../search-index.js';
import { eventsIn, type LogReader } from './reader.js';

export interface EventFilter {
  /** Every word must occur, or begin a word. */
  readonly text?: string;
  readonly session?: string;
  readonly verdict?: Verdict;
  readonly rule?: string;
  readonly severity?: Severity;
  /** Only events with a finding above `info`, unless a rule or a severity is named. */
  readonly flagged?: boolean;
  /** Leaves out what only adds to another event: results without a finding, usage, the client's own prompts. */
  readonly notable?: boolean;
  /** To page on, the last event's `seq`. */
  readonly before?: number;
  readonly limit: number;
}

/** The same in SQLite and PostgreSQL. */
export const NOTABLE = `kind NOT IN ('usage', 'permission') AND (kind <> 'result' OR line LIKE '%"findings":[{%')
  AND (kind <> 'changes' OR line LIKE '%"undoId":%' OR line LIKE '%"uncovered":%')`;

export const wordsToFind = (text = ''): string[] =>
  text
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.slice(0, 12) ?? [];

/** Searches go by words, so `|` alone can find nothing. */
export const hasNoWords = (text = ''): boolean => text.trim() !== '' && wordsToFind(text).length === 0;

/** SQLite's `lower` and `LIKE` know only the case of ASCII letters. */
const globFor = (word: string): string =>
  `*[^0-9A-Za-z\u00c0-\u1fff]${[...word].map((letter) => `[${letter}${letter.toUpperCase()}]`).join('')}*`;

/** The severities of which an event must have one; none if that is no condition. */
export function severitiesToFind({ severity, flagged, rule }: Partial<EventFilter>): readonly Severity[] {
  if (severity) return [severity];
  return flagged && rule === undefined ? ['critical', 'high', 'low', 'review'] : [];
}

type Condition = readonly [sql: string, ...values: SqlValue[]];

function conditionsOf(filter: EventFilter): Condition[] {
  const { session, verdict, rule, notable } = filter;
  const severities = severitiesToFind(filter);
  const hasFinding = (test: string) => `EXISTS (SELECT 1 FROM findings WHERE seq = events.seq AND ${test})`;
  const conditions: Condition[] = [];
  if (session !== undefined) conditions.push(['session = ?', session]);
  // The first half is what lets SQLite use the index of stopped calls.
  if (verdict) conditions.push([`${verdict === 'pass' ? '' : "verdict <> 'pass' AND "}verdict = ?`, verdict]);
  if (rule !== undefined) conditions.push([hasFinding('rule = ?'), rule]);
  if (severities.length > 0)
    conditions.push([hasFinding(`severity IN (${severities.map(() => '?').join()})`), ...severities]);
  if (notable) conditions.push([NOTABLE]);
  return conditions;
}

/** Newest first. Each way in walks one index backwards, and stops at the limit. */
export function findEvents({ db }: LogReader, filter: EventFilter): StoredEvent[] {
  const { session, rule, before = Number.MAX_SAFE_INTEGER, limit } = filter;
  const walk = (source: string, order: string, ...more: Condition[]) => {
    const all: Condition[] = [[`${order} < ?`, before], ...conditionsOf(filter), ...more];
    const sql = `SELECT events.seq, line FROM ${source} WHERE ${all.map(([sql]) => sql).join(' AND ')}
      GROUP BY ${order} ORDER BY ${order} DESC LIMIT ?`;
    return db.all<{ seq: number; line: string }>(sql, ...all.flatMap(([, ...values]) => values), limit);
  };
  const byFindings = (condition: Condition) =>
    walk('findings AS found CROSS JOIN events USING (seq)', 'found.seq', condition);

  const walks = () => {
    const words = wordsToFind(filter.text);
    if (words.length > 0) {
      const through = indexedThrough(db);
      const inText = words.map((word): Condition => [`' ' || ${SEARCH_TEXT} GLOB ?`, globFor(word)]);
      const inIndex: Condition = ['search MATCH ?', words.map((word) => queryFor(db, word)).join(' AND ')];
      return [
        walk('events', 'events.seq', ['events.seq > ?', through], ...inText),
        walk('search CROSS JOIN events ON events.seq = search.rowid', 'search.rowid', inIndex),
      ];
    }
    const severities = severitiesToFind(filter);
    if (session !== undefined || (rule === undefined && severities.length === 0)) return [walk('events', 'events.seq')];
    if (rule !== undefined) return [byFindings(['found.rule = ?', rule])];
    return severities.map((severity) => byFindings(['found.severity = ?', severity]));
  };
  const rows = new Map(walks().flatMap((rows) => rows.map((row) => [row.seq, row])));
  return eventsIn([...rows.values()].sort((a, b) => b.seq - a.seq).slice(0, limit));
}

/** `period` is the start of an ISO time in UTC: `2026-01-31`, or `2026-01-31T09`. */
export function verdictsOverTime({ db }: LogReader, since: string, per: 'day' | 'hour') {
  return db.all<{ period: string; verdict: Verdict; count: number }>(
    "SELECT substr(hour, 1, ?) AS period, verdict, sum(count) AS count FROM tallies WHERE hour >= ? AND rule = '' GROUP BY 1, 2 ORDER BY 1, 2",
    per === 'day' ? 10 : 13,
    since.slice(0, 13),
  );
}
