// A step is one thing an agent did, with whatever later events said about it.
import type {
  AuditEvent,
  EffectSummary,
  EventOf,
  JsonObject,
  Outcome,
  RecordedFinding,
  RefusalEvent,
} from '../../core/model/event.js';
import { agentOf } from './roster.js';

/**
 * `refused` is by Curfew and `rejected` by the client or the user. A `started` call has no result on record, and an
 * `asked` one no answer. One that is `declined` was put to the user, and its turn ended without a result.
 */
export type Status = 'started' | 'ran' | 'failed' | 'asked' | 'declined' | 'refused' | 'rejected';

export interface Step {
  /** Of the event that began it. */
  readonly eventId: string;
  readonly seq?: number;
  readonly ts: string;
  /** Its place among the session's steps. */
  readonly order: number;
  /** How many prompts the user had given by then. */
  readonly turn: number;
  readonly agent: string;
  readonly tool: string;
  /** The command, path or address. */
  readonly subject: string;
  readonly effects: readonly EffectSummary[];
  readonly call?: EventOf<'call'>;
  /** Seen by `curfew run`, and not reported by the agent. */
  readonly byProcess?: true;
  status: Status;
  rejectedBy?: RefusalEvent['by'];
  /** The client's own permission system is asking the user about it. */
  isHeldByClient?: boolean;
  /** A result came with no call before it. */
  readonly isUndecided?: true;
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

export const isOpen = ({ status }: Step): boolean => status === 'started' || status === 'asked';

/** So many of the latest calls can still be added to, and so many older ones that have no result yet. */
const MAX_RECENT = 1000;

export class Steps {
  private readonly recent = new Map<string, Step>();
  private readonly lingering = new Map<string, Step>();
  /** The latest step that is no call, and so ends with the event that began it. */
  private single: Step | undefined;
  private lastEnded: Step | undefined;
  private count = 0;
  private turn = 0;

  /** `retire` gets each step once no later event can change it. */
  constructor(private readonly retire: (step: Step) => void = () => {}) {}

  /** Those that have not been retired. */
  get current(): Step[] {
    return [...this.lingering.values(), ...this.recent.values(), ...(this.single ? [this.single] : [])];
  }

  /** The step that the event begins or settles. */
  add(event: AuditEvent): Step | undefined {
    if (this.single) this.retire(this.single);
    this.single = undefined;
    const begin = (tool: string, subject: string, status: Status, more?: Partial<Step>): Step => ({
      eventId: event.id,
      seq: 'seq' in event ? Number(event.seq) : undefined,
      ts: event.ts,
      order: this.count++,
      turn: this.turn,
      agent: agentOf(event),
      tool,
      subject,
      status,
      effects: [],
      findings: [],
      ...more,
    });
    const single = (step: Step): Step => {
      this.single = step;
      return step;
    };
    switch (event.kind) {
      case 'call': {
        const status = event.outcome === 'refused' ? 'refused' : event.outcome === 'prompted' ? 'asked' : 'started';
        const subject = subjectOf(event.input, event.effects);
        return this.remember(event, begin(event.tool, subject, status, { call: event, effects: event.effects }));
      }
      case 'result': {
        const step = this.callOf(event) ?? this.remember(event, begin(event.tool, '', 'ran', { isUndecided: true }));
        step.status = event.ok ? 'ran' : 'failed';
        this.lastEnded = step;
        return step;
      }
      case 'changes': {
        // A call's is recorded together with its result.
        const call = event.tool ? (event.callId && this.callOf(event)) || this.lastEnded : undefined;
        if (!call && !event.undoId) return undefined;
        const step = call ?? single(begin('run', 'the whole run', 'ran'));
        step.changes = event;
        return step;
      }
      case 'refusal': {
        const step = this.callOf(event) ?? this.remember(event, begin(event.tool, subjectOf(event.input), 'started'));
        // Curfew refused it first, or the client has told of this refusal before.
        if (step.status === 'refused' || step.status === 'rejected') return undefined;
        step.status = 'rejected';
        step.rejectedBy = event.by;
        return step;
      }
      case 'check':
        return single(begin(event.action, event.reason, event.safe ? 'ran' : 'refused'));
      case 'confinement': {
        const { act, target } = event;
        if (event.incidental) return undefined;
        const how = event.creates && 'create';
        const effects = act === 'exec' || act === 'limit' ? [] : [{ kind: act, target, how }];
        return single(begin(act, target, event.refused ? 'refused' : 'ran', { effects, byProcess: true }));
      }
      case 'notice':
        return single(begin('notice', event.subject, event.observed ? 'ran' : 'refused'));
      case 'permission': {
        const step = this.latestOpen(event);
        if (step) step.isHeldByClient = true;
        return undefined;
      }
      case 'prompt':
      case 'session':
        if (event.agent) return undefined;
        if (event.kind === 'prompt') this.turn++;
        if (event.kind === 'prompt' || event.phase === 'end') this.closeQuestions();
        return undefined;
      default:
        return undefined;
    }
  }

  /** The user has moved on. A result that comes after all still counts. */
  private closeQuestions(): void {
    for (const step of this.current)
      if (step.status === 'asked' || (step.status === 'started' && step.isHeldByClient)) step.status = 'declined';
  }

  private remember(event: EventOf<'call' | 'refusal' | 'result'>, step: Step): Step {
    const key = event.callId ?? event.id;
    for (const steps of [this.recent, this.lingering]) {
      const replaced = steps.get(key);
      if (replaced) this.retire(replaced);
      steps.delete(key);
    }
    this.recent.set(key, step);
    for (const steps of [this.recent, this.lingering]) {
      const [oldest] = steps.size > MAX_RECENT ? steps : [];
      if (!oldest) continue;
      steps.delete(oldest[0]);
      if (steps === this.recent && isOpen(oldest[1])) this.lingering.set(...oldest);
      else this.retire(oldest[1]);
    }
    return step;
  }

  private callOf(event: EventOf<'result' | 'refusal' | 'changes'>): Step | undefined {
    return event.callId ? (this.recent.get(event.callId) ?? this.lingering.get(event.callId)) : this.latestOpen(event);
  }

  /** Some clients give calls no id. A guess is never a refused call, because that would accuse the client. */
  private latestOpen(event: AuditEvent & { readonly tool?: string }): Step | undefined {
    return [...this.recent.values()].findLast(
      (step) => isOpen(step) && step.tool === event.tool && step.agent === agentOf(event),
    );
  }
}
