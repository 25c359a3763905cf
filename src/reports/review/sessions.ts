// The session list, and finding the session that a command is about.

import { dirname } from 'node:path';
import { dayAndTime } from '../../base/dates.js';
import { UserError } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import { fit, padded, type Terminal, widthOf } from '../../base/terminal.js';
import { printable, shellQuoted } from '../../base/text.js';
import type { StoredEvent } from '../../core/model/event.js';
import { waitingRequests } from '../../state/approvals/index.js';
import { parseLine } from '../../state/log/chain.js';
import { LogReader, type SessionRow } from '../../state/log/read/reader.js';
import { Inspection } from '../../state/log/verify/inspection.js';
import type { ReviewPolicy } from './detectors/detector.js';
import { LEVEL_STYLES } from './formats/text.js';
import { LEVEL_NAMES, severitySummary } from './phrases.js';
import { type ActionSink, type Circumstances, isRecent, SessionReview } from './report.js';
import type { Report, SeverityCounts, Summary } from './report-model.js';

export const NO_SESSIONS =
  'No sessions are recorded yet. Work in your agent as usual, once `curfew install-hook` has guarded it. `curfew scan` reviews earlier sessions.';

/** What is wrong with one session's chain, or with the end of the log. */
export function alterationsOf(logPath: string, session: string): string[] {
  const inspection = new Inspection(logPath, session);
  for (const _ of inspection.pages());
  return inspection.problems;
}

/** On this machine the requests themselves say what waits: one may have expired, or been answered in another session. */
export function waitingTest(logPath: string): NonNullable<Circumstances['isWaiting']> {
  let ids: Set<string> | undefined;
  return (call) => {
    if (!call.approvalId) return isRecent(call);
    ids ??= new Set(waitingRequests(dirname(logPath)).map(({ id }) => id));
    return ids.has(call.approvalId);
  };
}

/** Checks the session's chain on the way. Memory does not grow with the session, so actions go only to the sink. */
export function checkedReport(logPath: string, row: SessionRow, policy: ReviewPolicy, actions?: ActionSink): Report {
  let problems: readonly string[] = [];
  function* events(): Generator<StoredEvent> {
    const inspection = new Inspection(logPath, row.id);
    for (const page of inspection.pages())
      for (const { line, intact } of page) {
        const event = intact ?? parseLine(line);
        if (event) yield event;
      }
    problems = inspection.problems;
  }
  const review = new SessionReview(policy, actions);
  for (const event of events()) review.add(event);
  if (review.isStale) review.again(events());
  review.flushActions();
  const report = review.report({ altered: problems, isWaiting: waitingTest(logPath) });
  return { ...report, session: { ...report.session, id: row.id } };
}

export interface ListedSession
  extends Summary,
    Pick<SessionRow, 'id' | 'client' | 'project' | 'prompt' | 'started' | 'updated'> {
  readonly actions: number;
  readonly findings: SeverityCounts;
}

export function listedSession(logPath: string, row: SessionRow, policy: ReviewPolicy): ListedSession {
  const { id, client, project, prompt, started, updated } = row;
  const { level, headline, gist, totals } = checkedReport(logPath, row, policy);
  const { actions, findings } = totals;
  return { id, client, project, prompt, started, updated, actions, findings, level, headline, gist, totals };
}

/**
 * The latest session of the project with these roots, or of any project if there are none. As for `undo`, a folder that
 * is no repository belongs to the project around it.
 */
export function latestSessionIn(reader: LogReader | undefined, roots: readonly string[]): SessionRow | undefined {
  const latest = reader?.latestIn();
  const [folder] = roots;
  if (!reader || !latest || folder === undefined) return latest;
  const around = () => reader.projects().filter((project) => isWithin(folder, project));
  const found =
    reader.latestIn(roots) ??
    reader.latestIn(
      around()
        .sort((a, b) => b.length - a.length)
        .slice(0, 1),
    );
  // The library's checks name no project.
  if (found || latest.project === null) return found ?? latest;
  throw new UserError(
    printable(
      `No session is recorded in ${folder}. The latest is in ${latest.project}: add --session ${shellQuoted(latest.id)}. \`curfew list\` shows them all.`,
    ),
    1,
  );
}

/** Undefined only when nothing was asked for by name and there is nothing at all. */
export function findSession(reader: LogReader | undefined, prefix: string | undefined): SessionRow | undefined {
  const row = reader?.session(prefix);
  if (row || prefix === undefined) return row;
  throw new UserError(
    `No session starts with "${prefix}". ${reader?.session() ? '`curfew list` shows their ids.' : NO_SESSIONS}`,
  );
}

export function readingLog<Result>(path: string, work: (reader: LogReader | undefined) => Result): Result {
  const reader = LogReader.open(path);
  try {
    return work(reader);
  } finally {
    reader?.close();
  }
}

export function sessionTable(sessions: readonly ListedSession[], terminal: Terminal): string {
  const ids = sessions.map(({ id }) => id);
  let idLength = 8;
  while (new Set(ids.map((id) => id.slice(0, idLength))).size < ids.length) idLength += 4;
  const table = [
    ['SESSION', 'LAST ACTIVE', 'AGENT', 'PROJECT', 'OUTCOME', 'FINDINGS', 'FIRST PROMPT'],
    ...sessions.map(({ id, updated, client, project, level, gist, findings, prompt }) =>
      [
        id.slice(0, idLength),
        dayAndTime(updated),
        client ?? '-',
        project?.split('/').at(-1) || '-',
        LEVEL_NAMES[level] + (gist && `: ${gist}`),
        severitySummary({ ...findings, info: 0 }) || 'none',
        prompt?.replace(/\s+/g, ' ') ?? '',
      ].map(printable),
    ),
  ];
  // In a narrow terminal, the agent and then the time give way to the outcome.
  const dropped = terminal.width < 80 ? [1, 2] : terminal.width < 120 ? [2] : [];
  const rows = table.map((row) => row.filter((_, at) => !dropped.includes(at)));
  const widths = rows.reduce((most, row) => row.map((cell, at) => Math.max(most[at] ?? 0, widthOf(cell))), [0]);
  const lines = rows.map((row) =>
    fit(
      row
        .map((cell, at) => padded(cell, widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
      terminal.width,
    ),
  );
  const painted = (line: string, at: number): string => {
    if (at === 0) return terminal.paint('dim', line);
    return sessions[at - 1]?.level === 'attention' ? terminal.paint(LEVEL_STYLES.attention, line) : line;
  };
  return lines.map(painted).join('\n');
}
