// What a session did to a file, call by call. Both sides are redacted whole before they are compared.
import type { Environment } from '../../../base/environment.js';
import { isWithin } from '../../../base/paths.js';
import { homeOf, stateDirOf } from '../../../base/state.js';
import type { EventOf, StoredEvent } from '../../../core/model/event.js';
import type { Facts } from '../../../core/model/facts.js';
import type { Policy } from '../../../core/model/policy.js';
import { redact } from '../../../core/secrets/redact.js';
import { History, narrowed } from '../../../state/checkpoints/history.js';
import { hasStore, useStore } from '../../../state/checkpoints/store.js';
import { machineFacts } from '../../../state/facts/index.js';
import { fileDiffs, type FileDiff as Versions, WITHHELD } from '../../diff/file-diffs.js';
import { hasBinarySide, hunksOf } from '../../diff/patch.js';
import { isGuarded, SecretFiles } from '../../diff/secret-files.js';
import type { Diffs, FileDiff } from '../api.js';

const MAX_DIFFS = 30;
const MAX_BYTES = 512 * 1024;
const MAX_LINES = 3000;

export interface DiffRequest {
  readonly events: readonly StoredEvent[];
  readonly policy: Policy;
  readonly project: string | null;
  /** A file or a folder. It only selects among the session's changes, and is never opened. */
  readonly path: string;
}

export type Differ = (request: DiffRequest) => Diffs;

type LoggedCall = EventOf<'call'>;

export const checkpointDiffer =
  (env: Environment): Differ =>
  ({ events, policy, project, path }) => {
    const stateDir = stateDirOf(env);
    if (!hasStore(stateDir) || !path.startsWith('/')) return { diffs: [], omitted: 0 };
    const facts = machineFacts({ startDir: project ?? homeOf(env), env });
    const calls = events.filter((event): event is StoredEvent & LoggedCall => event.kind === 'call');
    return useStore({ stateDir, env, caps: policy.undo }, (store) => {
      const history = new History(store, [], '/');
      const steps = history.all.filter(({ kind, session }) => kind !== 'undo' && session === events[0]?.session);
      const selections = steps.map((step) => narrowed(history.step(step), [path], () => undefined));
      const touching = selections.filter(({ changes }) => changes.length > 0);
      const secrets = new SecretFiles(store, facts, policy);
      const diffs = touching.slice(-MAX_DIFFS).flatMap((selection) => {
        const { id: undoId = '', time = 0 } = selection.steps[0] ?? {};
        return [...fileDiffs(store, selection, secrets, MAX_BYTES)].map((diff): FileDiff => {
          const withheld = tookSecrets(diff.path, calls, facts, policy) ? 'secret' : diff.withheld;
          return {
            path: diff.path,
            undoId,
            ts: new Date(time).toISOString(),
            hunks: [],
            ...compare({ ...diff, withheld }),
          };
        });
      });
      return {
        diffs: diffs.slice(-MAX_DIFFS),
        omitted: Math.max(0, diffs.length - MAX_DIFFS) + Math.max(0, touching.length - MAX_DIFFS),
      };
    });
  };

/** `cp .env notes.txt` makes a secret file of another name. */
function tookSecrets(path: string, calls: readonly LoggedCall[], facts: Facts, policy: Policy): boolean {
  const secret: string[] = [];
  const isTainted = (file: string) => secret.some((target) => isWithin(file, target));
  for (const { effects, outcome } of calls) {
    const targets = (...kinds: string[]) => effects.flatMap(({ kind, target }) => (kinds.includes(kind) ? target : []));
    const written = targets('write');
    if (outcome === 'refused' || written.length === 0) continue;
    const takesSecret =
      targets('reveal').length > 0 ||
      targets('read', 'delete').some((source) => isTainted(source) || isGuarded(source, facts, policy));
    if (takesSecret) secret.push(...written);
  }
  return isTainted(path);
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
