// The record of who made what, under <state>/authors. It is plain files, so that reading it takes no lock and a
// call that only runs a program pays one append.

import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../../base/atomic-write.js';
import { attempt } from '../../base/errors.js';
import { remembered } from '../../base/remembered.js';
import type { Author } from '../../core/model/work.js';

const MAX_CONTENTS = 50;
const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
/** A file that the agent made longer ago than this has become the user's. */
const DAYS_KEPT = { files: 90, spans: 90, calls: 1 };

/** The contents that a path has had, oldest first. */
export type History = readonly { readonly blob: string; readonly author: Author }[];

/** A time during which one of the agent's programs ran. */
export interface Span {
  readonly from: number;
  readonly to: number;
  /** Empty where the session has no project. */
  readonly project: string;
  /** Set if the user's files below `root` were noted beforehand, apart from those in the `unseen` folders. */
  readonly survey?: { readonly root: string; readonly unseen: readonly string[] };
}

/** Spans are filed by the minute, so that a busy day makes no question slower. */
function minutesOf(from: number, to: number): number[] {
  const first = Math.floor(from / MINUTE_MS);
  return Array.from({ length: Math.floor(to / MINUTE_MS) - first + 1 }, (_, offset) => first + offset);
}

export class Ledger {
  /** The format's version is in the folder's name, so that another format is never read as this one. */
  readonly folder: string;

  constructor(stateDir: string) {
    this.folder = join(stateDir, 'authors', 'v1');
  }

  history(path: string): History {
    return attempt(() => JSON.parse(readFileSync(this.fileFor('files', path), 'utf8')) as History) ?? [];
  }

  note(path: string, blob: string, author: Author): void {
    const earlier = this.history(path).filter((content) => content.blob !== blob);
    this.put(this.fileFor('files', path), [...earlier, { blob, author }].slice(-MAX_CONTENTS));
  }

  spansOver(from: number, to: number): readonly Span[] {
    return minutesOf(from, to)
      .flatMap((minute) => this.spansIn(minute))
      .filter((span) => span.from <= to && from <= span.to);
  }

  addSpan(span: Span): void {
    mkdirSync(join(this.folder, 'spans'), { recursive: true, mode: 0o700 });
    for (const minute of minutesOf(span.from, span.to)) {
      appendFileSync(join(this.folder, 'spans', `${minute}`), `\n${JSON.stringify(span)}`, { mode: 0o600 });
    }
  }

  /** Forgets what is too old. Returns false, at the cost of one `stat`, if that has been done today. */
  tidyDaily(): boolean {
    const age = (path: string): number =>
      (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0)) / DAY_MS;
    const stamp = join(this.folder, 'tidied');
    if (Math.abs(age(stamp)) < 1) return false;
    this.put(stamp, Date.now());
    for (const [kind, days] of Object.entries(DAYS_KEPT)) {
      for (const name of attempt(() => readdirSync(join(this.folder, kind))) ?? []) {
        const path = join(this.folder, kind, name);
        const daysOld = kind === 'spans' ? (Date.now() - Number(name) * MINUTE_MS) / DAY_MS : age(path);
        if (daysOld > days) rmSync(path, { force: true });
      }
    }
    return true;
  }

  fileFor(kind: 'files' | 'calls', key: string): string {
    return `${this.folder}/${kind}/${process.getBuiltinModule('node:crypto').hash('sha1', key)}`;
  }

  put(file: string, value: unknown): void {
    if (!existsSync(dirname(file))) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeAtomically(file, JSON.stringify(value), { flush: 'nothing' });
  }

  private readonly spansIn = remembered((minute: number): Span[] => {
    const file = join(this.folder, 'spans', `${minute}`);
    const text = (existsSync(file) && attempt(() => readFileSync(file, 'utf8'))) || '';
    return text.split('\n').flatMap((line) => attempt(() => JSON.parse(line) as Span) ?? []);
  });
}
