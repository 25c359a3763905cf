// What a scan keeps: counts, and the latest few calls behind each. Everything kept is redacted.

import { shellTextOf } from '../../core/match/origin.js';
import type { Call } from '../../core/model/call.js';
import type { Finding, Verdict } from '../../core/model/decision.js';
import { redact, secretsIn } from '../../core/secrets/redact.js';
import { recordedFinding } from '../../state/log/write/describe.js';
import type { PastCall } from './transcript.js';

export interface Example {
  readonly time?: string;
  readonly session: string;
  readonly subagent?: string;
  readonly project: string;
  /** The command that has the effect, or the tool's name and its path or address. */
  readonly call: string;
  readonly evidence: string;
}

export interface Group {
  readonly rule: string;
  readonly verdict: Verdict;
  /** When two policies are compared, the verdict under the one in force. */
  readonly was?: Verdict;
  calls: number;
  /** Latest first. */
  readonly examples: Example[];
}

const MAX_TEXT = 300;
const ORDER: readonly Verdict[] = ['deny', 'ask', 'pass'];

export class Tally {
  private readonly byRule = new Map<string, Group>();

  constructor(private readonly maxExamples: number) {}

  add(past: PastCall, finding: Finding, verdicts: Pick<Group, 'verdict' | 'was'>): void {
    const key = `${finding.rule} ${verdicts.verdict} ${verdicts.was}`;
    const group = this.byRule.get(key) ?? { rule: finding.rule, ...verdicts, calls: 0, examples: [] };
    this.byRule.set(key, group);
    group.calls++;

    const { examples } = group;
    const place = examples.findLastIndex(({ time = '' }) => time >= (past.time ?? '')) + 1;
    if (place >= this.maxExamples) return;
    examples.splice(place, 0, exampleOf(past, finding));
    examples.splice(this.maxExamples);
  }

  /** Strictest first, then the most frequent. */
  groups(): Group[] {
    const rank = ({ verdict }: Group): number => ORDER.indexOf(verdict);
    return [...this.byRule.values()].sort((a, b) => rank(a) - rank(b) || b.calls - a.calls);
  }
}

function exampleOf({ time, session, subagent, startDir, call }: PastCall, finding: Finding): Example {
  // The new value of a managed secret need not look like one, so redaction cannot be relied on to find it.
  const setsSecret = finding.effect?.kind === 'destroy' && finding.effect.category === 'secret';
  const command = setsSecret ? undefined : subjectOf(call, finding);
  const secrets = secretsIn(call.input);
  return {
    time,
    session: redact(session, MAX_TEXT),
    subagent: subagent && redact(subagent, MAX_TEXT),
    project: redact(startDir, MAX_TEXT),
    call: redact(command ?? call.tool, MAX_TEXT, secrets),
    evidence: redact(finding.evidence, MAX_TEXT, secrets),
  };
}

function subjectOf(call: Call, finding: Finding): string | undefined {
  const [action] = call.actions;
  if (action && 'path' in action) return `${call.tool} ${action.path}`;
  if (action?.kind === 'fetch') return `${call.tool} ${action.url}`;
  const command = action?.kind === 'shell' ? recordedFinding(finding).via?.[0] : undefined;
  if (!command || finding.effect?.kind !== 'evaluate') return command;
  // `sh` alone says nothing: the pipe into it does.
  const pipelines = shellTextOf(call).split(/\n|;|&&|\|\|/);
  return (
    pipelines
      .find((line) =>
        line
          .split('|')
          .slice(1)
          .some((part) => part.trim().startsWith(command)),
      )
      ?.trim() ?? command
  );
}
