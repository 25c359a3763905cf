// Where a run's events go: the audit log, the file named by --log, and the lines that the user sees.
import { appendFileSync, constants, openSync, writeSync } from 'node:fs';
import { codeOf, messageOf, UserError } from '../../base/errors.js';
import { printable } from '../../base/text.js';
import type { EventDraft, NewEvent } from '../../core/model/event.js';
import { redact } from '../../core/secrets/redact.js';
import { logPathIn } from '../../state/log/files.js';
import { prepareEvent } from '../../state/log/prepare.js';
import { LogWriter } from '../../state/log/write/writer.js';
import { explain, type Observation } from './observation.js';
import type { Setup } from './setup.js';

const FLUSH_MS = 100;
/** A program that retries in a loop is refused every time, and recorded this often. */
const REPEAT_MS = 10_000;
const MAX_REMEMBERED = 10_000;
const MAX_SUMMARY_LINES = 8;
const MAX_LINE_LENGTH = 400;

/** Not through `process.stderr`, which would make the command's shared pipe non-blocking. */
export function say(text: string): void {
  try {
    writeSync(2, `curfew: ${printable(text)}\n`);
  } catch {
    // Nobody is reading.
  }
}

/** An earlier run may have left a symlink under the name, so none is followed but those in /dev. */
export function openLogFile(path: string): number {
  const { O_WRONLY, O_CREAT, O_APPEND, O_NOFOLLOW } = constants;
  try {
    return openSync(path, O_WRONLY | O_CREAT | O_APPEND | (path.startsWith('/dev/') ? 0 : O_NOFOLLOW), 0o600);
  } catch (error) {
    const cause = codeOf(error) === 'ELOOP' ? 'it is a symlink' : messageOf(error);
    throw new UserError(`Cannot write the log to ${path}: ${cause}. Give --log another file.`);
  }
}

export class Journal {
  private readonly log: LogWriter;
  private pending: NewEvent[] = [];
  private timer: NodeJS.Timeout | undefined;
  private readonly lastRefused = new Map<string, number>();
  private readonly summary = new Set<string>();
  private refusals = 0;

  constructor(
    private readonly setup: Setup,
    private file: number | undefined,
  ) {
    this.log = new LogWriter(logPathIn(setup.stateDir), { resident: true });
    // Opened now, while the sandbox is starting.
    this.log.read(() => {});
  }

  add(entry: EventDraft): void {
    const { session, agent, facts, cwd } = this.setup;
    const ts = new Date().toISOString();
    this.pending.push({ ts, session, client: agent ?? 'run', project: facts.projectRoots[0] ?? cwd, ...entry });
    this.timer ??= setTimeout(() => this.flush(), FLUSH_MS);
  }

  observe(observation: Observation, at = Date.now()): void {
    if (observation.findings) {
      const key = `${observation.act} ${observation.target}`;
      if (at - (this.lastRefused.get(key) ?? 0) < REPEAT_MS) return;
      if (this.lastRefused.size >= MAX_REMEMBERED) this.lastRefused.clear();
      this.lastRefused.set(key, at);
    }
    this.add({ kind: 'confinement', ts: new Date(at).toISOString(), ...observation });
    const { refused, act, findings } = observation;
    if (refused && (act === 'limit' || (findings && this.refusals++ < MAX_SUMMARY_LINES)))
      this.mention(explain(observation));
  }

  /** Kept for the end: until then the terminal is the command's. */
  mention(text: string): void {
    this.summary.add(redact(text).slice(0, MAX_LINE_LENGTH));
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const events = this.pending;
    this.pending = [];
    const problem = this.file === undefined ? this.log.record(events) : this.recordTwice(events, this.file);
    if (problem) this.mention(problem);
  }

  close(): void {
    this.flush();
    this.log.close();
    for (const line of this.summary) say(line);
    if (this.refusals > MAX_SUMMARY_LINES)
      say(`${this.refusals} refusals in all. See them with: curfew report --session ${this.setup.session.slice(0, 8)}`);
  }

  private recordTwice(events: readonly NewEvent[], file: number): string | undefined {
    const prepared = events.map((event) => prepareEvent(event));
    try {
      appendFileSync(file, prepared.map((event) => `${JSON.stringify(event)}\n`).join(''));
    } catch (error) {
      this.mention(`The --log file is incomplete: ${messageOf(error)}`);
      this.file = undefined;
    }
    return this.log.record(prepared as NewEvent[]);
  }
}
