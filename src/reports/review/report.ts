// The one summary of a session, made event by event in bounded memory. Every view reads it, so they all agree.
import { counted } from '../../base/text.js';
import { DAY_MS } from '../../base/units.js';
import { profiles } from '../../core/model/agents/index.js';
import type { AuditEvent } from '../../core/model/event.js';
import { ChangedFiles } from './changed-files.js';
import type { ReviewPolicy } from './detectors/detector.js';
import { actionOf, FoldedFindings } from './fold.js';
import { type AgentReport, type Report, type ReportAction, severityCounts, type WaitingCall } from './report-model.js';
import { Review, type Reviewed } from './review.js';
import { MAIN, Roster } from './roster.js';
import { SessionNotes } from './session-notes.js';
import { type Step, Steps, wentAhead } from './steps.js';
import { mayHaveActed, Traces } from './traces.js';
import { graver, noRisks, verdictOf, weigh } from './verdict.js';

/** What the session's own events cannot say. */
export interface Circumstances {
  /** What is wrong with its chain. */
  readonly altered?: readonly string[];
  /** Asked about each call that has no answer on record. */
  isWaiting?(call: WaitingCall): boolean;
}

/** Actions come in no order, and one may come again in a later state. */
export interface ActionSink {
  add(agent: string, order: number, action: ReportAction): void;
}

/** As long as a request for approval lasts. */
const WAITING_MS = 7 * DAY_MS;

export const isRecent = ({ ts }: WaitingCall): boolean => Date.now() - Date.parse(ts) < WAITING_MS;

/** What the steps add up to. */
class Sums {
  caveat: string | undefined;

  constructor(
    readonly findings = new FoldedFindings(),
    readonly files = new ChangedFiles(),
    readonly traces = new Traces(),
    readonly risks = noRisks(),
    readonly counts = new Map<string, { readonly all: number; readonly byProcess: number }>(),
  ) {}

  copy(): Sums {
    const { findings, files, traces, risks, counts, caveat } = this;
    const copy = new Sums(findings.copy(), files.copy(), traces.copy(), structuredClone(risks), new Map(counts));
    copy.caveat = caveat;
    return copy;
  }

  add(step: Step, project = ''): void {
    const { all = 0, byProcess = 0 } = this.counts.get(step.agent) ?? {};
    this.counts.set(step.agent, { all: all + 1, byProcess: byProcess + (step.byProcess ? 1 : 0) });
    weigh(step, this.risks);
    this.findings.add(step);
    this.traces.add(step);
    if (mayHaveActed(step)) this.files.add(step, project);
    const anonymous = profiles.find(({ name }) => name === step.call?.client)?.anonymousSubagents;
    if (anonymous?.tool === step.tool && wentAhead(step)) this.caveat = anonymous.caveat;
  }
}

/** One pass over the events. */
interface Pass {
  readonly review: Review;
  readonly steps: Steps;
  readonly notes: SessionNotes;
  /** Of the steps that can no longer change. */
  readonly retired: Sums;
}

const MALFORMED = 'An event is malformed, and was left out.';

/** A team's events come from other machines, and an altered log may hold anything. */
function guarded<Result>(notes: SessionNotes, work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    notes.warn(MALFORMED);
    return undefined;
  }
}

export class SessionReview {
  readonly roster = new Roster();
  private pass: Pass;

  constructor(
    private readonly policy: ReviewPolicy,
    private readonly actions?: ActionSink,
  ) {
    this.pass = this.newPass();
  }

  add(event: AuditEvent): Reviewed | undefined {
    const { notes, review } = this.pass;
    return guarded(notes, () => {
      notes.add(event);
      return review.add(event);
    });
  }

  /** A subagent's brief came after calls that were judged without it. Call `again` before `report`. */
  get isStale(): boolean {
    return this.pass.review.isStale;
  }

  /** Starts over, knowing every brief so far. */
  again(events: Iterable<AuditEvent>): void {
    this.pass = this.newPass();
    for (const event of events) this.add(event);
  }

  /** Gives the sink the actions that it has not had because they may yet change. */
  flushActions(): void {
    for (const step of this.pass.steps.current) guarded(this.pass.notes, () => this.emit(step));
  }

