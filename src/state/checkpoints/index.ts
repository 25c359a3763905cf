// What a hook calls around a tool call. Everything comes from the arguments, and nothing here throws.

import { attempt } from '../../base/errors.js';
import { predictLosses } from '../../core/loss/index.js';
import { planOf } from '../../core/loss/plan.js';
import { describeLosses, listed, shownPath } from '../../core/loss/wording.js';
import type { Call } from '../../core/model/call.js';
import type { Decision } from '../../core/model/decision.js';
import type { Facts } from '../../core/model/facts.js';
import type { Policy } from '../../core/model/policy.js';
import { isEnabled, raise, withFindings } from '../../core/rules/raise.js';
import { cannotUndo } from '../../core/rules/raised.js';
import { redact } from '../../core/secrets/redact.js';
import { Ledger } from '../authorship/ledger.js';
import { entryAt, stampOf } from '../facts/walk.js';
import { withoutWrittenHeredocs } from '../log/contents.js';
import { expectationOf, noteShelved, settle, takeExpectation } from './authorship.js';
import { useSoundStore } from './damage.js';
import { type Inventory, inventoryOf } from './doomed.js';
import { reasonOf, type SnapshotResult, takeSnapshot } from './snapshot.js';
import { Store } from './store.js';

const MAX_SUMMARY = 200;

export interface CallIdentity {
  readonly stateDir: string;
  readonly session: string;
  /** The same before and after the call: the client's id for it, or else something made from its tool. */
  readonly callId: string;
}

export interface Upcoming extends CallIdentity {
  readonly call: Call;
  readonly decision: Decision;
  /** The same object that the decision was made with, so that git is not asked twice. */
  readonly facts: Facts;
  readonly policy: Policy;
  /** Values to keep out of the snapshot's summary. */
  readonly secrets?: readonly string[];
}

export interface Precautions {
  /** The decision, with one more finding if the user's only copy of something could not be saved. */
  readonly decision: Decision;
  readonly undoId?: string;
  /** For the user and the agent: what goes, and how to get it back. */
  readonly notice?: string;
}

const expectationFile = (ledger: Ledger, { session, callId }: CallIdentity): string =>
  ledger.fileFor('calls', `${session}\0${callId}`);

/** Call it for every call that may still run. It saves what the call would destroy. */
export function beforeCall(upcoming: Upcoming): Precautions {
  const { call, decision, facts, policy, stateDir } = upcoming;
  const { effects } = decision;
  const { work } = facts;
  if (!work) return { decision };
  const inventory = inventoryOf({ effects, facts, policy }, work);
  const notices: string[] = [];
  const outcome = inventory && save(upcoming, inventory, (notice) => notices.push(notice));

  // Without a record of its author a file counts as the user's, so a failure here loses nothing.
  attempt(() => {
    const ledger = new Ledger(stateDir);
    // Where calls have no ids of their own, one that was refused has left this behind.
    takeExpectation(expectationFile(ledger, upcoming));
    noteShelved(effects, work, ledger);
    const expectation = expectationOf(call, effects, facts, work);
    const stamps = inventory?.generous && inventory.doomed.map(({ entry }) => [entry.path, stampOf(entry)]);
    const generous = stamps && outcome?.id ? { undoId: outcome.id, stamps: Object.fromEntries(stamps) } : undefined;
    if (expectation.files.length === 0 && !expectation.span && !generous) return;
    ledger.put(expectationFile(ledger, upcoming), { ...expectation, generous });
    if (ledger.tidyDaily() && Store.exists(stateDir)) Store.use(stateDir, (store) => store.expire(policy.undo));
  });

  if (!inventory || !outcome) return { decision };
  if (outcome.unsaved.length === 0) {
    const notice = notices.concat(noticeOf(upcoming, inventory, outcome) ?? []).join('\n');
    return { decision, undoId: outcome.id, notice: notice || undefined };
  }
  const names = listed(outcome.unsaved.map((name) => shownPath(name, facts)));
  const evidence = `cannot be undone: it destroys the only copy of ${names}, which could not be saved because ${outcome.reason}`;
  const findings = isEnabled(cannotUndo, policy) ? [raise(cannotUndo, evidence, policy)] : [];
  return { decision: withFindings(decision, findings), undoId: outcome.id, notice: notices[0] };
}

/** Call it once a call has run or failed. It records what the agent made. */
export function afterCall(finished: CallIdentity & { readonly durationMs?: number }): void {
  attempt(() => {
    const ledger = new Ledger(finished.stateDir);
    const expectation = takeExpectation(expectationFile(ledger, finished));
    if (!expectation) return;
    settle(expectation, ledger, finished.durationMs);
    const { undoId, stamps = {} } = expectation.generous ?? {};
    const untouched = Object.keys(stamps).filter((path) => stampOf(entryAt(path)) === stamps[path]);
    if (undoId) Store.use(finished.stateDir, (store) => store.narrow(undoId, new Set(untouched)));
  });
}

/** Call it when a call is refused after `beforeCall`, so that what was saved for it takes no room. */
export function callRefused({ stateDir, undoId }: { readonly stateDir: string; readonly undoId?: string }): void {
  if (undoId) attempt(() => Store.use(stateDir, (store) => store.drop(undoId)));
}

function save(
  { call, decision: { effects }, facts, policy, stateDir, session, secrets }: Upcoming,
  inventory: Inventory,
  onSetAside: (notice: string) => void,
): SnapshotResult {
  const { losses } = predictLosses({ effects, facts, policy });
  const usersInGit = new Set(losses.flatMap(({ inGit, author }) => (inGit && author.by === 'user' ? inGit : [])));
  const [action] = call.actions;
  const paths = inventory.doomed.map(({ entry }) => shownPath(entry.path, facts));
  const what = action?.kind === 'shell' ? withoutWrittenHeredocs(action.command) : `${call.tool} ${listed(paths)}`;
  const summary = redact(what, MAX_SUMMARY * 10, secrets).slice(0, MAX_SUMMARY);
  const about = { project: facts.projectRoots[0] ?? '', session, summary };
  const request = { ...about, inventory, usersInGit, facts, plan: planOf(effects, facts), caps: policy.undo };
  try {
    return useSoundStore(stateDir, (store) => takeSnapshot(store, request), onSetAside);
  } catch (error) {
    const files = inventory.doomed.flatMap(({ entry, worth }) => (worth === 'users' ? entry.path : []));
    return { partial: true, unsaved: [...inventory.unlisted, ...files, ...usersInGit], reason: reasonOf(error) };
  }
}

/** An edit loses little, so only what is deleted, discarded or wholly replaced is worth a message. */
function noticeOf(upcoming: Upcoming, { doomed }: Inventory, { id, partial }: SnapshotResult): string | undefined {
  const { decision, facts, policy } = upcoming;
  const { losses } = predictLosses({ effects: decision.effects, facts, policy });
  const replaced = doomed.filter(
    ({ effect, worth }) => worth === 'users' && effect.kind === 'write' && effect.how === 'replace',
  );
  const lost = [
    ...losses.filter(({ perhaps }) => !perhaps),
    ...replaced.map(({ entry, effect }) => ({ path: entry.path, effect })),
  ];
  if (!id || lost.length === 0) return undefined;
  return `This call ${describeLosses(lost, facts)}. To get ${partial ? 'what could be saved' : 'it'} back: curfew undo ${id}`;
}
