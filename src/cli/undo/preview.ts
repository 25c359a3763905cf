// What `curfew undo` prints.

import { counted, printable } from '../../base/text.js';
import { shownPath } from '../../core/loss/wording.js';
import type { Facts } from '../../core/model/facts.js';
import type { Difference, FileChange } from '../../state/checkpoints/difference.js';
import type { Manifest, SavedRepository } from '../../state/checkpoints/manifest.js';
import type { Snapshot } from '../../state/checkpoints/store.js';

/** Local time, as 2030-01-31 14:05. */
const when = (time: number): string =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');

export function listing(snapshots: readonly Snapshot[], withProjects = false): string {
  const row = ({ id, time, session, files, state, project, summary }: Snapshot): string =>
    [
      id,
      when(time),
      session.slice(0, 8).padEnd(8),
      String(files).padStart(5),
      `${state === 'undone' ? '(undone) ' : ''}${withProjects && project ? `${project}: ` : ''}${summary}`,
    ].join('  ');
  return ['ID        WHEN              SESSION   FILES  CALL', ...snapshots.map(row)].map(printable).join('\n');
}

function verbOf({ saved, present }: FileChange): string {
  if (saved.kind === 'absent') return 'remove';
  return present ? 'overwrite' : 'restore';
}

function gitRows({ refs, index, stashes }: SavedRepository): [string, string][] {
  const staged = Object.keys(index).length;
  return [
    ...Object.entries(refs).map(([name, value]): [string, string] => [
      value ? 'set' : 'remove',
      `${name}${value ? ` to ${value.startsWith('ref: ') ? value.slice('ref: '.length) : value.slice(0, 8)}` : ''}`,
    ]),
    ...stashes.map(({ message }): [string, string] => ['restore', `the stash "${message}"`]),
    ...(staged > 0 ? [['set', `${counted(staged, 'path')} in git's index`] as [string, string]] : []),
  ];
}

export function preview(title: string, difference: Difference, { partial }: Manifest, facts: Facts): string {
  const name = ({ saved, present }: FileChange): string =>
    shownPath(saved.path, facts) + ((saved.kind === 'absent' ? present : saved)?.kind === 'directory' ? '/' : '');
  const rows = [
    ...difference.files.map((change) => [verbOf(change), name(change)]),
    ...difference.repositories.flatMap(gitRows),
    ...difference.blocked.map((reason) => ['skip', reason]),
  ];
  return [
    `Undo ${title}`,
    ...rows.map(([verb = '', subject]) => `  ${verb.padEnd(10)}${subject}`),
    ...(partial ? ['Some of what the call destroyed was too much to save, and does not come back.'] : []),
  ]
    .map(printable)
    .join('\n');
}
