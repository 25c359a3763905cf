// A team's PostgreSQL database. Each answer comes from an index or a tally, whatever the number of events.

import { UserError } from '../../../base/errors.js';
import { storable } from '../../../state/log/prepare.js';
import { eventsIn } from '../../../state/log/read/reader.js';
import { isRecent } from '../../review/report.js';
import { connect } from '../../sinks/postgres/connect.js';
import type { Machine, SessionEntry } from '../api.js';
import type { Positioned, Source } from './source.js';
import { findTeamEvents, machineNumber } from './team-search.js';

export const PASSWORD_VARIABLE = 'CURFEW_POSTGRES_PASSWORD';
const CONNECTIONS = 4;
/** In `curfew.tallies`. */
const WHOLE_TEAM = 0;

const iso = (column: string): string => `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

interface MachineRow extends Pick<Machine, 'id' | 'lastSeq' | 'lastSeen' | 'silent'> {
  readonly label: string;
  readonly problem: string | null;
  /** A later log came from the same host and folder. */
  readonly replaced: boolean;
}

const MACHINES = `SELECT id::text, name AS label, last_seq AS "lastSeq", ${iso('last_seen')} AS "lastSeen", problem,
  last_seen < now() - $1 * interval '1 hour' AS silent,
  origin <> '' AND id < max(id) OVER (PARTITION BY origin) AS replaced
  FROM curfew.machines m ORDER BY m.id`;

function machineOf({ label, problem, replaced, silent, ...row }: MachineRow): Machine {
  const [, person, name = label] = /^(.+)@(.+)$/s.exec(label) ?? [];
  const problems = [problem ?? [], replaced ? 'this log was deleted, and the machine began a new one' : []].flat();
  const chain = problems.length > 0 ? 'broken' : 'intact';
  return { ...row, name, person, chain, silent: silent && !replaced, problems, notes: [] };
}

const SESSIONS = `SELECT id, machine::text, client, project, prompt, ${iso('coalesce(updated, started)')} AS updated,
  last_event AS cursor, events, calls, stopped, critical, high, low, review, info FROM curfew.sessions s`;

/** The role needs `curfew_reader`. */
export async function teamSource(url: string, password: string | undefined, silentAfterHours: number): Promise<Source> {
  const pool = await connect(url, { variable: PASSWORD_VARIABLE, value: password }, CONNECTIONS);
  const ask = async <Row>(sql: string, ...values: unknown[]): Promise<Row[]> => (await pool.query(sql, values)).rows;
  const [role] = await ask<{ reads: boolean }>("SELECT has_table_privilege('curfew.events', 'SELECT') AS reads");
  if (!role?.reads) {
    await pool.end();
    throw new UserError('This role may not read the database. Use one that was granted curfew_reader.');
  }

  return {
    status: async () => ({ team: true, machines: (await ask<MachineRow>(MACHINES, silentAfterHours)).map(machineOf) }),

    // By time, not by arrival: a machine that sends months at once must not push today's sessions off the page.
    sessions: ({ machine, project, since, before, limit }) =>
      ask<SessionEntry & Positioned>(
        `${SESSIONS} WHERE ($1::integer IS NULL OR s.machine = $1) AND ($2::text IS NULL OR project = $2)
           AND ($3::timestamptz IS NULL OR s.updated >= $3)
           AND (s.updated, last_event) < (coalesce((SELECT ts FROM curfew.events WHERE id = $4), 'infinity'), $4)
         ORDER BY s.updated DESC, last_event DESC LIMIT $5`,
        machineNumber(machine),
        project && storable(project, 1000),
        since,
        before ?? 0,
        limit,
      ),

    async session({ id, machine }) {
      const sql = `${SESSIONS} WHERE id = $1 AND s.machine = $2`;
      return (await ask<SessionEntry>(sql, storable(id, 400), machineNumber(machine)))[0];
    },

    async sessionEvents({ id, machine }, side, seq, limit) {
      const [test, order] = side === 'after' ? ['>', 'ASC'] : ['<=', 'DESC'];
      const rows = await ask<{ line: string }>(
        `SELECT line FROM curfew.events WHERE session = $1 AND machine = $2 AND seq ${test} $3 ORDER BY id ${order} LIMIT $4`,
        id,
        machineNumber(machine),
        seq,
        limit,
      );
      return eventsIn(side === 'after' ? rows : rows.reverse());
    },

    events: (filter) => findTeamEvents(pool, filter),

    verdicts: ({ machine, per, since }) =>
      ask(
        `SELECT left(${iso('period')}, $4) AS period, verdict, count FROM curfew.tallies
         WHERE machine = $1 AND per = $2 AND period >= $3 AND rule = '' ORDER BY 1, 2`,
        machineNumber(machine) ?? WHOLE_TEAM,
        per,
        since,
        per === 'day' ? 10 : 13,
      ),

    // The database checks a machine's chain, and cannot say which of its sessions the damage is in.
    alterations: async (_, problems) => problems,
    waitingTest: () => isRecent,
    close: () => pool.end(),
  };
}
