// Connections to the team database: encrypted and verified unless it is on this machine.
import { Socket } from 'node:net';
import type { Pool } from 'pg';
import { isLoopback } from '../../../base/addresses.js';
import { codeOf, messageOf, UserError } from '../../../base/errors.js';
import { SCHEMA_VERSION } from './schema.js';

const CONNECT_MS = 10_000;
const QUERY_MS = 60_000;
const NO_SUCH_SCHEMA = '3F000';
const NO_SUCH_FUNCTION = '42883';
const WRONG_PASSWORD = '28P01';
const NOT_ALLOWED = '42501';

export function connectionString(address: string, password: string | undefined): string {
  if (!/^postgres(?:ql)?:\/\//.test(address) || !URL.canParse(address)) {
    throw new UserError('The database address must look like postgres://user@host/database.');
  }
  const url = new URL(address);
  const { searchParams } = url;
  // Stated outright, so that PGHOST and PGSSLMODE in a hook's environment have no say.
  const host =
    searchParams.getAll('host').at(-1) || decodeURIComponent(url.hostname).replace(/^\[|\]$/g, '') || 'localhost';
  const isLocal = host.startsWith('/') || isLoopback(host);
  const mode = searchParams.get('sslmode') ?? (isLocal ? 'disable' : 'verify-full');
  if (mode === 'disable' && !isLocal) throw new UserError('sslmode=disable is only for a database on this machine.');
  searchParams.set('host', host);
  searchParams.set('sslmode', mode === 'disable' ? mode : 'verify-full');
  if (password) searchParams.set('password', password);
  return url.href;
}

export interface Password {
  /** Where the user sets it. */
  readonly variable: string;
  readonly value: string | undefined;
}

/** Checks that the database is set up, in a version that this Curfew knows. */
export async function connect(address: string, password: Password, max: number): Promise<Pool> {
  const { default: pg } = await import('pg');
  let socket: Socket | undefined;
  const pool = new pg.Pool({
    stream: () => (socket = new Socket()),
    connectionString: connectionString(address, password.value),
    application_name: 'curfew',
    // Every query is short, and compiling one would take longer than running it.
    onConnect: (client) => client.query('SET jit = off'),
    connectionTimeoutMillis: CONNECT_MS,
    query_timeout: QUERY_MS,
    // Counts and ids stay far below 2⁵³.
    types: { getTypeParser: (oid) => (oid === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(oid)) },
    max,
  });
  // The pool drops an idle connection that breaks, and the next query reports any lasting trouble.
  pool.on('error', () => {});
  try {
    const version = (await pool.query('SELECT curfew.version()')).rows[0].version;
    if (version === SCHEMA_VERSION) return pool;
    throw new UserError(
      `The database is in version ${version}, and this Curfew knows only ${SCHEMA_VERSION}. Upgrade Curfew.`,
    );
  } catch (error) {
    await pool.end();
    // When it has no password to give, pg leaves the socket open, and the process would wait a minute for the server.
    socket?.destroy();
    throw error instanceof UserError ? error : new UserError(explain(error, password));
  }
}

function explain(error: unknown, { variable }: Password): string {
  const code = codeOf(error);
  if (code === NO_SUCH_SCHEMA || code === NO_SUCH_FUNCTION) {
    return 'The database is not set up. Have its administrator run `curfew sink setup | psql DATABASE`.';
  }
  if (code === NOT_ALLOWED) return 'This role may not use the database. Grant it curfew_writer or curfew_reader.';
  if (/password must be a/.test(messageOf(error)))
    return `Cannot connect to the database: it wants a password. Put it in ${variable}.`;
  const next = code === WRONG_PASSWORD ? ` Check ${variable}, and that the role may log in.` : '';
  return `Cannot connect to the database: ${messageOf(error) || code}.${next}`;
}
