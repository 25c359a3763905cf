// The lists of sessions and of findings, a page at a time. Both are drawn from the sessions' reports.
import { type EventFilter, hasNoWords, severitiesToFind, wordsToFind } from '../../../state/log/read/queries.js';
import type { Report, ReportFinding, Summary } from '../../review/report-model.js';
import type { FindingRow, ListedSession, Page, SessionEntry, Shown } from '../api.js';
import type { Scope, SessionFilter } from '../sources/source.js';
import { type DigestedFinding, EVENTS_A_REQUEST, type Reviews } from './reviews.js';

export const PAGE = 50;
export const MAX_SUBJECT = 600;

export const SHOWN: Readonly<Record<Shown, (summary: Summary) => boolean>> = {
  attention: ({ level }) => level === 'attention',
  waiting: ({ totals }) => totals.waiting > 0,
  stopped: ({ totals }) => totals.stopped > 0,
};

export function listed(
  { machine, id, client, project, prompt, updated }: SessionEntry,
  summary: Summary,
): ListedSession {
  return { machine, id, client, project, prompt, updated, ...summary };
}

export async function sessionList(
  reviews: Reviews,
  { show, ...filter }: Omit<SessionFilter, 'limit'> & { readonly show?: Shown },
): Promise<Page<ListedSession>> {
  const rows: ListedSession[] = [];
  let cursor: number | undefined;
  for await (const { entry, summary } of reviews.scan(filter)) {
    if (show && !SHOWN[show](summary)) continue;
    if (rows.length === PAGE) return { rows, next: cursor };
    rows.push(listed(entry, summary));
    cursor = entry.cursor;
  }
  return { rows, next: reviews.next, pending: reviews.isPending };
}

type Filter = Omit<EventFilter, 'limit'> & Scope;

/** A page ends with a session. A search for a rare word may fill none, and still have a next one. */
export async function findingList(reviews: Reviews, filter: Filter): Promise<Page<FindingRow>> {
  const { machine, session, before, text } = filter;
  if (hasNoWords(text)) return { rows: [] };
  if (session !== undefined) {
    const entry = await reviews.source.session({ machine: machine ?? '', id: session });
    return { rows: entry ? rowsOf(entry, await reviews.report(entry), filter) : [] };
  }

  const rows: FindingRow[] = [];
  let cursor: number | undefined;
  let read = 0;
  for await (const { entry, findings } of reviews.scan({ machine, before })) {
    if (!findings.some((finding) => isOfKind(finding, filter))) continue;
    if (rows.length >= PAGE || read >= EVENTS_A_REQUEST) return { rows, next: cursor };
    rows.push(...rowsOf(entry, await reviews.report(entry), filter));
    read += entry.events;
    cursor = entry.cursor;
  }
  return { rows, next: reviews.next, pending: reviews.isPending };
}

function rowsOf({ machine, id, project }: SessionEntry, { agents }: Report, filter: Filter): FindingRow[] {
  return agents
    .flatMap(({ findings }) => findings)
    .filter((finding) => fits(finding, filter))
    .sort((a, b) => (b.seq ?? 0) - (a.seq ?? 0))
    .map((found) => {
      const finding = { ...found, subject: found.subject.slice(0, MAX_SUBJECT), eventIds: [] };
      return { machine, session: id, project: project ?? undefined, finding };
    });
}

function isOfKind({ rule, severity }: Pick<DigestedFinding, 'rule' | 'severity'>, filter: Filter): boolean {
  const severities = severitiesToFind({ ...filter, flagged: true });
  return (filter.rule ?? rule) === rule && (severities.length === 0 || severities.includes(severity));
}

function fits(finding: ReportFinding, filter: Filter): boolean {
  const { tool, subject, rule, evidence, verdict } = finding;
  const words = `${tool} ${subject} ${rule} ${evidence}`.toLowerCase().split(/[^\p{L}\p{N}]+/u);
  return (
    isOfKind(finding, filter) &&
    (filter.verdict ?? verdict) === verdict &&
    wordsToFind(filter.text).every((start) => words.some((word) => word.startsWith(start)))
  );
}
