// The record of who made what, under <state>/authors. It is plain files, so that reading it takes no lock.
// Whatever it cannot show to be the agent's is the user's.

import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../../base/atomic-write.js';
import { attempt } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import { DAY_MS, MINUTE_MS } from '../../base/units.js';
import { isDatabaseFile } from '../../core/model/regenerable.js';
import type { Author, DiskEntry } from '../../core/model/work.js';

const MAX_CONTENTS = 50;
const MAX_BURIED = 5000;
/** A file that the agent made longer ago than this has become the user's. */
const KEPT_MS = 90 * DAY_MS;

/** The contents that a path has had, oldest first. */
type History = readonly { readonly blob: string; readonly author: Author }[];

/** 0.1.0 noted when the agent's programs ran, and not what they made. */
interface Span {
  readonly from: number;
  readonly to: number;
  readonly project: string;
  /** Set if the user's files below `root` were noted beforehand, apart from those in the `unseen` folders. */
  readonly survey?: { readonly root: string; readonly unseen: readonly string[] };
}

const textOf = (file: string): string => (existsSync(file) && attempt(() => readFileSync(file, 'utf8'))) || '';

export class Ledger {
  /** The format's version is in the folder's name, so that another format is never read as this one. */
  private readonly folder: string;

  constructor(stateDir: string) {
    this.folder = join(stateDir, 'authors', 'v1');
  }

  noted(path: string, blob: string): Author | undefined {
    return this.history(path).findLast((known) => known.blob === blob)?.author;
  }

  authorOf(path: string, blob: string): Author {
    return this.noted(path, blob) ?? this.makerOfDatabase(path) ?? { by: 'user' };
  }

  /** `blob` is asked for only if the path has a history. */
  authorOfEntry(entry: DiskEntry, blob: () => string, isTracked: () => boolean): Author {
    const history = this.history(entry.path);
    const noted = history.findLast((known) => known.blob === blob())?.author;
    if (noted) return noted;
    const maker = this.makerOfDatabase(entry.path);
    if (maker && !isTracked()) return maker;
    return history.at(-1)?.author.by !== 'user' && this.isFromSpan(entry, isTracked)
      ? { by: 'agent', edits: 0 }
      : { by: 'user' };
  }

  note(path: string, blob: string, author: Author): void {
    const earlier = this.history(path).filter((content) => content.blob !== blob);
    this.write(this.fileOf(path), [...earlier, { blob, author }].slice(-MAX_CONTENTS));
  }

  /** The user's files that the agent has moved into build output or a cache, where nothing would look for them. */
  buried(): readonly string[] {
    return this.read<string[]>(join(this.folder, 'buried')) ?? [];
  }

  noteBuried(paths: readonly string[]): void {
    if (paths.length > 0)
      this.write(join(this.folder, 'buried'), [...new Set([...this.buried(), ...paths])].slice(-MAX_BURIED));
  }

  /** Forgets what is too old. */
  tidy(): void {
    for (const kind of ['files', 'spans', 'calls']) {
      for (const name of attempt(() => readdirSync(join(this.folder, kind))) ?? []) {
        const path = join(this.folder, kind, name);
        if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > KEPT_MS)
          rmSync(path, { force: true });
      }
    }
  }

  /** A server that the agent started goes on writing its database between calls. */
  private makerOfDatabase(path: string): Author | undefined {
    const history = isDatabaseFile(path) ? this.history(path.replace(/[-.](wal|shm|journal)$/, '')) : [];
    return history.at(-1)?.author.by === 'agent' ? { by: 'agent', edits: 0 } : undefined;
  }

  private isFromSpan({ path, born, modified }: DiskEntry, isTracked: () => boolean): boolean {
    const changed = Math.max(born, modified);
    const lines = textOf(join(this.folder, 'spans', `${Math.floor(changed / MINUTE_MS)}`)).split('\n');
    const spans = lines.filter(Boolean).flatMap((line) => attempt(() => JSON.parse(line) as Span) ?? []);
    return spans.some(({ from, to, project, survey }) => {
      if (changed < from || changed > to || !isWithin(path, project || '/')) return false;
      const wasSurveyed =
        survey && isWithin(path, survey.root) && !survey.unseen.some((folder) => isWithin(path, folder));
      return wasSurveyed || (born >= from && !isTracked());
    });
  }

  private history(path: string): History {
    return this.read<History>(this.fileOf(path)) ?? [];
  }

  private fileOf(path: string): string {
    return `${this.folder}/files/${hash('sha1', path)}`;
  }

  private read<Value>(file: string): Value | undefined {
    const text = textOf(file);
    return text ? attempt(() => JSON.parse(text) as Value) : undefined;
  }

  private write(file: string, value: unknown): void {
    if (!existsSync(dirname(file))) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeAtomically(file, JSON.stringify(value), { flush: 'nothing' });
  }
}
