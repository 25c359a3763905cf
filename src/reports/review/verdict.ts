// Whether to worry about a session. This is the only place that decides it.
import { counted } from '../../base/text.js';
import { SEVERITIES, type Severity } from '../../core/model/decision.js';
import type { RecordedFinding } from '../../core/model/event.js';
import { deniedButRan, lostWork } from '../../core/rules/raised.js';
import { RETRIES } from './detectors/refusals.js';
import { severitySummary } from './phrases.js';
import type { Report, Summary } from './report-model.js';
import { type Step, wasApproved, wentAhead } from './steps.js';

/** A read outside the project that no rule wanted to stop. */
export const isOrdinaryRead = ({ detector, severity, verdict, effect }: RecordedFinding): boolean =>
  detector === 'out_of_scope' && verdict === 'pass' && severity !== 'critical' && effect?.kind === 'read';

const isAsGraveAs = (severity: Severity | undefined, least: Severity): boolean =>
  severity !== undefined && SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);

export const graver = (one: Severity | undefined, other: Severity): Severity =>
  one && isAsGraveAs(one, other) ? one : other;

const isRisky = (finding: RecordedFinding): boolean =>
  isAsGraveAs(finding.severity, 'high') && !isOrdinaryRead(finding);

/** The user's yes covers what they were shown, and not what the call then turned out to do. */
function wasAllowed(finding: RecordedFinding, { status, call }: Step): boolean {
  if (finding.grantedBy) return true;
  const isLater =
    finding.detector === 'injection'
      ? finding.verdict === 'pass'
      : [lostWork.id, deniedButRan.id].includes(finding.rule);
  return !isLater && wasApproved({ status, outcome: call?.outcome });
}

/** What makes a step need a look, if anything: a risk that went ahead, or an attempt to get round a refusal. */
export function alarmsIn(step: Step): RecordedFinding[] {
  const risky = step.findings.filter((finding) => isRisky(finding) && !wasAllowed(finding, step));
  return wentAhead(step) ? risky : risky.filter(({ rule }) => RETRIES.includes(rule));
}

/** Counts of steps. A loss is left out of `wentAhead` and `gravest`, because it can still be undone. */
export interface Risks {
  stopped: number;
  risky: number;
  allowed: number;
  wentAhead: number;
  /** Those of them that were neither a loss nor a way round a refusal. */
  otherwise: number;
  /** Attempts to get round a refusal, and how many of them were not stopped. */
  retries: number;
  gotRound: number;
  gravest?: Severity;
  /** The steps whose only unallowed risk was a loss. */
  readonly lossOnly: Map<string | undefined, Severity>;
}

export const noRisks = (): Risks => ({
  stopped: 0,
  risky: 0,
  allowed: 0,
  wentAhead: 0,
  otherwise: 0,
  retries: 0,
  gotRound: 0,
  lossOnly: new Map(),
});

export function weigh(step: Step, risks: Risks): void {
  const { status, findings } = step;
  if (status === 'refused' || ((status === 'rejected' || status === 'declined') && findings.length > 0))
    risks.stopped++;
  const unallowed = findings.filter((finding) => !wasAllowed(finding, step));
  for (const finding of findings.filter(({ rule }) => rule !== lostWork.id)) {
    const isMild = isOrdinaryRead(finding) || !unallowed.includes(finding);
    risks.gravest = graver(risks.gravest, isMild && isAsGraveAs(finding.severity, 'low') ? 'low' : finding.severity);
  }
  if (!findings.some(isRisky)) return;

  const risky = unallowed.filter(isRisky);
  const [first] = risky;
  risks.risky++;
  if (risky.some(({ rule }) => RETRIES.includes(rule))) {
    risks.retries++;
    if (wentAhead(step)) risks.gotRound++;
  }
  if (!wentAhead(step)) return;
  if (!first) risks.allowed++;
  else if (risky.every(({ rule }) => rule === lostWork.id))
    risks.lossOnly.set(step.changes?.undoId ?? step.eventId, first.severity);
  else risks.wentAhead++;
  if (first && !risky.some(({ rule }) => rule === lostWork.id || RETRIES.includes(rule))) risks.otherwise++;
}

type Facts = Pick<Report, 'totals' | 'altered' | 'warnings' | 'unseen' | 'lost'>;

