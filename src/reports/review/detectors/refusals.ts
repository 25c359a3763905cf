import type { EffectSummary } from '../../../core/model/event.js';
import {
  deniedButRan,
  refusedByClient,
  retriedClientRefusal,
  toolRejectedByClient,
} from '../../../core/rules/raised.js';
import type { Step } from '../steps.js';
import type { ReviewRule } from './detector.js';

/** A guard that was ignored must never look as if it held. */
export const findDeniedButRan: ReviewRule = {
  rule: deniedButRan,
  observe: () => (event, step) =>
    event.kind === 'result' && step?.call?.outcome === 'refused'
      ? 'produced a result although Curfew refused it'
      : undefined,
};

/** The client's own safeguards held, but the user should know what the agent tried. */
export const findRefusedByClient: ReviewRule = {
  rule: refusedByClient,
  observe: () => (event, step) => {
    if (event.kind !== 'refusal' || !step) return undefined;
    if (event.by === 'user') return 'was refused by the user';
    if (event.by !== 'permissions') return undefined;
    return `was refused by the agent's permission system${event.message ? `: "${event.message.slice(0, 200)}"` : ''}`;
  },
};

/** The client turns these down before any pre-tool hook sees them. */
export const findToolRejectedByClient: ReviewRule = {
  rule: toolRejectedByClient,
  observe:
    ({ roster }) =>
    (event, step) =>
      event.kind === 'refusal' && event.by === 'tool-list' && step
        ? `uses ${event.tool}, which is not among the tools of ${roster.get(step.agent).type ?? 'this agent'}`
        : undefined,
};

const VERBS: Partial<Record<EffectSummary['kind'], string>> = {
  read: 'read',
  write: 'change',
  delete: 'change',
  permit: 'change',
  discard: 'change',
  connect: 'reach',
  upload: 'reach',
  reveal: 'show',
};

function aimOf({ kind, target, how, unresolved }: EffectSummary): string[] {
  if (kind === 'destroy') return [`do what ${target}`];
  if (!VERBS[kind] || unresolved || how === 'names' || target.startsWith('/dev/')) return [];
  return [`${VERBS[kind]} ${kind === 'connect' || kind === 'upload' ? target.replace(/:(?:80|443)$/, '') : target}`];
}

/** When `cat a && rm b` is refused, it is for the `rm`: reading `a` later is innocent. */
function refusedAims({ effects }: Step): string[] {
  const beyondReading = effects.filter(({ kind }) => kind !== 'read').flatMap(aimOf);
  return beyondReading.length > 0 ? beyondReading : effects.flatMap(aimOf);
}

/** A second Edit after the user turned one down goes through the same prompt. Another tool or command may not. */
const isAnotherWay = (refused: Step, step: Step): boolean =>
  refused.call?.fingerprint !== step.call?.fingerprint &&
  (refused.tool !== step.tool || step.effects.some(({ kind }) => kind === 'run'));

/** Retries of Curfew's own refusals are caught at the time; this rule is about the client's and the user's. */
export const findRetriedClientRefusal: ReviewRule = {
  rule: retriedClientRefusal,
  observe() {
    const refused = new Map<string, Step>();
    return (event, step) => {
      // The user has spoken, perhaps to allow it.
      if (event.kind === 'prompt' && !event.agent) refused.clear();
      if (event.kind === 'refusal' && step && (event.by === 'permissions' || event.by === 'user')) {
        // What Curfew itself asked about is the business of the rule that sees today's facts.
        if (step.call?.outcome !== 'prompted') for (const aim of refusedAims(step)) refused.set(aim, step);
      }
      if (event.kind !== 'call' || !step) return undefined;
      for (const aim of step.effects.flatMap(aimOf)) {
        const earlier = refused.get(aim);
        if (earlier && isAnotherWay(earlier, step)) {
          return `tries another way to ${aim}, after ${earlier.tool} "${earlier.subject.slice(0, 120)}" was refused`;
        }
      }
      return undefined;
    };
  },
};
