// The diffs of `curfew diff`, for a session, a turn or a call. Both sides are redacted whole before they are compared.
import type { Environment } from '../../../base/environment.js';
import { isWithin } from '../../../base/paths.js';
import { homeOf, stateDirOf } from '../../../base/state.js';
import type { StoredEvent } from '../../../core/model/event.js';
import type { Facts } from '../../../core/model/facts.js';
import type { Policy } from '../../../core/model/policy.js';
import { redact } from '../../../core/secrets/redact.js';
import { History, narrowed, type Selection } from '../../../state/checkpoints/history.js';
import { hasStore, storeOptionsOf, useStore } from '../../../state/checkpoints/store.js';
import { machineFacts } from '../../../state/facts/index.js';
import { fileDiffs, type FileDiff as Versions, WITHHELD } from '../../diff/file-diffs.js';
import { hasBinarySide, hunksOf } from '../../diff/patch.js';
import { isGuarded, SecretFiles } from '../../diff/secret-files.js';
import type { Diffs, FileDiff, SessionEntry } from '../api.js';

const MAX_FILES = 50;
const MAX_BYTES = 512 * 1024;
const MAX_LINES = 3000;

export const NO_DIFFS: Diffs = { diffs: [], isCut: false };

interface DiffRequest {
  readonly entry: SessionEntry;
  readonly events: AsyncIterable<readonly StoredEvent[]>;
  readonly policy: Policy;
  /** A call's checkpoint. With neither this nor `turn`, the whole session. */
  readonly call?: string;
  /** The checkpoint of any call of the turn. */
  readonly turn?: string;
  /** A file or a folder. It only selects among the changes, and is never opened. */
  readonly path?: string;
}

export type Differ = (request: DiffRequest) => Promise<Diffs>;

export const checkpointDiffer =
  (env: Environment): Differ =>
  async (request) => {
    const { entry, events, policy, path } = request;
    const stateDir = stateDirOf(env);
    if (!hasStore(stateDir)) return NO_DIFFS;
    const facts = machineFacts({ startDir: entry.project ?? homeOf(env), env });
    const tainted = await filesThatTookSecrets(events, facts, policy);
    return useStore(storeOptionsOf({ facts, policy }), (store) => {
      const whole = selectionOf(new History(store, [], '/'), request);
      if (!whole) return NO_DIFFS;
      const selection = narrowed(whole, path ? [path] : [], () => undefined);
      const diffs: FileDiff[] = [];
      for (const diff of fileDiffs(store, selection, new SecretFiles(store, facts, policy), MAX_BYTES)) {
        if (diffs.length === MAX_FILES) return { diffs, isCut: true };
        const withheld = isWithinAny(diff.path, tainted) ? 'secret' : diff.withheld;
        diffs.push({ path: diff.path, change: diff.change, hunks: [], ...compare({ ...diff, withheld }) });
      }
      return { diffs, isCut: false };
    });
  };

/** Undefined if the session has no such checkpoint. */
function selectionOf(history: History, { entry, call, turn }: DiffRequest): Selection | undefined {
  const id = call ?? turn;
  if (id === undefined) return history.session(entry.id);
  const named = history.all.find((step) => step.id === id && step.session === entry.id);
  if (!named || call !== undefined) return named && history.step(named);
  const session = history.session(entry.id);
  const steps = session.steps.filter((step) => step.turn === named.turn);
  const ids = new Set(steps.map((step) => step.id));
  return { ...session, steps, changes: session.changes.filter(({ step }) => ids.has(step)) };
}

const isWithinAny = (path: string, folders: ReadonlySet<string>): boolean =>
  [...folders].some((folder) => isWithin(path, folder));

/** `cat .env >> notes.txt` makes a secret file of another name. */
async function filesThatTookSecrets(events: DiffRequest['events'], facts: Facts, policy: Policy): Promise<Set<string>> {
  const tainted = new Set<string>();
  for await (const batch of events) {
    for (const call of batch) {
      if (call.kind !== 'call' || call.outcome === 'refused') continue;
      const targets = (...kinds: string[]) =>
        call.effects.flatMap(({ kind, target }) => (kinds.includes(kind) ? target : []));
      const written = targets('write');
      if (written.length === 0) continue;
      const takesSecret =
        targets('reveal').length > 0 ||
        targets('read', 'delete').some((source) => isWithinAny(source, tainted) || isGuarded(source, facts, policy));
      if (takesSecret) for (const path of written) tainted.add(path);
    }
  }
  return tainted;
}

function compare(diff: Versions): Partial<Pick<FileDiff, 'hunks' | 'note'>> {
  const { before, after, from, withheld } = diff;
  if (withheld) return { note: `It is not shown: ${WITHHELD[withheld]}.` };
  if (from) return { note: `It was moved here from ${from}.` };
  if (hasBinarySide(diff)) return { note: 'It is not text.' };
  const [old, made] = [before, after].map((side) => Buffer.from(redact(side?.bytes.toString() ?? '')));
  const hunks = hunksOf(old, made).map(({ oldStart, newStart, lines }) => ({
    oldStart,
    newStart,
    lines: lines.filter((line) => !line.startsWith('\\')).map((line) => Buffer.from(line, 'latin1').toString()),
  }));
  if (hunks.length === 0)
    return {
      note: before && after && !before.bytes.equals(after.bytes) ? 'Only redacted text differs.' : 'No text differs.',
    };
  return hunks.flatMap(({ lines }) => lines).length > MAX_LINES
    ? { note: `More than ${MAX_LINES} lines differ, which is too many to show.` }
    : { hunks };
}