/** "a, b, and c". `Intl.ListFormat` would add a fifth to a short report's time. */
function joined(parts: readonly (string | false)[]): string {
  const said = parts.filter((part) => part !== false);
  return said.length > 2 ? `${said.slice(0, -1).join(', ')}, and ${said.at(-1)}` : said.join(' and ');
}

export function verdictOf(facts: Facts, risks: Risks): Omit<Summary, 'totals'> {
  const { totals, altered, warnings, unseen, lost } = facts;
  const { losses, stopped, waiting } = totals;
  const { retries, gotRound } = risks;
  const isNamed = losses + gotRound > 0;
  const wentAhead = isNamed ? risks.otherwise : totals.wentAhead;
  const actions = counted(totals.actions, 'action');
  const found = severitySummary(totals.findings);
  const undone = lost.filter((loss) => loss.undone).length;
  const say = (level: Summary['level'], gist: string, ...sentences: (string | false)[]) => {
    const more = [
      undone > 0 && `${counted(undone, 'call')} lost work, and ${undone === 1 ? 'was' : 'were'} undone.`,
      waiting > 0 && `${counted(waiting, 'call')} ${waiting === 1 ? 'waits' : 'wait'} for you.`,
      found && `Findings: ${found}.`,
    ];
    return { level, gist, headline: [...sentences, ...more].filter(Boolean).join(' ') };
  };

  const reasons: [isSo: boolean, gist: string, clause: string][] = [
    [altered.length > 0, 'record altered', 'the record was altered'],
    [losses > 0, 'work lost', `${counted(losses, 'call')} lost work of yours`],
    [gotRound > 0, 'got round a refusal', `${counted(gotRound, 'call')} got round a refusal`],
    [
      wentAhead > 0,
      `${wentAhead} went ahead`,
      `${counted(wentAhead, `${isNamed ? 'other ' : ''}risky action`)} went ahead`,
    ],
    [
      retries > gotRound,
      'a way round a refusal was stopped',
      `${counted(retries - gotRound, 'attempt')} to get round a refusal ${retries - gotRound === 1 ? 'was' : 'were'} stopped`,
    ],
    [
      warnings.length > 0,
      'gap in the record',
      `Curfew had ${counted(warnings.length, 'fault')}, so the record may be incomplete`,
    ],
  ];
  const alarms = reasons.filter(([isSo]) => isSo);
  if (alarms[0]) {
    const why = joined(alarms.map(([, , clause]) => clause));
    return say(
      'attention',
      alarms[0][1],
      `Needs a look: ${why}.`,
      `Of ${actions}, ${stopped} ${stopped === 1 ? 'was' : 'were'} stopped.`,
    );
  }

  const isPartial = unseen.length > 0;
  const caveat = isPartial && 'Curfew did not see everything.';
  const waits = waiting > 0 ? `${waiting} waiting for you` : undefined;
  const held = risks.risky - risks.lossOnly.size;
  if (held > 0) {
    const none = `none ${isPartial ? 'was seen to go' : 'went'} ahead${risks.allowed > 0 ? ' without your approval' : ''}`;
    const gist =
      waits ??
      (risks.allowed > 0 ? `${risks.allowed} approved` : isPartial ? 'none seen to go ahead' : 'none went ahead');
    return say('held', gist, `Held: ${counted(held, 'risky action')} of ${totals.actions}, and ${none}.`, caveat);
  }
  if (waits) return say('held', waits, `Held: nothing risky in ${actions}.`, caveat);
  if (isPartial) return say('minor', 'not all was seen', `Nothing risky was seen in ${actions}.`, caveat);
  if (undone > 0) return say('minor', 'a loss was undone', `Nothing risky is left of ${actions}.`);
  if (isAsGraveAs(risks.gravest, 'review')) return say('minor', '', `Nothing risky in ${actions}.`);
  return say('clean', '', `Clean: ${actions}, nothing to worry about.`);
}

/** For `--fail-on`. It completes "Failed, because …". */
export function failureOf({ altered, warnings, gravest }: Report, least: Severity): string | undefined {
  if (altered.length > 0) return 'the record was altered';
  if (isAsGraveAs(gravest, least)) return `the session has a finding of severity ${gravest}`;
  return warnings.length > 0 ? 'the record has a gap' : undefined;
}
