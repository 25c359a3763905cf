// What a session's steps left behind besides files: losses, commits, things sent, open questions and calls to undo.
import { onlyLooks } from '../../core/effects/read-only.js';
import type { EffectSummary, EventOf } from '../../core/model/event.js';
import { lostWork } from '../../core/rules/raised.js';
import { printSecret } from '../../core/rules/safety/secrets.js';
import type { Alarm, CallName, ChangedRef, Loss, Sending, UndoableCall, WaitingCall } from './report-model.js';
import { type Step, wentAhead } from './steps.js';
import { alarmsIn } from './verdict.js';

const MAX_LISTED = 1000;
const MAX_SUBJECT = 600;

interface Placed<Item> {
  readonly order: number;
  readonly agent: string;
  readonly item: Item;
}

/** Counts every item, and keeps the latest. An item with a key that is already there takes that one's place. */
class Latest<Item> {
  count = 0;
  private items = new Map<string, Placed<Item>>();

  copy(): Latest<Item> {
    const copy = new Latest<Item>();
    copy.count = this.count;
    copy.items = new Map(this.items);
    return copy;
  }

  add({ order, agent }: Step, key: string, item: Item): void {
    const known = this.items.get(key);
    if (!known) this.count++;
    if (!known || known.order <= order) this.items.set(key, { order, agent, item });
    const [oldest] = this.items.size > MAX_LISTED ? this.items.keys() : [];
    if (oldest !== undefined) this.items.delete(oldest);
  }

  /** Oldest first. */
  list(agent?: string): Item[] {
    const own = [...this.items.values()].filter((placed) => agent === undefined || placed.agent === agent);
    return own.sort((a, b) => a.order - b.order).map(({ item }) => item);
  }
}

/** A failed command may have done half its work; a failed Edit has done nothing. */
export const mayHaveActed = (step: Step): boolean =>
  wentAhead(step) &&
  (step.status !== 'failed' || step.changes !== undefined || step.effects.some(({ kind }) => kind === 'run'));

/** Only what is sure to have had a checkpoint: the log keeps a program's name, and not its arguments. */
function mayWrite({ kind, target, how, remote }: EffectSummary): boolean {
  if (remote) return false;
  if (kind === 'run') return !onlyLooks({ kind, program: target, args: how ? [how] : [], via: [], scripted: false });
  return ['write', 'delete', 'discard'].includes(kind) && !target.startsWith('/dev/');
}

const isPush = ({ kind, target, how }: EffectSummary): boolean => kind === 'run' && target === 'git' && how === 'push';

/** Each completes "This call …". */
function sentBy({ effects, changes, status }: Step): string[] {
  const seen = (changes?.pushed ?? []).map((branch) => `pushed to ${branch}`);
  const predicted = effects.flatMap(({ kind, target, how, remote }) => {
    if (kind === 'change') return how === 'test' ? [] : target;
    if (kind === 'share' || kind === 'destroy' || kind === 'persist') return target;
    if (kind === 'upload') return `sends data to ${target}`;
    return remote && ['write', 'delete', 'discard'].includes(kind) ? `changes files on ${remote}` : [];
  });
  const others = predicted.filter((what) => seen.length === 0 || !what.startsWith('pushes'));
  const all = [...seen, ...others];
  return [...new Set(all.length === 0 && status !== 'failed' && effects.some(isPush) ? ['pushes commits'] : all)];
}

/** The agent got the files with their secrets masked, which the hook records by making light of its objections. */
const wasShownMasked = ({ findings }: EventOf<'call'>): boolean =>
  findings.some(({ rule }) => rule === printSecret.id) &&
  findings.every(
    ({ verdict, rule, severity }) => verdict === 'pass' || (rule === printSecret.id && severity === 'low'),
  );

export class Traces {
  losses = new Latest<Omit<Loss, 'undone'>>();
  alarms = new Latest<Alarm>();
  commits = new Latest<CallName & { readonly id: string }>();
  refs = new Latest<ChangedRef>();
  sent = new Latest<Sending>();
  pushes = new Latest<string>();
  hosts = new Latest<string>();
  undoable = new Latest<Omit<UndoableCall, 'undone'>>();
  questions = new Latest<WaitingCall>();
  /** Calls that can be approved, though nobody was asked to. */
  unasked = new Latest<WaitingCall>();
  /** Calls whose changes are not known: those that have no result, those that had no checkpoint, and no decision. */
  unseen = { unfinished: 0, unobserved: 0, undecided: 0 };

  copy(): Traces {
    const parts = Object.entries(this).map(([name, part]) => [
      name,
      part instanceof Latest ? part.copy() : { ...part },
    ]);
    return Object.assign(new Traces(), Object.fromEntries(parts));
  }

  add(step: Step): void {
    const { eventId, ts, tool, status, call, changes, effects, agent, turn } = step;
    const name = { eventId, ts, tool, subject: step.subject.slice(0, MAX_SUBJECT) };
    const alarm = alarmsIn(step).findLast(({ rule }) => rule !== lostWork.id);
    if (alarm)
      this.alarms.add(step, eventId, {
        ...name,
        rule: alarm.rule,
        evidence: alarm.evidence,
        wentAhead: wentAhead(step),
      });
    if (status === 'asked' || (status === 'started' && step.isHeldByClient)) {
      this.questions.add(step, eventId, name);
      return;
    }
    if (status === 'refused' && call?.approvalId) {
      const list = call.verdict === 'deny' || wasShownMasked(call) ? this.unasked : this.questions;
      list.add(step, call.approvalId, { ...name, approvalId: call.approvalId });
    }
    if (!mayHaveActed(step)) return;

    if (step.isUndecided) this.unseen.undecided++;
    if (call && !changes && effects.some(mayWrite)) this.unseen[status === 'started' ? 'unfinished' : 'unobserved']++;
    for (const { rule, evidence, severity } of step.findings)
      if (rule === lostWork.id && severity !== 'info')
        this.losses.add(step, eventId, { ...name, evidence, undoId: changes?.undoId });
    for (const id of changes?.commits ?? []) this.commits.add(step, id, { ...name, id });
    const refs = (changes?.refs ?? []).filter((ref) => !ref.name.startsWith('refs/remotes/'));
    for (const ref of refs) this.refs.add(step, `${eventId} ${ref.name}`, ref);
    const what = sentBy(step).join(', and ');
    if (what)
      this.sent.add(step, eventId, { ...name, what, failed: (status === 'failed' && !changes?.pushed) || undefined });
    if (status !== 'failed' && effects.some(isPush)) this.pushes.add(step, `${agent} ${name.subject}`, name.subject);
    for (const { kind, target } of effects)
      if (kind === 'connect' || kind === 'upload') this.hosts.add(step, `${agent} ${target}`, target);

    // A push moves only the remote's branch, which no undo takes back.
    const { created, changed, moved, deleted, findings } = changes ?? {};
    const undoId = changes
      ? (created ?? changed ?? moved ?? deleted ?? refs[0] ?? findings) && changes.undoId
      : call?.undoId;
    if (undoId) this.undoable.add(step, undoId, { ...name, undoId, turn });
  }

  /** From each ref's first value to its last. */
  netRefs(): ChangedRef[] {
    const refs = new Map<string, ChangedRef>();
    for (const ref of this.refs.list()) refs.set(ref.name, { ...(refs.get(ref.name) ?? ref), to: ref.to });
    return [...refs.values()].filter(({ from, to }) => from !== to);
  }
}
