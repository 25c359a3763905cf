// Where a run's events go: the audit log, the file named by --log, and the lines that the user sees.

import { appendFileSync, constants, openSync } from 'node:fs';
import { codeOf, messageOf, UserError } from '../../base/errors.js';
import { shownPath } from '../../core/loss/wording.js';
import type { EventDraft, NewEvent } from '../../core/model/event.js';
import { raise } from '../../core/rules/raise.js';
import { confined } from '../../core/rules/raised.js';
import { redact } from '../../core/secrets/redact.js';
import { logPathIn } from '../../state/log/files.js';
import { prepareEvent } from '../../state/log/prepare.js';
import { recordedFinding } from '../../state/log/write/describe.js';
import { LogWriter } from '../../state/log/write/writer.js';
import type { LaterChange } from './later-code.js';
import { isShown, type MessageLevel, say } from './messages.js';
import { explain, type Observation } from './observation.js';
import type { Setup } from './setup.js';

const FLUSH_MS = 250;
/** A program that retries in a loop is refused every time, and recorded this often. */
const REPEAT_MS = 10_000;
const MAX_REMEMBERED = 10_000;
const MAX_SUMMARY_LINES = 8;
const MAX_LINE_LENGTH = 600;
/** A program fails soon after the read that it needed, so the last few are the likely cause. */
const MAX_BLAMED_READS = 3;
const MAX_LISTED = 8;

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
  private readonly summary = new Map<string, MessageLevel>();
  private readonly missed = new Map<string, Observation>();
  private refusals = 0;
  private isGrantable = false;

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
    const { refused, act, target, findings, grant } = observation;
    const { policy } = this.setup;
    if (isShown('debug', policy))
      say('debug', redact(`${refused ? 'refused' : 'passed'} ${act} ${target}`, MAX_LINE_LENGTH), policy);
    this.isGrantable ||= grant !== undefined && findings !== undefined;
    if (refused && (act === 'limit' || (findings && this.refusals++ < MAX_SUMMARY_LINES)))
      this.mention(explain(observation));
  }

  noteMissed(observation: Observation): void {
    this.missed.delete(observation.target);
    if (this.missed.size < MAX_REMEMBERED) this.missed.set(observation.target, observation);
  }

  /** The reads that programs usually do without become findings, since this one did not. */
  blameMissedReads(): void {
    for (const observation of [...this.missed.values()].slice(-MAX_BLAMED_READS)) this.observe(observation);
  }

  recordLaterChanges(changes: readonly LaterChange[]): void {
    const { policy, facts } = this.setup;
    for (const { path, suspicion } of changes) {
      const event = { kind: 'confinement', act: 'write', target: path, refused: false } as const;
      if (!suspicion) {
        this.add({ ...event, reason: 'It changed during the run, and may run outside the sandbox later.' });
        continue;
      }
      const instead = 'Read the change before you work there outside curfew run.';
      const evidence = `changed ${path}, ${suspicion}`;
      const finding = raise(confined('write'), { evidence, instead, verdict: 'pass' }, policy);
      this.add({ ...event, findings: [recordedFinding(finding)] });
      this.mention(`this run ${evidence}. ${instead}`);
    }
    const plain = changes
      .filter(({ suspicion }) => !suspicion)
      .map(({ path }) => path.replace(/(?<=\/\.husky\/_)\/.*/, ''));
    const names = [...new Set(plain)].map((path) => shownPath(path, facts));
    const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
    if (names.length > 0)
      this.mention(
        `Changed during this run, and may run outside the sandbox later: ${names.slice(0, MAX_LISTED).join(', ')}${more}.`,
      );
  }

  /** Kept for the end: until then the terminal is the command's. */
  mention(text: string, level: MessageLevel = 'warn'): void {
    this.summary.set(redact(text).slice(0, MAX_LINE_LENGTH), level);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const events = this.pending;
    this.pending = [];
    const problem = this.file === undefined ? this.log.record(events) : this.recordTwice(events, this.file);
    if (problem) this.mention(problem, 'error');
  }

  close(): void {
    this.flush();
    this.log.close();
    const { session, policy } = this.setup;
    const option = `--session ${session.slice(0, 8)}`;
    if (this.refusals > MAX_SUMMARY_LINES)
      this.mention(`${this.refusals} refusals in all. See them with: curfew report ${option}`);
    if (this.isGrantable)
      this.mention(`To see the grants that this run lacked: curfew policy suggest ${option}`, 'info');
    for (const [line, level] of this.summary) say(level, line, policy);
  }

  private recordTwice(events: readonly NewEvent[], file: number): string | undefined {
    const prepared = events.map((event) => prepareEvent(event));
    try {
      appendFileSync(file, prepared.map((event) => `${JSON.stringify(event)}\n`).join(''));
    } catch (error) {
      this.mention(`The --log file is incomplete: ${messageOf(error)}`, 'error');
      this.file = undefined;
    }
    return this.log.record(prepared as NewEvent[]);
  }
}
