// What a report leads with, in words that every format shares.
import { counted, shellQuoted } from '../../base/text.js';
import { fileList, lineCounts, type Note, sentenceOf, withinProject } from './phrases.js';
import type { CallName, ChangedRef, Report } from './report-model.js';

const MAX_NOTES = 5;
const MAX_SUBJECT = 100;

export interface Happening {
  readonly label: 'Lost' | 'Risky' | 'Waiting' | 'Changed' | 'Git' | 'Sent' | 'Unseen';
  readonly notes: readonly Note[];
}

/** A list, so that it can be spread among the other warnings. */
export const alteredWarning = ({ altered }: Report): string[] =>
  altered.length > 0
    ? [`The record was altered, so this report may be incomplete or untrue: ${altered.join('; ')}. Run curfew verify.`]
    : [];

/** "4 files, +120 -8 lines"; empty if none changed. */
export function changeSummary({
  totals,
  countsAtLeast,
}: Pick<Report, 'totals'> & Partial<Pick<Report, 'countsAtLeast'>>): string {
  const { files, linesAdded: added, linesRemoved: removed } = totals;
  if (files === 0) return '';
  const least = (isLeast: boolean | undefined): string => (isLeast ? 'at least ' : '');
  const lines = added + removed > 0 ? `, ${least(countsAtLeast?.lines)}${lineCounts({ added, removed })} lines` : '';
  return `${least(countsAtLeast?.files)}${counted(files, 'file')}${lines}`;
}

/** Undefined if nothing is left to undo. */
export const sessionUndo = ({ agents, session }: Report): string | undefined =>
  agents.some(({ undoable }) => undoable.some(({ undone }) => !undone))
    ? `curfew undo --session ${shellQuoted(session.id)}`
    : undefined;

function refText({ name, from, to }: ChangedRef): string {
  const short = (value: string): string =>
    value.startsWith('ref: ') ? value.replace('ref: refs/heads/', '') : value.slice(0, 7);
  if (name === 'refs/stash') return 'Changed the stashes';
  if (name === 'HEAD' && from && to) return `Switched from ${short(from)} to ${short(to)}`;
  if (name === 'HEAD') return `${to ? 'Created' : 'Removed'} a repository or a work tree`;
  const ref = name.replace('refs/heads/', 'branch ').replace('refs/tags/', 'tag ');
  if (from && to) return `Moved ${ref} from ${short(from)} to ${short(to)}`;
  return to ? `Created ${ref} at ${short(to)}` : `Deleted ${ref}, which was at ${short(from ?? '')}`;
}

/** Only the parts that have something to say. A `page` lists the files elsewhere, and has no `--verbose` to point to. */
export function happeningsOf(report: Report, form: 'short' | 'verbose' | 'page'): Happening[] {
  const verbose = form === 'verbose';
  const { session, totals } = report;
  const named = ({ tool, subject }: CallName): string => {
    const text = withinProject(subject, session.project).replace(/\s+/g, ' ');
    return `${tool} “${verbose || text.length <= MAX_SUBJECT ? text : `${text.slice(0, MAX_SUBJECT)}…`}”`;
  };
  const latest = (notes: readonly Note[], count = notes.length): Note[] => {
    const shown = verbose || notes.length <= MAX_NOTES + 1 ? notes : notes.slice(-MAX_NOTES);
    const rest = count - shown.length;
    return [
      ...shown,
      ...(rest > 0
        ? [
            {
              text: `and ${rest} earlier${verbose ? '' : form === 'short' ? ' (--verbose lists them)' : ', which curfew report --verbose lists'}`,
            },
          ]
        : []),
    ];
  };

  const lost = report.lost.map((loss): Note => {
    const text = `${named(loss)} ${loss.evidence}`;
    if (loss.undone || !loss.undoId) return { text: loss.undone ? `${text}. It was undone.` : text };
    return { text: `${text}. To get it back`, command: `curfew undo ${loss.undoId}` };
  });
  const alarms = report.alarms.map((alarm) => ({
    text: `${named(alarm)} ${alarm.wentAhead ? 'went ahead' : 'was stopped'}. ${sentenceOf(alarm)}`,
  }));
  const waiting = report.waiting.map(
    (call): Note =>
      call.approvalId
        ? { text: `${named(call)}. To allow it once`, command: `curfew approve ${call.approvalId}` }
        : { text: `${named(call)}. Answer at the agent's prompt.` },
  );
  const undo = sessionUndo(report);
  const undone = report.agents.flatMap(({ undoable }) => undoable).filter((call) => call.undone).length;
  const byProducts = report.agents.flatMap((agent) => agent.files.filter(({ byProduct }) => byProduct));
  const listed = fileList({ files: [...report.files, ...byProducts] }, session.project, verbose);
  const files = form === 'page' ? '' : `: ${listed.join(', ')}`;
  const changed: Note[] = [
    ...(totals.files > 0 ? [{ text: changeSummary(report) + files }] : []),
    ...(undone > 0 ? [{ text: `You have since undone ${counted(undone, 'call')}.` }] : []),
    ...(undo && form !== 'page' ? [{ text: 'To see it', command: undo.replace('undo', 'diff') }] : []),
    ...(undo ? [{ text: 'To take it back', command: undo }] : []),
  ];
  const commits = report.commits.map((commit) => ({ text: `Commit ${commit.id.slice(0, 7)}, by ${named(commit)}` }));
  const refs = report.refs.map((ref) => ({ text: refText(ref) }));
  const sent = report.sent.map((call) => ({
    text: `${named(call)} ${call.what}${call.failed ? ' (the call failed)' : ''}`,
  }));
  const unseen = [...report.unseen, ...(report.caveat ? [report.caveat] : [])].map((text) => ({ text }));
  const all: Happening[] = [
    { label: 'Lost', notes: latest(lost) },
    { label: 'Risky', notes: latest(alarms) },
    { label: 'Waiting', notes: latest(waiting) },
    { label: 'Changed', notes: changed },
    { label: 'Git', notes: [...latest(commits, totals.commits), ...latest(refs)] },
    { label: 'Sent', notes: latest(sent, totals.sent) },
    { label: 'Unseen', notes: unseen },
  ];
  return all.filter(({ notes }) => notes.length > 0);
}
