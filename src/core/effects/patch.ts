// The `apply_patch` format, in which several agents add, update, move and delete files.
import type { Action } from '../model/call.js';

type FileAction = Extract<Action, { kind: 'write' | 'move' | 'delete' }>;

/** The tool forgives space around a header, so a context line that looks like one is taken for one. */
const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.+)$/s;

interface Section {
  readonly verb: string;
  readonly path: string;
  readonly lines: string[];
  movesTo?: string;
}

/** Text that is no patch changes nothing. */
export function patchActions(patch: string): FileAction[] {
  const sections: Section[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, verb, path = ''] = HEADER.exec(line.trim()) ?? [];
    const current = sections.at(-1);
    if (!verb) current?.lines.push(line);
    else if (verb !== 'Move to') sections.push({ verb, path: path.trim(), lines: [] });
    else if (current) current.movesTo = path.trim();
  }
  return sections.flatMap(actionsOf);
}

function actionsOf({ verb, path, lines, movesTo }: Section): FileAction[] {
  const marked = (marks: string): string =>
    lines.flatMap((line) => (line && marks.includes(line.charAt(0)) ? `${line.slice(1)}\n` : [])).join('');
  if (verb === 'Delete File') return [{ kind: 'delete', path }];
  if (verb === 'Add File') return [{ kind: 'write', path, how: 'replace', content: marked('+') }];
  const edit: FileAction = { kind: 'write', path, how: 'edit', content: marked('+ '), replaces: marked('- ') };
  return movesTo && movesTo !== path ? [edit, { kind: 'move', from: path, to: movesTo }] : [edit];
}
