// A scan's result as text: the verdict first, then each rule with its latest calls.

import { fit, type Terminal, wrap } from '../../base/terminal.js';
import { counted, printable, withCommas } from '../../base/text.js';
import type { Verdict } from '../../core/model/decision.js';
import type { ScanResult } from './scan.js';
import type { Example, Group } from './tally.js';

const COLOURS = { deny: 'red', ask: 'yellow', pass: 'green' } as const;
const UNKNOWN_PAST =
  'What was on disk at the time is unknown and is not guessed: scripts were not read, and deletions inside a project were not weighed against git. A live hook does both.';

const callsIn = (groups: readonly Group[]): number => groups.reduce((sum, { calls }) => sum + calls, 0);

export function renderScan(result: ScanResult, terminal: Terminal): string {
  const { calls, sessions, files, searched, stopped, undecided, changed, unreadableLines } = result;
  const wrapped = (text: string): string => wrap(text, terminal.width).join('\n');
  const skipped = unreadableLines > 0 ? [`Skipped ${counted(unreadableLines, 'cut-off or malformed line')}.`] : [];
  if (calls === 0) {
    const found = files === 0 ? 'No transcripts' : `No tool calls to judge in the ${counted(files, 'transcript')}`;
    return [`${found} at ${printable(searched.join(', '))}. To look elsewhere: curfew scan PATH`, ...skipped].join(
      '\n',
    );
  }

  const part = (heading: string, groups: readonly Group[]): string[] => [
    terminal.paint('bold', wrapped(heading)),
    ...groups.map((group) => section(group, terminal)),
  ];
  const shown = changed ?? stopped;
  const share = `${shown.length > 0 ? withCommas(callsIn(shown)) : 'none'} of ${counted(calls, 'tool call')}`;
  const lead = changed ? 'The candidate policy would change the verdict on' : 'Curfew would have stopped';
  const doubt = `The verdict on ${counted(callsIn(undecided), 'more call')} depends on what was on disk at the time.`;
  return [
    ...part(`${lead} ${share} in ${counted(sessions, 'session')}.`, shown),
    ...(changed || undecided.length === 0 ? [] : part(doubt, undecided)),
    [...skipped, UNKNOWN_PAST].map(wrapped).join('\n'),
  ].join('\n\n');
}

function section({ rule, verdict, was, calls, examples }: Group, terminal: Terminal): string {
  const { paint } = terminal;
  const coloured = (one: Verdict): string => paint(COLOURS[one], one);
  const label = was ? `${coloured(was)} → ${coloured(verdict)}` : verdict === 'pass' ? 'unknown' : coloured(verdict);
  const more = calls - examples.length;
  return [
    `${label}  ${paint('bold', printable(rule))}  ${counted(calls, 'call')}`,
    ...examples.flatMap((example) => exampleLines(example, terminal)),
    ...(more > 0 && examples.length > 0 ? [paint('dim', `  and ${withCommas(more)} earlier (see --examples)`)] : []),
  ].join('\n');
}

function exampleLines(
  { time, session, subagent, project, call, evidence }: Example,
  { paint, width }: Terminal,
): string[] {
  const where = [time?.slice(0, 10), project, `session ${session.slice(0, 8)}`, subagent && `subagent ${subagent}`];
  const indented = (text: string): string[] => wrap(printable(text), width - 4).map((line) => `    ${line}`);
  return [
    fit(`  ${printable(call)}`, width),
    ...indented(evidence),
    ...indented(where.filter(Boolean).join(', ')).map((line) => paint('dim', line)),
  ];
}
