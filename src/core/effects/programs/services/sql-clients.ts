import { basename } from 'node:path';
import { isBelow } from '../../../../base/paths.js';
import { HERE, type Site, saysTest } from '../../../model/site.js';
import { display } from '../../../places/names.js';
import { hole, holesIn, isKnown, shown, withoutHoles } from '../../../shell/holes.js';
import { type Options, parseOptions, type Syntax } from '../../options.js';
import type { Invocation, Program, ProgramTable } from '../../program.js';
import { siteOf } from '../../sites/index.js';
import { destroy, noteUnseenCommands } from './destroy.js';
import type { Handler } from './service.js';
import { statementEffects } from './sql.js';
import { type Dialect, type Statement, statements } from './sql-tokens.js';

const INCLUDE = /^(?:\\ir?|\\include|\\\.|\.read)\s+['"]?([^'"]+)/;
const SHELL_ESCAPE = /^(?:\\!|\.shell|\.system)\s*(.+)/;
const MAX_INCLUDES = 20;

/** The statements of `texts`, with the files they include spliced in. Shell escapes are run on the way. */
function expand(call: Invocation, texts: readonly (string | undefined)[], dialect: Dialect): Statement[] {
  let includes = 0;
  const read = (sql: string | undefined): Statement[] =>
    statements(sql ?? '', dialect).flatMap((statement) => {
      const [first, ...rest] = statement;
      const line = first?.key === '\\' || first?.key === '.' ? first.text : '';
      const command = SHELL_ESCAPE.exec(line)?.[1];
      if (command) call.shell(command);
      const file = first?.key === 'SOURCE' ? rest.map(({ text }) => text).join('') : INCLUDE.exec(line)?.[1];
      return file && includes++ < MAX_INCLUDES ? read(call.source(file)) : [statement];
    });
  return texts.flatMap(read);
}

/** `SELECT 'DROP TABLE ' || name …` writes a statement for each row, to be fed to a client. */
function generatedBy([first, ...rest]: Statement): string[] {
  const opening = first?.key === 'SELECT' ? rest.slice(0, 3).find(({ key }) => key === '')?.text : undefined;
  const verb = /^(drop \w+|truncate|delete from)\b/i.exec(opening ?? '')?.[0];
  return verb ? [`${verb} ${hole('that a query names')};\n`] : [];
}

const DUMP_NAME = /dump|backup|restore|snapshot|\.bak\b|\b(gunzip|gzip|zcat|bzcat|xzcat|zstd(cat)?)\b/i;

/** Goes by a dump's header, or where the text cannot be read, by what it comes from. */
function isDump(text = ''): boolean {
  if (/^-- (PostgreSQL database|MySQL|MariaDB) dump/m.test(text.slice(0, 500))) return true;
  return withoutHoles(text).trim() === '' && holesIn(text).some(({ label }) => DUMP_NAME.test(label));
}

/** The input is then rows, and not commands. */
const COPIES_INPUT = /\bcopy\b[^;]{1,500}\bfrom\s+p?stdin\b/i;

/** These go on after a statement fails and still end well, so a `CREATE` may have met a table of the user's. */
function hidesErrors({ name, args }: Invocation, texts: readonly (string | undefined)[]): boolean {
  if (/^(mysql|mariadb)$/.test(name)) return args.some((arg) => /^(-f|--force)$/.test(arg));
  if (name === 'sqlcmd') return !args.includes('-b');
  if (name !== 'psql') return false;
  const isOneCommand = args.filter((arg) => /^(-[a-zA-Z]*c$|--command)/.test(arg)).length === 1;
  return !isOneCommand && ![...args, ...texts].some((text) => /ON_ERROR_STOP[= ]+'?(1|on|true)/i.test(text ?? ''));
}

function runSql(call: Invocation, texts: readonly (string | undefined)[], dialect: Dialect = {}): void {
  const all = expand(call, texts, dialect);
  const site = siteOf(call);
  const isChecked = !hidesErrors(call, texts);
  for (const act of statementEffects(all, dialect, site)) if (isChecked || act.kind !== 'make') call.emit(act);
  if (texts.some(isDump))
    call.emit(destroy('database', 'restores a dump over a database', { site, usualLocally: true }));
  else {
    const takesRows = texts.some((text) => COPIES_INPUT.test(text ?? ''));
    for (const text of texts) if (!takesRows || text !== call.stdin) noteUnseenCommands(call, text, site);
  }
  const generated = all.flatMap(generatedBy).join('');
  if (generated === '') return;
  if (all.some(([first]) => first?.text.startsWith('\\gexec'))) runSql(call, [generated], dialect);
  else call.print(generated);
}

/** For a subcommand that takes SQL in one of the usual options, as an operand, or on its input. */
export const takesSql: Handler = (call, command, after) => {
  const given = command.values('command', 'sql', 'execute', 'query', 'query-string', 'statement', 'c', 'e', 'q');
  const files = command.values('file', 'filename', 'f').map((file) => call.source(file));
  runSql(call, [...new Set([...given, ...after.map(({ text }) => text)]), ...files, call.stdin]);
};

interface Client extends Dialect, Syntax {
  /** Operands are SQL as well; a database's name does no harm when read as a statement. */
  readonly inline?: boolean;
}

const sqlOf = (call: Invocation, options: Options): (string | undefined)[] => [
  ...options.values('sql'),
  ...options.values('file').map((file) => call.source(file)),
  call.stdin,
];

/** In `spec`, the options that hold SQL are named `sql`, and those that name a file of it `file`. */
const client =
  (spec: string, traits: Client = {}): Program =>
  (call) => {
    const options = parseOptions(call.args, spec, { exact: true, ...traits });
    if (options.has('help', 'version')) return;
    runSql(call, [...sqlOf(call, options), ...(traits.inline ? options.operands : [])], traits);
  };

/** A database file that is in memory, in a temp folder or of the agent's making holds nothing of the user's. */
export function isScratchDatabase(call: Invocation, file: string | undefined): boolean {
  if (!file || file.includes(':memory:')) return true;
  if (call.remote !== undefined || !isKnown(file)) return false;
  const target = call.target(file);
  const { tempRoots, projectRoots } = call.facts;
  const below = (roots: readonly string[]): boolean =>
    target.resolved && roots.some((root) => isBelow(target.path, root));
  if (below(tempRoots) && !below(projectRoots)) return true;
  const { work } = call.facts;
  const entry = target.resolved ? work?.entry(target.path) : undefined;
  return entry !== undefined && work?.authorOf(entry).by === 'agent';
}

const WRITES = /^(DELETE|UPDATE|INSERT|REPLACE|DROP|ALTER|CREATE)$/;

function fileSite(call: Invocation, file: string): Site {
  const target = call.target(file);
  const kind = saysTest(basename(shown(file))) ? 'test' : 'local';
  return { kind, name: '', within: target.resolved ? display(target, call.facts) : shown(file) };
}

const embedded: Program = (call) => {
  const spec = 'cmd|c|s|sql= init|f|file= separator= nullvalue= newline= vfs= readonly';
  const options = parseOptions(call.args, spec, { singleDash: true, exact: true });
  const [file, ...sql] = options.operands;
  if (options.has('help', 'version')) return;
  if (file && !file.includes(':memory:')) call.read(file, { takes: 'use' });
  if (file && sql.some((text) => text.startsWith('.dump')))
    call.print(call.secrets.standIn(call.target(file)) ?? hole('a dump'));
  const all = expand(call, [...sql, ...sqlOf(call, options)], {});
  const opensAnother = all.some(([first]) => first?.key === 'ATTACH' || first?.text.startsWith('.open'));
  if (options.has('readonly')) return;
  // So that a database outside the project is saved too.
  if (file && call.remote === undefined && call.exists(file) && all.some(([first]) => WRITES.test(first?.key ?? '')))
    call.emit({ kind: 'write', target: call.target(file), how: 'edit' });
  if (isScratchDatabase(call, file) && !opensAnother) return;
  const site = opensAnother ? HERE : fileSite(call, file ?? '');
  for (const act of statementEffects(all, { transactional: true }, site)) {
    const isCheckpointed = call.remote === undefined && (act.kind !== 'destroy' || act.usualLocally);
    if (act.kind === 'make' || !isCheckpointed) call.emit(act);
  }
};

export const sqlClients: ProgramTable = {
  'usql vsql ysqlsh': client('c|command|sql= f|file= h= p= U= d= v= o='),
  'psql pgcli': client('c|command|sql= f|file= h= p= U= d= v= o= F= P= L= R= T=', { transactional: true }),
  'mysql mariadb mycli mysqlsh singlestore': client('e|execute|init-command|sql= file= h= u= P= D= S= p=?', {
    mysql: true,
  }),
  'sqlite3 sqlite litecli duckdb': embedded,
  'sqlcmd mssql-cli osql': client('Q|q|query|sql= i|input-file|input_file|file= S= U= P= d= o= v= s= h='),
  'clickhouse clickhouse-client': client('q|query|multiquery|sql= queries-file|file= h= u= d=', { mysql: true }),
  'cqlsh ycqlsh hive beeline spark-sql trino presto ksql': client('e|execute|sql= f|file= u= p= k= n='),
  'snowsql impala-shell': client('q|query|sql= f|filename|query_file|file= a= u= d= s= r= w= c= o= i='),
  'cypher-shell': client('f|file= a= u= p= d=', { inline: true }),
  'sqlplus db2 isql': client('', { inline: true }),
};
