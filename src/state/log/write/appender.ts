// One transaction's worth of appending, and the step after it that moves the head.
import { existsSync, rmSync } from 'node:fs';
import { syncToDisk } from '../../../base/atomic-write.js';
import type { Database } from '../../../base/sqlite.js';
import type { AuditEvent } from '../../../core/model/event.js';
import { chainedLine, FORMAT, type Mark, ORIGIN } from '../chain.js';
import { decisionOf, derive, NO_SESSION, sessionRow } from '../derived.js';
import { advanceHead, createHead, isSignedBy, LogKey, readHead } from '../head.js';
import { prepareEvent } from '../prepare.js';
import { findTip, hashAt } from '../tip.js';
import { readBacklog } from './spool.js';

/** Shows that whoever added an event had the key, however many honest events follow it. */
export const eventMac = (key: LogKey, hash: string): string => key.sign('event', hash).slice(0, 32);

export class Appender {
  readonly key: LogKey;
  private readonly broken: boolean;
  private mark: Mark;
  private backlogFiles: readonly string[] = [];

  /** Create it inside a transaction. Whatever is amiss with the log's end becomes an event before it is mended. */
  constructor(
    private readonly db: Database,
    private readonly path: string,
    damage?: string,
  ) {
    const key = LogKey.read(path);
    const tip = findTip(db, key, readHead(path));
    const problem = damage ?? tip.problem;
    this.key = key ?? LogKey.random();
    this.mark = tip.mark;
    this.broken = problem !== undefined;
    if (!key && tip.mark.seq === 0) createHead(path, this.key, tip.mark);
    if (!key) this.key.save(path);
    if (problem) this.add(prepareEvent({ kind: 'break', session: NO_SESSION, problem }));
  }

  /** Whether it dealt with an earlier fault, which the next append would meet again until this one is flushed. */
  get recovered(): boolean {
    return this.broken || this.backlogFiles.length > 0;
  }

  addBacklog(session: string | undefined): void {
    const { events, files } = readBacklog(this.path, this.key, session);
    for (const event of events) this.add(event);
    this.backlogFiles = files;
  }

  add(event: AuditEvent): number {
    const known = this.db.get<{ seq: number }>('SELECT seq FROM events WHERE id = ?', event.id);
    if (known) return known.seq;
    const session = sessionRow(this.db, event.session);
    const seq = this.mark.seq + 1;
    const links = { prev: this.mark.hash, sessionPrev: session?.lastHash ?? ORIGIN };
    const { hash, line } = chainedLine({ seq, ...event, ...links });
    const { action = null, verdict = null } = decisionOf(event) ?? {};
    const columns = [
      seq,
      event.id,
      event.ts,
      event.session,
      event.kind,
      action,
      verdict,
      eventMac(this.key, hash),
      line,
    ];
    this.db.run('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)', ...columns);
    derive(this.db, { ...event, ...links, v: FORMAT, seq, hash }, session);
    this.mark = { seq, hash };
    return seq;
  }

  /** Call it after the commit. The events reach the disk first, so a power cut cannot leave the head ahead of them. */
  flush(): void {
    const wal = `${this.db.file}-wal`;
    if (existsSync(wal)) syncToDisk(wal);
    this.moveHead();
  }

  /** Like `flush`, but the thread is free for other work while the disk is busy. */
  async flushInBackground(): Promise<void> {
    const wal = await process.getBuiltinModule('node:fs/promises').open(`${this.db.file}-wal`);
    await wal.sync().finally(() => wal.close());
    this.moveHead();
  }

  private moveHead(): void {
    const { db, path, key } = this;
    const mark = this.mark;
    db.transaction(() => {
      const head = readHead(path);
      const isSound = head && isSignedBy(key, head);
      if (this.broken && (!isSound || head.seq < mark.seq)) createHead(path, key, mark);
      // A head that went wrong since the append is left for the next one to report.
      else if (isSound && head.seq < mark.seq && (hashAt(db, head.seq) ?? head.hash) === head.hash)
        advanceHead(path, key, mark);
      for (const file of this.backlogFiles) rmSync(file, { force: true });
    });
  }
}
