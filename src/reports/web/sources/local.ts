// This machine's log. It is opened read-only for each question, so it may appear or be replaced while serving.
import { setImmediate as giveWay } from 'node:timers/promises';
import { messageOf } from '../../../base/errors.js';
import { type SessionRow, sessionRow } from '../../../state/log/derived.js';
import { findEvents, verdictsOverTime } from '../../../state/log/read/queries.js';
import type { LogReader } from '../../../state/log/read/reader.js';
import { Inspection } from '../../../state/log/verify/inspection.js';
import { alterationsOf, readingLog, waitingTest } from '../../review/sessions.js';
import type { Machine } from '../api.js';
import type { Source } from './source.js';

const entryOf = ({ lastSeq, lastHash: _, ...row }: SessionRow) => ({ ...row, machine: '', cursor: lastSeq });

export function localSource(path: string): Source {
  const watch = new ChainWatch(path);
  const ask = async <Row>(question: (reader: LogReader) => Row[]): Promise<Row[]> =>
    readingLog(path, (reader) => (reader ? question(reader) : []));

  return {
    async status() {
      const chain = watch.current();
      // A log that cannot be read is what the chain's status is there to report.
      const [last] = await ask(({ db }) =>
        db.all<{ seq: number; ts: string }>('SELECT seq, ts FROM events ORDER BY seq DESC LIMIT 1'),
      ).catch(() => []);
      const machine = { id: '', name: 'This machine', lastSeq: last?.seq ?? 0, lastSeen: last?.ts, silent: false };
      return { team: false, machines: [{ ...machine, ...chain }] };
    },

    sessions: ({ before = Number.MAX_SAFE_INTEGER, limit, since = '', project = null }) =>
      ask(({ db }) => {
        const sql = `SELECT * FROM sessions WHERE lastSeq < ?1 AND updated >= ?2 AND (?3 IS NULL OR project = ?3)
          ORDER BY lastSeq DESC LIMIT ?4`;
        return db.all<SessionRow>(sql, before, since, project, limit).map(entryOf);
      }),

    session: async ({ id }) =>
      readingLog(path, (reader) => {
        const row = reader && sessionRow(reader.db, id);
        return row && entryOf(row);
      }),

    sessionEvents: ({ id }, side, seq, limit) => ask((reader) => reader[side](seq, limit, id)),

    events: (filter) =>
      ask((reader) =>
        findEvents(reader, filter).map((event) => ({
          machine: '',
          cursor: event.seq,
          event,
          project: reader.projectOf(event.session),
        })),
      ),

    verdicts: ({ since, per }) => ask((reader) => verdictsOverTime(reader, since, per)),
    alterations: async ({ id }, problems) => (problems.length > 0 ? alterationsOf(path, id) : []),
    waitingTest: () => waitingTest(path),
    close: async () => watch.stop(),
  };
}

// Verifies the local log as `curfew verify` does, a page at a time, so that the dashboard answers meanwhile.

const MIN_REST_MS = 2000;
/** The rest between passes, as a multiple of a pass: a large log must not keep a core busy. */
const REST_FACTOR = 20;

type ChainState = Pick<Machine, 'chain' | 'checked' | 'problems' | 'notes'>;

class ChainWatch {
  private state: ChainState = { chain: 'checking', problems: [], notes: [] };
  private dueAt = 0;
  private stopped = false;

  constructor(private readonly path: string) {}

  /** The last pass's result. Asking is what starts the next, so nothing runs while no page is open. */
  current(): ChainState {
    if (performance.now() >= this.dueAt) void this.pass();
    return this.state;
  }

  stop(): void {
    this.stopped = true;
  }

  private async pass(): Promise<void> {
    const start = performance.now();
    this.dueAt = Number.POSITIVE_INFINITY;
    const inspection = new Inspection(this.path);
    const { problems, chain } = inspection;
    try {
      for (const _ of inspection.pages()) {
        await giveWay();
        if (this.stopped) return;
      }
    } catch (error) {
      problems.push(messageOf(error));
    }
    const checked = new Date().toISOString();
    this.state = { chain: problems.length > 0 ? 'broken' : 'intact', checked, problems, notes: chain.notes };
    const end = performance.now();
    this.dueAt = end + Math.max(MIN_REST_MS, (end - start) * REST_FACTOR);
  }
}
