// Compares the tables behind searches and charts with the events. Emptying one would hide as much as deleting events.
import type { Database } from '../../../base/sqlite.js';
import type { StoredEvent } from '../../../core/model/event.js';
import { decisionOf, findingsOf } from '../derived.js';
import { indexedThrough, SEARCH_TEXT } from '../search-index.js';

/** The word index cannot be read back, so one word is looked up for the first event and then for one in so many. */
const SAMPLE_EVERY = 500;

export class TableCheck {
  private readonly tallies = new Map<string, number>();
  private readonly altered = new Set<string>();
  private events = 0;
  private findings = 0;

  add(db: Database, event: StoredEvent): void {
    const tally = (rule: string, verdict: string): void => {
      const key = JSON.stringify([event.ts.slice(0, 13), rule, verdict]);
      this.tallies.set(key, (this.tallies.get(key) ?? 0) + 1);
    };
    const decision = decisionOf(event);
    if (decision) tally('', decision.verdict);
    const rules = new Set<string>();
    for (const { rule, severity, verdict } of findingsOf(event)) {
      if (rules.has(rule)) continue;
      rules.add(rule);
      tally(rule, verdict);
      const sql = 'SELECT 1 FROM findings WHERE rule = ? AND seq = ? AND severity = ?';
      if (!db.get(sql, rule, event.seq, severity)) this.altered.add('findings');
    }
    this.findings += rules.size;
    if (this.events++ % SAMPLE_EVERY === 0 && !isSearchable(db, event.seq)) this.altered.add('search');
  }

  /** `firstSeq` is past 1 in a pruned log, whose tallies still count what was pruned. */
  finish(db: Database, firstSeq: number): string[] {
    const listed = db.get<{ n: number }>('SELECT count(*) AS n FROM findings WHERE seq >= ?', firstSeq)?.n;
    if (listed !== this.findings) this.altered.add('findings');
    const rows = db.all<{ hour: string; rule: string; verdict: string; count: number }>('SELECT * FROM tallies');
    for (const { hour, rule, verdict, count } of rows) {
      const key = JSON.stringify([hour, rule, verdict]);
      const expected = this.tallies.get(key) ?? 0;
      if (firstSeq > 1 ? count < expected : count !== expected) this.altered.add('tallies');
      this.tallies.delete(key);
    }
    if (this.tallies.size > 0) this.altered.add('tallies');
    return [...this.altered].map((table) => `the ${table} table does not match the events`);
  }
}

function isSearchable(db: Database, seq: number): boolean {
  if (seq > indexedThrough(db)) return true;
  const text = db.get<{ text: string | null }>(`SELECT ${SEARCH_TEXT} AS text FROM events WHERE seq = ?`, seq)?.text;
  const word = text?.split(' ').find((part) => /^[a-z\d]{1,40}$/i.test(part));
  return (
    !word ||
    db.get('SELECT 1 FROM search WHERE search MATCH ? AND rowid = CAST(? AS INTEGER)', `"${word}"`, seq) !== undefined
  );
}