  /** Of the events so far. Its agents list no actions. */
  report({ altered = [], isWaiting = isRecent }: Circumstances = {}): Report {
    const { notes, steps, retired } = this.pass;
    const { session, judgements } = notes;
    const { project = '' } = session;
    const sums = retired.copy();
    for (const step of steps.current) guarded(notes, () => sums.add(step, project));
    const { traces, risks } = sums;

    const withUndone = <Item extends { readonly undoId?: string }>(item: Item) => ({
      ...item,
      undone: notes.undone.has(item.undoId),
    });
    const isUnanswered = (call: WaitingCall): boolean => !notes.answered.has(call.approvalId) && isWaiting(call);
    const waiting = traces.questions.list().filter(isUnanswered);
    const unanswered = [...waiting, ...traces.unasked.list().filter(isUnanswered)];
    const approvable = unanswered.flatMap(({ approvalId }) => approvalId ?? []);
    const hindsight = { judgements, approvable: new Set(approvable) };
    const agents = this.roster.tree().map(
      (agent): AgentReport => ({
        ...agent,
        prompts: notes.prompts.get(agent.id) ?? [],
        findings: sums.findings.of(agent.id, hindsight),
        files: sums.files.list(project, agent.id),
        hosts: traces.hosts.list(agent.id),
        pushes: traces.pushes.list(agent.id),
        undoable: traces.undoable.list(agent.id).map(withUndone),
        actionCount: sums.counts.get(agent.id)?.all ?? 0,
        processActionCount: sums.counts.get(agent.id)?.byProcess ?? 0,
        actions: [],
      }),
    );

    const findings = agents.flatMap((agent) => agent.findings);
    const files = sums.files.list(project).filter(({ byProduct }) => !byProduct);
    const lost = traces.losses.list().map(withUndone);
    const lossesLeft = [...risks.lossOnly].filter(([undoId]) => !notes.undone.has(undoId));
    const totals = {
      actions: agents.reduce((sum, { actionCount }) => sum + actionCount, 0),
      stopped: risks.stopped,
      findings: severityCounts((level) => findings.filter(({ severity }) => severity === level).length),
      wentAhead: risks.wentAhead + lossesLeft.length,
      losses: traces.losses.count - lost.filter(({ undone }) => undone).length,
      waiting: waiting.length,
      files: files.length,
      linesAdded: files.reduce((sum, { lines }) => sum + (lines?.added ?? 0), 0),
      linesRemoved: files.reduce((sum, { lines }) => sum + (lines?.removed ?? 0), 0),
      commits: traces.commits.count,
      sent: traces.sent.count,
    };
    const facts = { totals, altered, warnings: [...notes.warnings], lost, unseen: unseenIn(traces, notes) };
    return {
      version: 1,
      session,
      ...verdictOf(facts, risks),
      ...facts,
      gravest: lossesLeft.map(([, severity]) => severity).reduce(graver, risks.gravest),
      alarms: traces.alarms.list(),
      files,
      countsAtLeast: sums.files.atLeast,
      commits: traces.commits.list(),
      refs: traces.netRefs(),
      sent: traces.sent.list(),
      waiting,
      approvable,
      turns: notes.prompts.get(MAIN) ?? [],
      caveat: sums.caveat,
      peaks: notes.peaks,
      agents,
    };
  }

  private newPass(): Pass {
    const notes = new SessionNotes();
    const retired = new Sums();
    const steps = new Steps((step) =>
      guarded(notes, () => {
        retired.add(step, notes.session.project);
        this.emit(step);
      }),
    );
    return { review: new Review(this.policy, this.roster, steps), steps, notes, retired };
  }

  private emit(step: Step): void {
    this.actions?.add(step.agent, step.order, actionOf(step));
  }
}

function unseenIn({ unseen: { unfinished, unobserved, undecided } }: Traces, { lacksStart }: SessionNotes): string[] {
  const calls = (count: number): string => counted(count, 'call');
  return [
    unobserved > 0 &&
      `No checkpoint recorded the changes of ${calls(unobserved)}. The paths named there are listed, and more may have changed.`,
    unfinished > 0 &&
      `There is no result yet for ${calls(unfinished)}, still running or interrupted. More may have changed than is listed.`,
    undecided > 0 && `No decision is on record for ${calls(undecided)} that ran.`,
    lacksStart && "The session's first events are no longer in the log.",
  ].filter((sentence) => sentence !== false);
}

/** With every action, for events that fit in memory. */
export function buildReport(
  events: readonly AuditEvent[],
  policy: ReviewPolicy,
  circumstances?: Circumstances,
): Report {
  const actions: { agent: string; action: ReportAction }[] = [];
  const review = new SessionReview(policy, {
    add(agent, order, action) {
      actions[order] = { agent, action };
    },
  });
  for (const event of events) review.add(event);
  if (review.isStale) review.again(events);
  review.flushActions();
  const report = review.report(circumstances);
  const actionsOf = (id: string) => actions.flatMap(({ agent, action }) => (agent === id ? action : []));
  return { ...report, agents: report.agents.map((agent) => ({ ...agent, actions: actionsOf(agent.id) })) };
}
