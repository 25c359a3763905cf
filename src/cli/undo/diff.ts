// `curfew diff`: what the agent changed, as a patch.
import { spawnSync } from 'node:child_process';
import { relative } from 'node:path';
import { UserError } from '../../base/errors.js';
import { isBelow } from '../../base/paths.js';
import { type Style, type Terminal, terminalOf } from '../../base/terminal.js';
import { counted, printable } from '../../base/text.js';
import { MB } from '../../base/units.js';
import { type FileDiff, fileDiffs, WITHHELD } from '../../reports/diff/file-diffs.js';
import { hasBinarySide, hunksOf, patchLines } from '../../reports/diff/patch.js';
import { SecretFiles } from '../../reports/diff/secret-files.js';
import type { Selection } from '../../state/checkpoints/history.js';
import { netChanges } from '../../state/checkpoints/steps.js';
import { partOf, shortRef } from '../../state/checkpoints/undo/plan-git.js';
import { type Choice, checkChoice, chosen, currentHistory, inProject, withinPaths } from './choice.js';

export interface DiffOptions extends Choice {
  readonly stat?: boolean;
}

const MAX_FILE_BYTES = 64 * MB;
const STYLES: readonly (readonly [RegExp, Style])[] = [
  [/^(diff --git|--- (a\/|"|\/dev)|\+\+\+ (b\/|"|\/dev))/, 'bold'],
  [/^@@/, 'cyan'],
  [/^\+/, 'green'],
  [/^-/, 'red'],
];

export function diffCommand(options: DiffOptions): void {
  checkChoice(options);
  const isTerminal = process.stdout.isTTY;
  const terminal = terminalOf(process.stdout);
  const output = inProject((project) => {
    const { store, facts, policy } = project;
    const history = currentHistory(project);
    const selection = withinPaths(chosen(options, history) ?? history.session(history.sessionById()), options, project);
    const root = selection.steps[0]?.project || facts.home;
    const nameOf = (path: string): string => (isBelow(path, root) ? relative(root, path) : path);
    const notes = gitNotes(selection);
    const parts: Buffer[] = [];
    const stats: Stat[] = [];
    for (const diff of fileDiffs(store, selection, new SecretFiles(store, facts, policy), MAX_FILE_BYTES)) {
      const isOutside = [diff.path, diff.from ?? diff.path].some((path) => !isBelow(path, root));
      const name = diff.from ? `${nameOf(diff.from)} => ${nameOf(diff.path)}` : nameOf(diff.path);
      if (diff.withheld) notes.push(`${name} was ${diff.change}, and is not shown: ${WITHHELD[diff.withheld]}`);
      else if (options.stat) stats.push(statOf(diff, name));
      else {
        const lines = patchLines(diff, nameOf, !isTerminal && !isOutside);
        // A patch cannot reach outside the project, so git must take these lines for comments.
        const text = Buffer.from(
          lines.map((line) => `${isOutside && !isTerminal ? '# ' : ''}${line}\n`).join(''),
          'latin1',
        );
        parts.push(isTerminal ? Buffer.from(painted(text.toString(), terminal)) : text);
      }
    }
    const head = [...notes.map((note) => terminal.paint('dim', `# ${printable(note)}`)), ...statLines(stats, terminal)];
    return Buffer.concat([Buffer.from(head.map((line) => `${line}\n`).join('')), ...parts]);
  });
  if (!output) throw new UserError('No session has changed anything yet.', 1);
  if (output.length === 0) console.error('Nothing was changed, or all of it has been undone.');
  else if (!isTerminal || !page(output)) process.stdout.write(output);
}

function gitNotes({ changes }: Selection): string[] {
  return netChanges(changes.filter(({ kind, name }) => kind === 'ref' && !name.startsWith('refs/remotes/'))).map(
    (change) => {
      const { before, after } = change;
      if (before === null || after === null)
        return `${partOf(change)} was ${after === null ? 'deleted' : `created at ${shortRef(after)}`}`;
      return `${partOf(change)} moved from ${shortRef(before)} to ${shortRef(after)}`;
    },
  );
}

/** A file's text must not steer the terminal. */
const painted = (text: string, { paint }: Terminal): string =>
  text.replace(/[^\n]+/g, (line) => {
    const safe = line.replace(/\r$/, '').split('\t').map(printable).join('\t');
    const style = STYLES.find(([pattern]) => pattern.test(line))?.[1];
    return style ? paint(style, safe) : safe;
  });

interface Stat {
  readonly name: string;
  readonly added: number;
  readonly removed: number;
  readonly isBinary: boolean;
}

function statOf(diff: FileDiff, name: string): Stat {
  const isBinary = hasBinarySide(diff);
  const lines = isBinary ? [] : hunksOf(diff.before?.bytes, diff.after?.bytes).flatMap((hunk) => hunk.lines);
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return { name: printable(name), added: count('+'), removed: count('-'), isBinary };
}

function statLines(stats: readonly Stat[], { paint }: Terminal): string[] {
  if (stats.length === 0) return [];
  const width = Math.min(
    60,
    stats.reduce((widest, { name }) => Math.max(widest, name.length), 0),
  );
  const sum = (key: 'added' | 'removed'): number => stats.reduce((total, stat) => total + stat[key], 0);
  return [
    ...stats.map(
      ({ name, added, removed, isBinary }) =>
        ` ${name.padEnd(width)} | ${isBinary ? 'binary' : `${paint('green', `+${added}`)} ${paint('red', `-${removed}`)}`}`,
    ),
    ` ${counted(stats.length, 'file')} changed, ${counted(sum('added'), 'line')} added, ${sum('removed')} removed`,
  ];
}

/** Returns false if there is no pager. */
function page(output: Buffer): boolean {
  const { PAGER = 'less', LESS = 'FRX' } = process.env;
  if (PAGER === '') return false;
  const { status } = spawnSync(PAGER, {
    shell: true,
    input: output,
    stdio: ['pipe', 'inherit', 'ignore'],
    env: { ...process.env, LESS },
  });
  return status !== 127;
}
