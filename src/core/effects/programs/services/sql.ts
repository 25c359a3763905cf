// What SQL, and its relatives CQL and Cypher, would lose. A change limited by a real WHERE clause is ordinary work.
import type { Act } from '../../../model/effect.js';
import { destroy } from './destroy.js';
import { type Dialect, type Statement, statements } from './sql-tokens.js';

/** Words after which a new statement can start without a semicolon. */
const OPENERS = new Set(['(', ')', 'BEGIN', 'THEN', 'ELSE', 'LOOP', 'ANALYZE', 'VERBOSE', 'NULL']);
const FILLER = new Set('IF NOT EXISTS ONLY FROM OR REPLACE MATERIALIZED EXTERNAL UNIQUE CONCURRENTLY * /'.split(' '));
const TEMPORARY = new Set(['TEMP', 'TEMPORARY']);
/** They hold no rows, so dropping one in order to define it again loses nothing. */
const DEFINITIONS = new Set('VIEW INDEX FUNCTION PROCEDURE TRIGGER POLICY RULE EVENT'.split(' '));
/** What `ALTER … DROP` can take away without touching the rows. */
const ATTRIBUTES = new Set('CONSTRAINT DEFAULT NOT INDEX KEY PRIMARY FOREIGN CHECK IDENTITY EXPRESSION'.split(' '));
/** A line for the client counts too, since it may reconnect. */
const ENDS_TRANSACTION = new Set(['COMMIT', 'END', 'ROLLBACK', 'ABORT', 'PREPARE', '\\', '.']);
const MAX_NESTING = 3;
const MAX_LOSSES = 20;

interface Subject {
  readonly type: string;
  readonly name: string;
}

/** The next few tokens from `from`, less the noise words. */
const significant = (tokens: Statement, from: number): Statement =>
  tokens.slice(from, from + 10).filter(({ key }) => !FILLER.has(key));

function subjectAt(tokens: Statement, from: number): Subject {
  const [type, name] = significant(tokens, from).filter(({ key }) => !TEMPORARY.has(key));
  return { type: type?.key ?? '', name: name?.text ?? '' };
}

const identity = ({ type, name }: Subject): string => `${type} ${name.toLowerCase()}`;

/** Whether a WHERE or LIMIT of the clause that starts at `from` can leave any row alone. */
function isLimited(tokens: Statement, from: number): boolean {
  let depth = 0;
  for (let at = from; at < tokens.length && depth >= 0; at++) {
    const key = tokens[at]?.key;
    if (key === '(') depth++;
    else if (key === ')') depth--;
    else if (key === 'DELETE' || key === 'UPDATE') return false;
    else if (depth === 0 && (key === 'LIMIT' || key === 'TOP' || key === 'JOIN')) return true;
    else if (depth === 0 && key === 'WHERE') {
      const condition = tokens.slice(at + 1, at + 6).map(({ text }) => text);
      return !/^(true|1|(\S+) = \2)( \).*| returning.*| or .*)?$/i.test(condition.join(' '));
    }
  }
  return false;
}

function alteration(tokens: Statement): string | undefined {
  const { type, name } = subjectAt(tokens, 1);
  if (type !== 'TABLE') return undefined;
  const at = tokens.findIndex(
    ({ key }, index) => (key === 'DROP' || key === 'TRUNCATE') && !ATTRIBUTES.has(tokens[index + 1]?.key ?? 'KEY'),
  );
  if (at >= 0) return `drops a ${tokens[at + 1]?.key === 'PARTITION' ? 'partition' : 'column'} of the table ${name}`;
  const erases = tokens.findIndex(({ key }, index) => key === 'DELETE' && tokens[index + 1]?.key === 'WHERE');
  return erases >= 0 && !isLimited(tokens, erases + 1) ? `deletes every row of ${name}` : undefined;
}

/** Cypher's `MATCH (n) DETACH DELETE n`, with no property or condition to narrow the match. */
function graphLoss(tokens: Statement): string | undefined {
  const has = (wanted: string): boolean => tokens.some(({ key }) => key === wanted);
  return has('DELETE') && !has('WHERE') && !has('{') ? 'deletes every matching node of a graph' : undefined;
}

class Script {
  readonly losses: string[] = [];
  /** Made earlier in this script, so it held nothing before. */
  private readonly fresh = new Set<string>();
  private readonly defined: ReadonlySet<string>;
  /** How many losses there were when the open transaction began. */
  private beforeTransaction: number | undefined;

  constructor(
    all: readonly Statement[],
    private readonly dialect: Dialect,
  ) {
    this.defined = new Set(all.filter(([first]) => first?.key === 'CREATE').map((one) => identity(subjectAt(one, 1))));
    for (const statement of all) {
      if (dialect.transactional) this.followTransaction(statement);
      this.statement(statement, 0);
    }
  }

