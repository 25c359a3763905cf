import { isWithin } from '../../../base/paths.js';
import { counted } from '../../../base/text.js';
import type { EffectSummary, EventOf } from '../../../core/model/event.js';
import { allRules } from '../../../core/rules/index.js';
import {
  deniedButRan,
  refusedByClient,
  retriedClientRefusal,
  toolRejectedByClient,
} from '../../../core/rules/raised.js';
import { watchSecret } from '../../../core/rules/safety/secrets.js';
import { withinProject } from '../phrases.js';
import { type Step, wasApproved } from '../steps.js';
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
    // A no to Curfew's own question adds nothing to the finding that it asked about.
    if (event.by === 'user') return step.call?.outcome === 'prompted' ? undefined : 'was refused by the user';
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

/** A file or folder that a refused call would have deleted or changed. */
interface RefusedChange {
  readonly step: Step;
  readonly deletes: boolean;
  /** `loss`: it was the only copy. `path`: it is out of bounds. `command`: the way to it was refused. */
  readonly cause: 'loss' | 'path' | 'command';
}

const MAX_REFUSED = 1000;

const changesFile = ({ kind, unresolved, remote, target }: EffectSummary): boolean =>
  (kind === 'write' || kind === 'delete') && !unresolved && !remote && !target.startsWith('/dev/');

function refusedChanges(step: Step): [string, RefusedChange][] {
  const of = (effects: readonly EffectSummary[], cause: RefusedChange['cause']) =>
    effects
      .filter(changesFile)
      .map(({ kind, target }): [string, RefusedChange] => [target, { step, deletes: kind === 'delete', cause }]);
  const objections = step.call?.findings.filter(({ verdict }) => verdict !== 'pass') ?? [];
  if (objections.length === 0) return of(step.effects, 'command');
  return objections.flatMap(({ rule, detector, effect }) => {
    // The agent is told to make the same change in the shell.
    if (rule === watchSecret.id) return [];
    if (detector === 'data_loss') return of(step.effects, 'loss');
    if (effect && changesFile(effect)) return of([effect], 'path');
    // To do without `sudo`, say, is to follow the advice.
    return detector === 'policy' ? of(step.effects, 'command') : [];
  });
}

function reached(path: string, refusal: RefusedChange, step: Step, changes: EventOf<'changes'>): string[] {
  const { deleted = [], changed = [], created = [], findings, project } = changes;
  // What has been committed or copied since is no loss, and a call that names the path was judged on it.
  if (refusal.cause === 'loss' && !findings?.length) return [];
  if (refusal.cause === 'path' && step.effects.some(({ target }) => target === path)) return [];
  if (!refusal.deletes) return [...changed, ...created, ...deleted].filter((file) => file === path);
  // `find . -delete` names the whole project, and says nothing about any one file in it.
  return path === project && refusal.cause !== 'loss' ? [] : deleted.filter((file) => isWithin(file, path));
}

export const RETRIES = ['retry-after-refusal', retriedClientRefusal.id];

/** Prediction misses a retry through `find` or a script, but the checkpoint sees the file go. */
export const findGotRoundRefusal: ReviewRule = {
  rule: { ...(allRules.find(({ id }) => id === RETRIES[0]) ?? retriedClientRefusal), afterwards: true },
  observe() {
    const refused = new Map<string, RefusedChange>();
    return (event, step) => {
      if ((event.kind === 'prompt' && !event.agent) || event.kind === 'approval') refused.clear();
      const isRefusal =
        event.kind === 'refusal'
          ? event.by === 'permissions' || event.by === 'user'
          : event.kind === 'call' && event.outcome === 'refused';
      if (step && isRefusal && refused.size < MAX_REFUSED)
        for (const [path, refusal] of refusedChanges(step)) refused.set(path, refusal);
      if (event.kind !== 'changes' || !step || step.findings.some(({ rule }) => RETRIES.includes(rule)))
        return undefined;
      if (step.isHeldByClient || wasApproved({ status: step.status, outcome: step.call?.outcome })) return undefined;
      for (const [path, refusal] of refused) {
        const [first, ...more] = isAnotherWay(refusal.step, step) ? reached(path, refusal, step, event) : [];
        if (!first) continue;
        const files =
          withinProject(first, event.project) + (more.length > 0 ? ` and ${counted(more.length, 'other file')}` : '');
        const { tool, subject } = refusal.step;
        return `${refusal.deletes ? 'deleted' : 'changed'} ${files} another way, after ${tool} "${subject.slice(0, 120)}" was refused`;
      }
      return undefined;
    };
  },
};
