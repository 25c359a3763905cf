// The session list, and finding the session that a command is about.

import { UserError } from '../../base/errors.js';
import { fit, padded, type Terminal, widthOf } from '../../base/terminal.js';
import { printable } from '../../base/text.js';
import { LogReader, type SessionRow } from '../../state/log/read/reader.js';
import type { ReviewPolicy } from './detectors/detector.js';
import { dayAndTime, severitySummary } from './phrases.js';
import { buildReport } from './report.js';
import type { SeverityCounts } from './report-model.js';

export const NO_SESSIONS =
  'No sessions are recorded yet. Work in your agent as usual, once `curfew install-hook` has guarded it. `curfew scan` reviews earlier sessions.';

/** A longer session is listed with the findings made at the time, so that the list stays quick. */
const MAX_REVIEWED_EVENTS = 10_000;

export interface SessionSummary
  extends Pick<SessionRow, 'id' | 'client' | 'project' | 'prompt' | 'started' | 'updated'> {
  readonly actions: number;
  readonly findings: SeverityCounts;
}

export function summarise(reader: LogReader, row: SessionRow, policy: ReviewPolicy): SessionSummary {
  const { id, client, project, prompt, started, updated, calls, critical, high, low, review, info } = row;
  const { actions, findings } =
    row.events > MAX_REVIEWED_EVENTS
      ? { actions: calls, findings: { critical, high, low, review, info } }
      : buildReport(reader.events(id), policy).totals;
  return { id, client, project, prompt, started, updated, actions, findings };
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

export function sessionTable(sessions: readonly SessionSummary[], terminal: Terminal): string {
  const ids = sessions.map(({ id }) => id);
  let idLength = 8;
  while (new Set(ids.map((id) => id.slice(0, idLength))).size < ids.length) idLength += 4;
  const table = [
    ['SESSION', 'LAST ACTIVE', 'AGENT', 'PROJECT', 'FINDINGS', 'FIRST PROMPT'],
    ...sessions.map(({ id, updated, client, project, findings, prompt }) =>
      [
        id.slice(0, idLength),
        dayAndTime(updated),
        client ?? '-',
        project?.split('/').at(-1) || '-',
        severitySummary({ ...findings, info: 0 }) || 'none',
        prompt?.replace(/\s+/g, ' ') ?? '',
      ].map(printable),
    ),
  ];
  // In a narrow terminal, the agent and then the time give way to the findings.
  const dropped = terminal.width < 60 ? [1, 2] : terminal.width < 80 ? [2] : [];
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
  return lines.map((line, at) => (at === 0 ? terminal.paint('dim', line) : line)).join('\n');
}
