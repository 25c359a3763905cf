// Holds the processes below each enrolled agent to the policy's `resources`. It never ends or pauses an agent.
import { existsSync } from 'node:fs';
import { stampOf } from '../../../base/file-identity.js';
import { printable } from '../../../base/text.js';
import type { EventDraft } from '../../../core/model/event.js';
import { redact } from '../../../core/secrets/redact.js';
import { daemonFile } from '../../../state/installation/daemon-files.js';
import { shimPathIn } from '../../../state/installation/paths.js';
import { logPathIn } from '../../../state/log/files.js';
import { LogWriter } from '../../../state/log/write/writer.js';
import { agentCalled, agentIn } from '../../limits/agents.js';
import { argumentsOf, type ProcessSample, sampleProcess } from '../../limits/procfs.js';
import { type Breach, LimitWatch, type Peaks } from '../../limits/watch.js';
import { isWanted } from '../launch.js';
import { type Enrolment, enrolments, leaveNews, withdraw } from './enrolment.js';
import { Sentinel } from './sentinel.js';

const USAGE_EVERY_MS = 60_000;
const MAX_REASON = 300;

interface Watched {
  enrolment: Enrolment;
  readonly limits: LimitWatch;
  timer?: NodeJS.Timeout;
  recorded: { readonly at: number; readonly peaks: Peaks };
}

const termsOf = ({ started, resources, mode }: Enrolment): string => JSON.stringify([started, resources, mode]);

function isRunning({ pid, started }: Enrolment): boolean {
  const agent = sampleProcess(pid);
  return agent?.started === started && agent.state !== 'Z';
}

export class LimitWatcher {
  private readonly watched = new Map<number, Watched>();
  private readonly log: LogWriter;
  private sentinel: Sentinel | undefined;
  private stamp = '';
  private closed = false;

  constructor(private readonly stateDir: string) {
    this.log = new LogWriter(logPathIn(stateDir));
  }

  get agents(): number[] {
    return [...this.watched.keys()];
  }

  /**
   * Takes up what hooks have enrolled or withdrawn. It costs one `stat` if they have not. Two changes can share a
   * timestamp, so now and then it should be `thorough`.
   */
  refresh({ thorough = false } = {}): void {
    const stamp = stampOf(daemonFile(this.stateDir, 'watched'));
    if (this.closed || (stamp === this.stamp && !(thorough && stamp))) return;
    this.stamp = stamp;
    const wanted = isWanted(this.stateDir) ? enrolments(this.stateDir) : [];
    for (const watched of this.watched.values()) {
      const same = wanted.find(({ pid }) => pid === watched.enrolment.pid);
      if (same && termsOf(same) === termsOf(watched.enrolment)) watched.enrolment = same;
      else this.release(watched);
    }
    for (const enrolment of wanted) if (!this.watched.has(enrolment.pid)) this.watch(enrolment);
    if (this.watched.size > 0) this.sentinel ??= new Sentinel();
    else this.dismissSentinel({ handOver: false });
  }

  /** However this daemon ends, the next takes over whatever it watches, so that stopping it lifts no limit. */
  close(): void {
    this.closed = true;
    for (const watched of this.watched.values()) this.release(watched);
    this.dismissSentinel({ handOver: isWanted(this.stateDir) });
  }

  private dismissSentinel(how: { readonly handOver: boolean }): void {
    this.sentinel?.close(how);
    this.sentinel = undefined;
  }

  private watch(enrolment: Enrolment): void {
    const limits = new LimitWatch({
      root: enrolment.pid,
      resources: enrolment.resources,
      isAgent: (process) => this.isSpared(process),
      mayEnd: enrolment.mode === 'enforce' ? 'children' : 'none',
      onBreach: (breach) => this.report(watched.enrolment, breach),
    });
    const watched: Watched = { enrolment, limits, recorded: { at: Date.now(), peaks: limits.peaks } };
    this.watched.set(enrolment.pid, watched);
    watched.timer = setTimeout(() => this.check(watched));
  }

  private check(watched: Watched): void {
    if (!isRunning(watched.enrolment)) {
      this.release(watched);
      withdraw(this.stateDir, watched.enrolment.pid);
      return;
    }
    const delay = watched.limits.check();
    const pausedIn = ({ limits: { processes, pause } }: Watched) =>
      processes.map(({ pid }) => pid).filter((pid) => pause.has(pid));
    this.sentinel?.notePaused([...this.watched.values()].flatMap(pausedIn));
    if (Date.now() - watched.recorded.at > USAGE_EVERY_MS) this.recordUsage(watched);
    watched.timer = setTimeout(() => this.check(watched), delay);
  }

  /** Agents, also one that another has started, and Curfew's own hooks. */
  private isSpared({ pid, name }: ProcessSample): boolean {
    if (this.watched.has(pid) || agentCalled(name)) return true;
    const words = argumentsOf(pid);
    const isHook =
      words[2] === shimPathIn(this.stateDir) || (words[2] === this.stateDir && words[1]?.endsWith('/hook.cjs'));
    return isHook || agentIn(words.slice(0, 2)) !== undefined;
  }

  private release(watched: Watched): void {
    clearTimeout(watched.timer);
    watched.limits.pause.resume();
    this.watched.delete(watched.enrolment.pid);
    this.recordUsage(watched);
  }

  private recordUsage(watched: Watched): void {
    const { peaks } = watched.limits;
    if (peaks !== watched.recorded.peaks) this.record(watched.enrolment, { kind: 'usage', ...peaks });
    watched.recorded = { at: Date.now(), peaks };
  }

  private report(enrolment: Enrolment, { limit, reason, pid, ended }: Breach): void {
    this.record(enrolment, { kind: 'confinement', act: 'limit', target: limit, reason, pid, refused: ended });
    if (enrolment.mode === 'observe') return;
    const outcome = ended ? 'Do not run it again unchanged: make it use less.' : 'Nothing was ended.';
    const line = `Curfew: this session's processes ${printable(redact(reason, MAX_REASON))} [${limit}]. ${outcome}`;
    try {
      leaveNews(this.stateDir, enrolment.context.session, line);
    } catch (error) {
      console.error(error);
    }
  }

  /** A state folder that was removed is not made again. */
  private record({ context }: Enrolment, entry: EventDraft): void {
    if (existsSync(this.stateDir)) this.log.record([{ ...context, ...entry }]);
  }
}
