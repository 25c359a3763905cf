import { attempt } from '../../base/errors.js';
import { counted, printable } from '../../base/text.js';
import { listed, shownPath } from '../../core/loss/wording.js';
import type { ChangesEvent } from '../../core/model/event.js';
import { isEnabled, raise } from '../../core/rules/raise.js';
import { lostWork } from '../../core/rules/raised.js';
import type { Ended } from '../../state/checkpoints/index.js';
import { movesIn } from '../../state/checkpoints/losses.js';
import { commitsMade, linesChanged } from '../../state/checkpoints/measure.js';
import type { Settled } from '../../state/checkpoints/settle.js';
import type { Change } from '../../state/checkpoints/steps.js';
import { storeOptionsOf, useStore } from '../../state/checkpoints/store.js';
import { recordedFinding } from '../../state/log/write/describe.js';
import type { JudgeContext } from './context.js';

const MAX_LOGGED_PATHS = 200;

export interface Aftermath {
  /** For the log. Absent if there was no checkpoint. One that lists nothing says that nothing changed. */
  readonly event?: ChangesEvent;
  /** For the user and the agent, at once. */
  readonly warning?: string;
}

/** `subject` is what ran: "this call". */
export function aftermathOf(
  ended: Ended | undefined,
  { facts, policy }: JudgeContext,
  subject = 'this call',
): Aftermath {
  if (!ended) return {};
  if ('problem' in ended) return { event: { kind: 'changes', uncovered: ended.problem } };
  const { step, changes, losses } = ended;
  const { uncovered } = step.details;
  if (changes.length === 0) return { event: { kind: 'changes', uncovered } };

  const files = losses.files.map((path) => shownPath(path, facts));
  const lost = [
    ...(files.length > 0
      ? [`deleted or emptied the only copy of ${counted(files.length, 'file')}: ${listed(files)}`]
      : []),
    ...losses.inGit,
  ];
  const isSaved = !changes.some(({ path, before }) => before?.includes(' unread-') && losses.files.includes(path));
  const instead = `To get ${isSaved ? 'it' : 'what could be saved'} back: curfew undo ${step.id}`;
  const finding =
    lost.length > 0 && isEnabled(lostWork, policy)
      ? raise(lostWork, { evidence: lost.join('; and '), instead }, policy)
      : undefined;
  const summary = summarised(changes);
  const pushed = (step.details.lasting ?? []).flatMap((what) => /^pushed to (\S+)$/.exec(what)?.[1] ?? []);
  return {
    event: {
      kind: 'changes',
      undoId: step.id,
      ...summary,
      ...measured(ended, summary, { facts, policy }),
      pushed: pushed.length > 0 ? pushed : undefined,
      uncovered,
      findings: finding && [recordedFinding(finding)],
    },
    warning: finding && printable(`Curfew: ${subject} ${finding.evidence}. ${instead}`),
  };
}

/** The changes are on record without these figures, so a failure here costs nothing else. */
function measured(
  { step, changes }: Settled,
  { created = [], changed = [], deleted = [], refs }: Partial<ChangesEvent>,
  context: JudgeContext,
): Pick<ChangesEvent, 'lines' | 'commits'> | undefined {
  const listed = new Set([...created, ...changed, ...deleted]);
  if (listed.size === 0 && !refs) return undefined;
  const files = changes.filter(({ kind, path }) => kind === 'file' && listed.has(path));
  return attempt(() =>
    useStore(storeOptionsOf(context), (store) => ({
      lines: linesChanged(store, step, files),
      commits: commitsMade(store, step, changes),
    })),
  );
}

function summarised(
  changes: readonly Change[],
): Pick<ChangesEvent, 'created' | 'changed' | 'moved' | 'deleted' | 'refs' | 'omitted'> {
  const isFile = (text: string | null): boolean => /^[fl]/.test(text ?? '');
  const files = changes.filter(
    ({ kind, path, output, loss, before, after }) =>
      kind === 'file' && (isFile(before) || isFile(after)) && !path.includes('/.git/') && (!output || loss),
  );
  const moves = movesIn(files);
  const arrived = new Set([...moves.values()].filter(({ before }) => before === null));
  const others = files.filter((change) => !moves.has(change) && !arrived.has(change));
  let omitted = 0;
  const some = <Item>(items: readonly Item[]): Item[] | undefined => {
    omitted += Math.max(0, items.length - MAX_LOGGED_PATHS);
    return items.length > 0 ? items.slice(0, MAX_LOGGED_PATHS) : undefined;
  };
  const paths = (isWanted: (change: Change) => boolean) => some(others.filter(isWanted).map(({ path }) => path));
  const refs = changes.filter(({ kind }) => kind === 'ref' || kind === 'stash');
  const value = (text: string | null): string | undefined => text?.match(/^(ref: )?\S+/)?.[0];
  return {
    created: paths(({ before }) => !isFile(before)),
    changed: paths(({ before, after }) => isFile(before) && isFile(after)),
    moved: some([...moves].map(([from, to]) => ({ from: from.path, to: to.path }))),
    deleted: paths(({ after }) => !isFile(after)),
    refs: some(
      refs.map(({ name, before, after }) => ({ name: name || 'refs/stash', from: value(before), to: value(after) })),
    ),
    omitted: omitted || undefined,
  };
}
