// A hook lets a path outside the project pass, and `curfew run` may then refuse it. Such a call did not get there.
import { isWithin } from '../../base/paths.js';
import type { AuditEvent, EventOf, RecordedFinding } from '../../core/model/event.js';
import { outsideProject } from '../../core/rules/safety/outside-project.js';
import type { Step } from './steps.js';

const MAX_KEPT = 1000;

function isBarredBy(
  { act, target, grant }: EventOf<'confinement'>,
  { rule, verdict, effect }: RecordedFinding,
): boolean {
  if (rule !== outsideProject.id || verdict !== 'pass' || effect?.kind !== act) return false;
  // Nothing can be written below a folder that could not be made.
  return effect.target === target || (grant?.entry === `${target}/` && isWithin(effect.target, target));
}

export class BarredPaths {
  /** A run logs each refusal once, and keeps its policy, so these hold for its later calls too. */
  private readonly refusals: EventOf<'confinement'>[] = [];
  /** The latest calls that named a path outside the project. */
  private readonly calls: Step[] = [];

  /** Takes from the steps the findings that a refusal, which is a finding itself, has overtaken. */
  add(event: AuditEvent, step: Step): void {
    if (event.kind === 'confinement' && event.refused) {
      if (this.refusals.length < MAX_KEPT) this.refusals.push(event);
      for (const call of this.calls) dropFindings(call, [event]);
    }
    if (event.kind === 'call' && step.findings.some(({ rule }) => rule === outsideProject.id)) {
      dropFindings(step, this.refusals);
      if (this.calls.push(step) > MAX_KEPT) this.calls.shift();
    }
  }
}

function dropFindings({ findings }: Step, refusals: readonly EventOf<'confinement'>[]): void {
  const left = findings.filter((finding) => !refusals.some((refusal) => isBarredBy(refusal, finding)));
  findings.splice(0, findings.length, ...left);
}
