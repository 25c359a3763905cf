// What `curfew report` says about each session that a message names.
import type { Environment } from '../../../base/environment.js';
import { attempt } from '../../../base/errors.js';
import { printable } from '../../../base/text.js';
import { sessionRow } from '../../../state/log/derived.js';
import { logPathIn } from '../../../state/log/files.js';
import { resolvePolicy } from '../../../state/policy/resolve.js';
import type { Summary } from '../../review/report-model.js';
import { checkedReport, readingLog } from '../../review/sessions.js';
import type { Alert } from './digest.js';

export interface SessionSummary extends Summary {
  readonly session: string;
}

/** A session that cannot be read is left out, so that its alerts still go. */
export function summariesOf(alerts: readonly Alert[], stateDir: string, env: Environment): SessionSummary[] {
  const path = logPathIn(stateDir);
  const summaryOf = (session: string): SessionSummary | undefined => {
    const row = readingLog(path, (reader) => reader && sessionRow(reader.db, session));
    if (!row) return undefined;
    const request = { env: { ...env, CURFEW_HOME: stateDir }, startDir: row.project ?? undefined, refresh: false };
    const { level, headline, gist, totals } = checkedReport(path, row, resolvePolicy(request).policy);
    return { session: printable(session), level, headline, gist, totals };
  };
  return [...new Set(alerts.map(({ session }) => session))].flatMap(
    (session) => attempt(() => summaryOf(session)) ?? [],
  );
}