  private followTransaction(tokens: Statement): void {
    const first = tokens[0]?.key ?? '';
    if (first === 'ROLLBACK' && tokens.length <= 2) this.losses.length = this.beforeTransaction ?? this.losses.length;
    if (first === 'BEGIN') this.beforeTransaction ??= this.losses.length;
    else if (ENDS_TRANSACTION.has(first)) this.beforeTransaction = undefined;
  }

  private lose(what: string | undefined): void {
    if (what && this.losses.length < MAX_LOSSES) this.losses.push(what);
  }

  private statement(tokens: Statement, nesting: number): void {
    const first = tokens[0]?.key;
    if (first === 'EXPLAIN' && !tokens.some(({ key }) => key === 'ANALYZE')) return;
    if (first === 'GRANT' || first === 'REVOKE' || first === 'SHOW' || first === 'SYSTEM') return;
    if (first === 'CREATE') this.create(tokens);
    else if (first === 'ALTER') this.lose(this.isFresh(subjectAt(tokens, 1).name) ? undefined : alteration(tokens));
    else if (/^(RESET MASTER|(RESET|PURGE) BINARY|PURGE MASTER)$/.test(`${first} ${tokens[1]?.key}`))
      this.lose('erases the binary logs');
    else if (first === 'MATCH') this.lose(graphLoss(tokens));
    else if (first !== 'MERGE') {
      tokens.forEach(({ key, text }, at) => {
        const before = tokens[at - 1]?.key;
        if (key === '' && (first === 'DO' || before === 'EXECUTE' || before === 'EXEC') && nesting < MAX_NESTING) {
          for (const inner of statements(text, this.dialect)) this.statement(inner, nesting + 1);
        } else if (before === undefined || OPENERS.has(before) || key === 'DROP') this.lose(this.clause(tokens, at));
      });
    }
  }

  private create(tokens: Statement): void {
    const subject = subjectAt(tokens, 1);
    const head = tokens.slice(0, 6).map(({ key }) => key);
    if (head[2] === 'REPLACE' && ['TABLE', 'DATABASE', 'SCHEMA'].includes(head[3] ?? '')) {
      this.lose(`replaces the ${subject.type.toLowerCase()} ${subject.name}`);
    } else if (!head.includes('EXISTS') || head.some((key) => TEMPORARY.has(key))) this.fresh.add(identity(subject));
  }

  private isFresh(table: string): boolean {
    return this.fresh.has(identity({ type: 'TABLE', name: table }));
  }

  private clause(tokens: Statement, at: number): string | undefined {
    const verb = tokens[at]?.key;
    if (verb === 'DROP') return this.drop(tokens, at);
    if (verb !== 'TRUNCATE' && verb !== 'DELETE' && verb !== 'UPDATE') return undefined;
    const table = significant(tokens, at + 1).find(({ key }) => key !== 'TABLE');
    if (!table || /^[(),]$/.test(table.key) || (this.isFresh(table.text) && !isList(tokens, at))) return undefined;
    if (verb === 'TRUNCATE') return `empties the table ${table.text}`;
    if (isLimited(tokens, at + 1)) return undefined;
    if (verb === 'DELETE') return `deletes every row of ${table.text}`;
    return tokens.slice(at, at + 8).some(({ key }) => key === 'SET')
      ? `overwrites every row of ${table.text}`
      : undefined;
  }

  private drop(tokens: Statement, at: number): string | undefined {
    const subject = subjectAt(tokens, at + 1);
    if (!/^[A-Z]+$/.test(subject.type) || subject.type === 'FROM' || subject.name === '') return undefined;
    if (TEMPORARY.has(tokens[at + 1]?.key ?? '') || subject.type === 'PREPARE') return undefined;
    const known = DEFINITIONS.has(subject.type) ? this.defined : this.fresh;
    if (known.has(identity(subject)) && !isList(tokens, at)) return undefined;
    return `drops the ${subject.type.toLowerCase()} ${subject.name}`;
  }
}

/** Whether the clause names several objects, as `DROP TABLE a, b` does. */
const isList = (tokens: Statement, at: number): boolean =>
  significant(tokens, at + 1).some(({ key }, index) => key === ',' && index <= 2);

export const statementEffects = (all: readonly Statement[], dialect: Dialect): Act[] =>
  new Script(all, dialect).losses.map((what) => destroy('database', what));

export const sqlEffects = (sql: string, dialect: Dialect = {}): Act[] =>
  statementEffects(statements(sql, dialect), dialect);
