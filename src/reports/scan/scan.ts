// Judges the transcripts already on disk. It records nothing and runs nothing.
import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { messageOf, UserError } from '../../base/errors.js';
import type { Decision } from '../../core/model/decision.js';
import { redact } from '../../core/secrets/redact.js';
import { FORMATS } from './formats.js';
import { PastCallJudge, RecentCache } from './replay.js';
import { type Group, Tally } from './tally.js';
import type { PastCall, TranscriptFormat } from './transcript.js';

export interface ScanOptions {
  /** Files or folders; with none, wherever each agent keeps its transcripts. */
  readonly paths: readonly string[];
  readonly env: Environment;
  /** A policy file that stands in for the user's. */
  readonly config?: string;
  /** A policy file to compare with the one in force. */
  readonly candidate?: string;
  /** ISO 8601: earlier calls are left out. */
  readonly since?: string;
  readonly examples: number;
  onProgress?(fraction: number, calls: number): void;
}

export interface ScanResult {
  readonly searched: readonly string[];
  readonly files: number;
  readonly sessions: number;
  readonly calls: number;
  /** Lines that may have held a call but are cut off or malformed. */
  readonly unreadableLines: number;
  /** Calls that the policy in force stops, by the rule that decides each. */
  readonly stopped: readonly Group[];
  /** Calls whose verdict depends on what was on disk at the time. */
  readonly undecided: readonly Group[];
  /** Calls whose verdict the candidate policy changes. */
  readonly changed?: readonly Group[];
  readonly notices: readonly string[];
}

/** A resumed session's copy of a call lies in the same project folder, so it is met soon after the original. */
const REMEMBERED_CALLS = 20_000;
const REMEMBERED_SESSIONS = 1000;

export const scan = (options: ScanOptions): Promise<ScanResult> => new Scan(options).run();

class Scan {
  private readonly replay: PastCallJudge;
  private readonly tallies: Readonly<Record<'stopped' | 'undecided' | 'changed', Tally>>;
  private readonly counts = { sessions: 0, calls: 0, unreadableLines: 0 };
  private readonly callNumbers = new RecentCache<number>(REMEMBERED_CALLS);
  private readonly startDirs = new RecentCache<string>(REMEMBERED_SESSIONS);
  private readonly problems: string[] = [];

  constructor(private readonly options: ScanOptions) {
    const tally = (): Tally => new Tally(options.examples);
    this.replay = new PastCallJudge(options.env, options.config, options.candidate);
    this.tallies = { stopped: tally(), undecided: tally(), changed: tally() };
  }

  async run(): Promise<ScanResult> {
    const { paths, env, candidate, onProgress } = this.options;
    const missing = paths.find((path) => !existsSync(path));
    if (missing !== undefined) throw new UserError(`There is no ${missing}. Name a transcript or a folder of them.`);
    const places =
      paths.length > 0
        ? paths.map((path) => ({ root: resolve(path), formats: FORMATS }))
        : FORMATS.map((format) => ({ root: format.folder(env), formats: [format] }));
    const files = places.flatMap(({ root, formats }) => this.find(root).map((file) => ({ ...file, formats })));

    const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
    let done = 0;
    const onRead = (bytes: number): void => {
      done += bytes;
      onProgress?.(Math.min(1, done / total), this.counts.calls);
    };
    for (const { path, formats } of files) await this.read(path, formats, onRead);

    const { stopped, undecided, changed } = this.tallies;
    return {
      searched: places.map(({ root }) => root),
      files: files.length,
      ...this.counts,
      stopped: stopped.groups(),
      undecided: undecided.groups(),
      changed: candidate === undefined ? undefined : changed.groups(),
      notices: [...this.problems, ...this.replay.notices],
    };
  }

  private readonly skip = (path: string, error: unknown): void => {
    this.problems.push(`Could not finish reading ${path}: ${redact(messageOf(error))}`);
  };

  /** In the order of their paths, which puts a session before its subagents. */
  private find(root: string): TranscriptFile[] {
    return existsSync(root) ? transcriptsAt(root, this.skip).sort((a, b) => (a.path < b.path ? -1 : 1)) : [];
  }

  private async read(
    path: string,
    formats: readonly TranscriptFormat[],
    onRead: (bytes: number) => void,
  ): Promise<void> {
    const readers = formats.map((format) => format.open());
    const callsIn = (line: Buffer): readonly PastCall[] => {
      try {
        return readers.flatMap((read) => read(line));
      } catch {
        this.counts.unreadableLines++;
        return [];
      }
    };
    const onLine = (line: Buffer): void => {
      for (const past of callsIn(line)) this.judge(past);
    };
    await readLines(path, onLine, onRead).catch((error) => this.skip(path, error));
  }

  private judge(past: PastCall): void {
    const { since } = this.options;
    if (since !== undefined && (past.time ?? '') < since) return;
    const number = this.counts.calls;
    if (this.callNumbers.getOrMake(past.id, () => number) !== number) return;
    this.counts.calls++;
    const startDir = this.startDirs.getOrMake(past.session, () => {
      this.counts.sessions++;
      return past.startDir;
    });
    const { inForce, candidate } = this.replay.judge(past, startDir);
    this.count({ ...past, startDir }, inForce, candidate);
  }

  private count(past: PastCall, { verdict, findings }: Decision, candidate: Decision | undefined): void {
    const { stopped, undecided, changed } = this.tallies;
    const [deciding] = findings;
    const doubt = findings.find(({ detector, severity }) => detector === 'data_loss' && severity === 'review');
    if (deciding && verdict !== 'pass') stopped.add(past, deciding, { verdict });
    else if (doubt) undecided.add(past, doubt, { verdict });

    if (!candidate || candidate.verdict === verdict) return;
    const isStricter = verdict === 'pass' || candidate.verdict === 'deny';
    const cause = isStricter ? candidate.findings[0] : deciding;
    if (cause) changed.add(past, cause, { was: verdict, verdict: candidate.verdict });
  }
}

// Finds transcripts and streams their lines, in memory that does not grow with their size.

export interface TranscriptFile {
  readonly path: string;
  readonly bytes: number;
}

/** Far more than a model can write in one turn; longer lines are pictures and the like. */
const MAX_LINE_BYTES = 16 * 1024 * 1024;
const NEWLINE = 0x0a;

/** The file itself, or the `.jsonl` files below the folder. Links within a folder are not followed, so none loops. */
function transcriptsAt(path: string, onError: (path: string, error: unknown) => void): TranscriptFile[] {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return [{ path, bytes: stats.size }];
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() || (entry.isFile() && entry.name.endsWith('.jsonl')))
      .flatMap(({ name }) => transcriptsAt(join(path, name), onError));
  } catch (error) {
    onError(path, error);
    return [];
  }
}

/** A line past the limit arrives cut short. `node:readline` would also split at a U+2028 inside a JSON string. */
async function readLines(path: string, onLine: (line: Buffer) => void, onRead: (bytes: number) => void) {
  let held: Buffer[] = [];
  let heldBytes = 0;
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const piece = chunk.subarray(start, end);
      onLine(held.length > 0 ? Buffer.concat([...held, piece]) : piece);
      held = [];
      heldBytes = 0;
      start = end + 1;
    }
    if (heldBytes < MAX_LINE_BYTES) held.push(chunk.subarray(start));
    heldBytes += chunk.length - start;
    onRead(chunk.length);
  }
  if (heldBytes > 0) onLine(Buffer.concat(held));
}
