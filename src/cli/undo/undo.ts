// `curfew undo`: choosing what to take back, showing what would change, and doing it.

import { confirm } from '../../base/confirm.js';
import { attempt, UserError } from '../../base/errors.js';
import { counted, printable, printableJson } from '../../base/text.js';
import { MB } from '../../base/units.js';
import { listed, shownPath } from '../../core/loss/wording.js';
import type { ListedStep } from '../../state/checkpoints/history.js';
import { type History, isAgents, type Selection } from '../../state/checkpoints/history.js';
import type { Step } from '../../state/checkpoints/steps.js';
import { tidy } from '../../state/checkpoints/tidy.js';
import { previewUndo, type Undone, undo } from '../../state/checkpoints/undo/index.js';
import type { Plan } from '../../state/checkpoints/undo/plan.js';
import { logPathIn } from '../../state/log/files.js';
import { record } from '../../state/log/write/record.js';
import { type Choice, checkChoice, chosen, currentHistory, inProject, type Project, withinPaths } from './choice.js';
import { lastingLines, listing, preview, skippedLine } from './preview.js';

export interface UndoOptions extends Choice {
  readonly list?: boolean;
  readonly all?: boolean;
  readonly json?: boolean;
  readonly prune?: boolean;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

const NOTHING = 'Nothing to undo in this project. `curfew undo --list --all` shows the checkpoints of every project.';

const hasEdits = ({ files, git }: Plan): boolean => files.length + git.length > 0;

export async function undoCommand(options: UndoOptions): Promise<void> {
  checkChoice(options);
  if (options.list) return list(options);
  if (options.all || options.json) throw new UserError(`${options.all ? '--all' : '--json'} goes only with --list.`);
  if (options.prune) return prune(options);
  const planned = inProject((project) => ({ ...select(options, project), facts: project.facts }));
  if (!planned)
    throw new UserError(
      options.ids[0] ? `There is no checkpoint "${options.ids[0]}". None has been taken yet.` : NOTHING,
      options.ids[0] ? 2 : 1,
    );
  const { selection, plan, facts, earlierLoss } = planned;
  const lasting = lastingLines(selection);
  if (!hasEdits(plan) && plan.skipped.length + lasting.length === 0) {
    const where = options.paths.length > 0 ? 'those paths are as they were' : 'everything is as it was';
    return console.log(
      printable(`Nothing to do: ${where} before ${selection.title.replace(/^everything since /, '')}`),
    );
  }
  console.log(preview(selection, plan, facts));
  if (earlierLoss) {
    const { id, summary } = earlierLoss;
    console.log(
      printable(`This does not bring back what an earlier call lost (${summary}). For that: curfew undo ${id}`),
    );
  }
  if (options.dryRun) return;
  if (hasEdits(plan) && !(options.yes || (await confirmed()))) return;
  // The disk may have changed while the question was on screen, so it is looked at again.
  const undone = inProject(({ store }) => undo(store, selection, options.force ?? false));
  if (!undone) throw new UserError(NOTHING, 1);
  if (undone.reverse) recordUndo(selection, undone, facts.stateDir);

  const { reverse, skipped, keptFolders } = undone;
  const isWhole = skipped.length + lasting.length === 0;
  const kept = keptFolders.map((folder) => `${shownPath(folder, facts)}/`);
  if (kept.length > 0) console.log(printable(`Kept for the build output or later files inside: ${listed(kept)}`));
  if (reverse) console.log(`${isWhole ? 'Done.' : 'Partly undone.'} To reverse this: curfew undo ${reverse}`);
  if (isWhole) return;
  const lines = [...skipped.map((one) => skippedLine(one, facts)), ...lasting];
  const advice = skipped.some(({ isForcible }) => isForcible)
    ? ['Add --force to overwrite what has been changed since.']
    : [];
  const shown = lines.length > 20 ? [...lines.slice(0, 20), `and ${lines.length - 20} more`] : lines;
  throw new UserError(
    [
      `${counted(lines.length, 'thing')} could not be taken back:`,
      ...shown.map((line) => `  ${printable(line)}`),
      ...advice,
    ].join('\n'),
    1,
  );
}

interface Planned {
  readonly selection: Selection;
  readonly plan: Plan;
  /** Someone who names no call may well be after this one, though the agent has gone on editing since. */
  readonly earlierLoss?: Step;
}

function select(options: UndoOptions, project: Project): Planned {
  const history = currentHistory(project);
  const planned = (whole: Selection) => {
    const selection = withinPaths(whole, options, project);
    return { selection, plan: previewUndo(project.store, selection, options.force ?? false) };
  };
  const named = chosen(options, history);
  if (named) return planned(named);
  // Going back one call at a time: calls whose work is gone already are passed over.
  const steps = history.destructive();
  const hasTaken = (step: Step): boolean =>
    withinPaths(history.step(step), options, project).changes.some(({ loss, undone }) => loss && !undone);
  for (const [at, step] of steps.entries()) {
    if (!hasTaken(step)) continue;
    const { selection, plan } = planned(history.step(step));
    if (!hasEdits(plan) && plan.skipped.length === 0) continue;
    const isLoss = (one: Step) => one.session === step.session && one.details.lostWork && hasTaken(one);
    return { selection, plan, earlierLoss: steps.slice(at + 1).find(isLoss) };
  }
  throw new UserError(nothingDestroyed(options, history), 1);
}

function nothingDestroyed({ paths }: UndoOptions, { here }: History): string {
  if (paths.length > 0) return printable(`Nothing to undo: no call has destroyed anything in ${listed(paths)}.`);
  const hasOthers = here.some((step) => isAgents(step) && !step.isUndone);
  return hasOthers
    ? 'Nothing to undo: no call has destroyed anything. --turn and --session also take back new files, moves and commits.'
    : NOTHING;
}

function recordUndo({ steps }: Selection, { plan }: Undone, stateDir: string): void {
  const files = new Map<string, number>();
  for (const { present, wanted, changes } of plan.files) {
    if (wanted ? wanted.kind === 'directory' : present?.version.startsWith('d')) continue;
    for (const step of new Set(changes.map((change) => change.step))) files.set(step, (files.get(step) ?? 0) + 1);
  }
  // To reverse an undo is to bring back what it took back, and reports must then offer that again.
  const after = new Map(inProject(({ history }) => history().all)?.map((step) => [step.id, step]));
  const affected = new Set(steps);
  for (const step of affected)
    for (const id of step.details.reverses ?? [])
      for (const reversed of [after.get(id) ?? []].flat()) affected.add(reversed);
  const events = [...affected].map(({ id, session, project }) => {
    const whole = after.get(id)?.isUndone;
    return {
      kind: 'undo',
      undoId: id,
      files: files.get(id) ?? 0,
      whole,
      session,
      project: project || undefined,
    } as const;
  });
  const problem = record(logPathIn(stateDir), events);
  if (problem) console.error(printable(problem));
}

function list({ all, json, session, ids, paths }: UndoOptions): void {
  if (ids.length + paths.length > 0) throw new UserError('--list takes no id or path.');
  const stepsIn = (history: History): readonly ListedStep[] => {
    const wanted = session && history.sessionById(session === true ? undefined : session);
    return wanted ? history.all.filter((step) => step.session === wanted) : all ? history.all : history.here;
  };
  const caughtUp = (project: Project): History => {
    tidy(project.store);
    return currentHistory(project);
  };
  // Listing works on a full or read-only disk too.
  const history = attempt(() => inProject(caughtUp)) ?? inProject((project) => project.history(), true);
  const steps = history ? stepsIn(history).toReversed() : [];
  const rows = steps.map(({ id, kind, time, project, session, summary, files, isUndone, details }) => {
    return {
      id,
      kind,
      time,
      project,
      session,
      summary,
      reverses: details.reverses?.join(' ') ?? null,
      files,
      state: isUndone ? 'undone' : 'saved',
    };
  });
  if (json) console.log(printableJson(rows, 2));
  else if (steps.length > 0) console.log(listing(steps, all));
  else console.error(`No checkpoints${all ? '' : ' in this project'}.`);
}

function prune({ ids, paths }: UndoOptions): void {
  if (ids.length + paths.length > 0) throw new UserError('--prune works on the whole store, and takes no id or path.');
  const sizes = inProject(({ store }) => {
    const before = store.contents.usedBytes;
    tidy(store, { prune: true });
    return [before, store.contents.usedBytes].map((bytes) => `${(bytes / MB).toFixed(1)} MB`);
  });
  console.log(sizes ? `The checkpoints took ${sizes[0]}, and now take ${sizes[1]}.` : 'There are no checkpoints.');
}

async function confirmed(): Promise<boolean> {
  if (!process.stdin.isTTY)
    throw new UserError('Nothing was changed: there is no terminal to confirm in. Add --yes to go ahead.');
  return confirm('Go ahead?');
}
