// Finds events across a team, latest to arrive first, reading no further back than it must.
import type { Pool } from 'pg';
import { parseLine } from '../../../state/log/chain.js';
import { storable } from '../../../state/log/prepare.js';
import { type EventFilter, NOTABLE, severitiesToFind } from '../../../state/log/read/queries.js';
import { wordsIn } from '../../sinks/postgres/rows.js';
import { BUCKET_BITS } from '../../sinks/postgres/schema.js';
import type { FoundEvent, Scope } from './source.js';

/** A common word turns up among this many events sooner than the index could list its matches. */
const RECENT = 2000;
const MOST_WORDS = 12;
const NO_MACHINE = -1;

/** A link may hold anything in place of a machine's id. */
export const machineNumber = (id: string | undefined): number | undefined =>
  id ? (/^[1-9]\d{0,8}$/.test(id) ? Number(id) : NO_MACHINE) : undefined;

type Bind = (value: unknown) => string;

function conditionsOf(filter: EventFilter & Scope, bind: Bind): string {
  const equal = (columns: Record<string, unknown>) =>
    Object.entries(columns).flatMap(([column, value]) => (value === undefined ? [] : `${column} = ${bind(value)}`));
  const { session, verdict, rule, notable, before = Number.MAX_SAFE_INTEGER } = filter;
  const machine = machineNumber(filter.machine);
  const severities = severitiesToFind(filter);
  const ofFinding = [...equal({ rule }), ...(severities.length > 0 ? [`severity IN (${severities.map(bind)})`] : [])];
  const conditions = [`id < ${bind(before)}`, ...equal({ machine, session, verdict })];
  if (ofFinding.length > 0)
    conditions.push(
      `id IN (SELECT event FROM curfew.findings WHERE ${[...ofFinding, ...equal({ machine })].join(' AND ')})`,
    );
  // An event with a finding or a verdict is notable already, and the planner does better without being told twice.
  else if (notable && !verdict) conditions.push(NOTABLE);
  return conditions.join(' AND ');
}

/** A query for the ids of the events that fit. */
function idsOf(filter: EventFilter & Scope, bind: Bind): string {
  const where = conditionsOf(filter, bind);
  const limit = bind(filter.limit);
  const newest = (columns: string, count: string | number) =>
    `SELECT ${columns} FROM curfew.events WHERE ${where} ORDER BY id DESC LIMIT ${count}`;
  const words = wordsIn(filter.text ?? '').slice(0, MOST_WORDS);
  if (words.length === 0) return newest('id', limit);

  // UNION ALL reads its parts in turn, and stops at the limit. `OFFSET 0` keeps the planner on the word index.
  const lexemes = bind(words.map((word) => `'#_${word}':*`).join(' & '));
  return `
    WITH recent AS MATERIALIZED (${newest('id, words', RECENT)}),
    edge AS MATERIALIZED (SELECT min(id) AS id FROM recent HAVING count(*) = ${RECENT})
    SELECT id FROM recent WHERE words LIKE ALL (${bind(words.map((word) => `% ${word}%`))})
    UNION ALL
    SELECT older.id FROM generate_series((SELECT id >> ${BUCKET_BITS} FROM edge), 0, -1) bucket, LATERAL (
      SELECT id FROM (
        SELECT * FROM curfew.events
        WHERE curfew.lexemes(id, words) @@ replace(${lexemes}, '#', bucket::text)::tsquery OFFSET 0
      ) matches WHERE ${where} AND id < (SELECT id FROM edge) ORDER BY id DESC LIMIT ${limit}
    ) older
    LIMIT ${limit}`;
}

export async function findTeamEvents(pool: Pool, filter: EventFilter & Scope): Promise<FoundEvent[]> {
  const values: unknown[] = [];
  const bind: Bind = (value) => `$${values.push(typeof value === 'string' ? storable(value, 2000) : value)}`;
  const { rows } = await pool.query(
    `SELECT id, machine::text, line,
       (SELECT project FROM curfew.sessions s WHERE s.id = e.session AND s.machine = e.machine)
     FROM curfew.events e WHERE id = ANY (ARRAY(${idsOf(filter, bind)})) ORDER BY id DESC`,
    values,
  );
  return rows.flatMap(({ id, machine, line, project }) => {
    const event = parseLine(line);
    return event ? { cursor: id, machine, event, project: project ?? undefined } : [];
  });
}
