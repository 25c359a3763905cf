// What `curfew undo` prints.
import { dayAndTime } from '../../base/dates.js';
import { isWithin } from '../../base/paths.js';
import { counted, printable } from '../../base/text.js';
import { shownPath } from '../../core/loss/wording.js';
import type { Facts } from '../../core/model/facts.js';
import type { ListedStep, Selection } from '../../state/checkpoints/history.js';
import type { FileEdit, Plan } from '../../state/checkpoints/undo/plan.js';
import { type GitEdit, partOf, type Skipped, shortRef } from '../../state/checkpoints/undo/plan-git.js';

type Row = readonly [verb: string, subject: string];

const MAX_ROWS = 200;
/** The folder's own row says enough. */
const IN_REBASE_FOLDER = /\/\.git\/(.*\/)?(rebase-merge|rebase-apply|sequencer)\//;

export function listing(steps: readonly ListedStep[], withProjects = false): string {
  const row = ({ id, time, session, files, isUndone, project, summary }: ListedStep): string =>
    [
      id,
      dayAndTime(time),
      session.slice(0, 8).padEnd(8),
      String(files).padStart(5),
      `${isUndone ? '(undone) ' : ''}${withProjects && project ? `${project}: ` : ''}${summary}`,
    ].join('  ');
  return ['ID        WHEN              SESSION   FILES  CALL', ...steps.map(row)].map(printable).join('\n');
}

function fileRow({ path, present, wanted, bytes }: FileEdit, { staying }: Plan, facts: Facts): Row {
  const isFolder = wanted ? wanted.kind === 'directory' : present?.version.startsWith('d');
  const name = shownPath(path, facts) + (isFolder ? '/' : '');
  if (staying.has(path)) return ['keep', `${name} (for the build output or later files inside)`];
  if (!wanted) return ['remove', name];
  if (bytes) return ['merge', `${name} (keeps what was changed since)`];
  return [present ? 'overwrite' : 'restore', name];
}

function gitRows(edits: readonly GitEdit[], facts: Facts): Row[] {
  return [...new Set(edits.map(({ repository }) => repository))].flatMap((repository): Row[] => {
    const own = edits.filter((edit) => edit.repository === repository);
    const head = own.find(({ name }) => name === 'HEAD');
    const root = shownPath(repository.root, facts);
    if (head && (head.present === null || head.wanted === null))
      return [[head.wanted ? 'rebuild' : 'remove', `the repository in ${root}`]];
    const where = repository.root === facts.projectRoots[0] ? '' : ` in ${root}`;
    const staged = own.filter(({ kind }) => kind === 'staged').length;
    const rows = own.flatMap((edit): Row[] => {
      const { kind, wanted } = edit;
      if (kind === 'staged') return [];
      if (kind === 'stash') return [['set', `the stashes${where} to ${wanted?.split('\n').length ?? 'none'}`]];
      return [wanted ? ['set', `${partOf(edit)}${where} to ${shortRef(wanted)}`] : ['remove', partOf(edit) + where]];
    });
    return staged > 0 ? [...rows, ['set', `${counted(staged, 'path')} in git's index${where}`]] : rows;
  });
}

export function skippedLine({ path, part, why }: Skipped, facts: Facts): string {
  const where = path === facts.projectRoots[0] ? '' : ` in ${shownPath(path, facts)}`;
  return `${part ? part + where : shownPath(path, facts)}: ${why}`;
}

/** What the steps did that no undo takes back, or that Curfew could not see. */
export const lastingLines = ({ steps }: Selection): string[] => [
  ...new Set(
    steps.flatMap(({ id, details: { lasting = [], uncovered } }) => [
      ...lasting.map((what) => `the call ${id} ${what}`),
      ...(uncovered ? [`not everything was seen, because ${uncovered}`] : []),
    ]),
  ),
];

export function preview(selection: Selection, plan: Plan, facts: Facts): string {
  const wholly = plan.git
    .filter(({ name, present, wanted }) => name === 'HEAD' && !(present && wanted))
    .map(({ repository }) => repository.gitDir);
  const files = plan.files.filter(
    ({ path }) => !IN_REBASE_FOLDER.test(path) && !wholly.some((gitDir) => isWithin(path, gitDir)),
  );
  const more: Row[] = files.length > MAX_ROWS ? [['', `and ${files.length - MAX_ROWS} more`]] : [];
  // What is written over or taken away matters more than what merely comes back.
  const shown =
    more.length > 0 ? files.toSorted((a, b) => Number(!a.present) - Number(!b.present)).slice(0, MAX_ROWS) : files;
  const rows = [
    ...shown.map((edit) => fileRow(edit, plan, facts)),
    ...more,
    ...gitRows(plan.git, facts),
    ...plan.skipped.map((one): Row => ['leave', skippedLine(one, facts)]),
    ...lastingLines(selection).map((line): Row => ['stays', line]),
  ];
  return [`Undo ${selection.title}`, ...rows.map(([verb, subject]) => `  ${verb.padEnd(10)}${subject}`)]
    .map(printable)
    .join('\n');
}
