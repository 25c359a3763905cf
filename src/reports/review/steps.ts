// A step is one thing an agent did, with whatever later events said about it.
import type {
  AuditEvent,
  EffectSummary,
  EventOf,
  JsonObject,
  Outcome,
  RecordedFinding,
} from '../../core/model/event.js';
import { agentOf } from './roster.js';

/**
 * `refused` is by Curfew and `rejected` by the client or the user. A `started` call has no result on record, and an
 * `asked` one no answer.
 */
export type Status = 'started' | 'ran' | 'failed' | 'asked' | 'refused' | 'rejected';

export interface Step {
  /** Of the event that began it. */
  readonly eventId: string;
  readonly ts: string;
  readonly agent: string;
  readonly tool: string;
  /** The command, path or address. */
  readonly subject: string;
  readonly effects: readonly EffectSummary[];
  readonly call?: EventOf<'call'>;
  /** Seen by `curfew run`, and not reported by the agent. */
  readonly byProcess?: true;
  status: Status;
  /** What it was seen to change. */
  changes?: EventOf<'changes'>;
  readonly findings: RecordedFinding[];
}

const SUBJECT_KEYS = [
  'command',
  'pattern',
  'file_path',
  'notebook_path',
  'path',
  'url',
  'query',
  'skill',
  'description',
];

function subjectOf(input: JsonObject = {}, effects: readonly EffectSummary[] = []): string {
  const named = SUBJECT_KEYS.map((key) => input[key]).find((value) => typeof value === 'string');
  return (
    named ??
    (effects.map(({ target }) => target).join(' ') || (Object.keys(input).length > 0 ? JSON.stringify(input) : ''))
  );
}

export const wentAhead = ({ status }: Step): boolean => status === 'started' || status === 'ran' || status === 'failed';

export const wasApproved = ({ status, outcome }: { status: Status; outcome?: Outcome }): boolean =>
  outcome === 'approved' || (outcome === 'prompted' && (status === 'ran' || status === 'failed'));

/** Calls that stay unanswered longer than this many later ones are no longer looked for. */
const MAX_RECENT = 2000;

export class Steps {
  private readonly recent = new Map<string, Step>();
  private lastEnded: Step | undefined;

  /** The step that the event begins or settles. */
  add(event: AuditEvent): Step | undefined {
    const begin = (tool: string, subject: string, status: Status, more?: Partial<Step>): Step => ({
      eventId: event.id,
      ts: event.ts,
      agent: agentOf(event),
      tool,
      subject,
      status,
      effects: [],
      findings: [],
      ...more,
    });
    switch (event.kind) {
      case 'call': {
        const status = event.outcome === 'refused' ? 'refused' : event.outcome === 'prompted' ? 'asked' : 'started';
        const step = begin(event.tool, subjectOf(event.input, event.effects), status, {
          call: event,
          effects: event.effects,
        });
        return this.remember(event, step);
      }
      case 'result': {
        const step = this.callOf(event) ?? begin(event.tool, '', 'ran');
        step.status = event.ok ? 'ran' : 'failed';
        this.lastEnded = step;
        return step;
      }
      case 'changes': {
        // It is recorded together with its call's result.
        const step = (event.tool && this.lastEnded) || begin('run', 'the whole run', 'ran');
        step.changes = event;
        return step;
      }
      case 'refusal': {
        const step = this.callOf(event) ?? this.remember(event, begin(event.tool, subjectOf(event.input), 'started'));
        // Curfew refused it first, or the client has told of this refusal before.
        if (step.status === 'refused' || step.status === 'rejected') return undefined;
        step.status = 'rejected';
        return step;
      }
      case 'check':
        return begin(event.action, event.reason, event.safe ? 'ran' : 'refused');
      case 'confinement': {
        const { act, target } = event;
        if (event.incidental) return undefined;
        const how = event.creates && 'create';
        const effects = act === 'exec' || act === 'limit' ? [] : [{ kind: act, target, how }];
        return begin(act, target, event.refused ? 'refused' : 'ran', { effects, byProcess: true });
      }
      case 'notice':
        return begin('notice', event.subject, event.observed ? 'ran' : 'refused');
      default:
        return undefined;
    }
  }

  private remember(event: EventOf<'call' | 'refusal'>, step: Step): Step {
    this.recent.set(event.callId ?? event.id, step);
    if (this.recent.size > MAX_RECENT) this.recent.delete(this.recent.keys().next().value ?? '');
    return step;
  }

  /** Some clients give calls no id. A guess is never a refused call, because that would accuse the client. */
  private callOf(event: EventOf<'result' | 'refusal'>): Step | undefined {
    if (event.callId) return this.recent.get(event.callId);
    const isOpen = ({ status }: Step) => status === 'started' || status === 'asked';
    return [...this.recent.values()].findLast(
      (step) => isOpen(step) && step.tool === event.tool && step.agent === agentOf(event),
    );
  }
}
