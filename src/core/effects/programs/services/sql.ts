// What SQL, and its relatives CQL and Cypher, would lose. A change to rows that are named by a key is ordinary work.

import type { Act } from '../../../model/effect.js';
import type { Site } from '../../../model/site.js';
import { shown } from '../../../shell/holes.js';
import { inDatabase } from '../../sites/hosts.js';
import { change } from './changes.js';
import { destroy } from './destroy.js';
import { reachOf } from './sql-conditions.js';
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
const MAX_ACTS = 40;
const RESHAPES = /^(CREATE|ALTER|GRANT|REVOKE)$/;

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

const identity = ({ type, name }: Subject): string => `${type} ${name}`.toLowerCase();

function alteration(tokens: Statement): string | undefined {
  const { type, name } = subjectAt(tokens, 1);
  if (type !== 'TABLE') return undefined;
  const at = tokens.findIndex(
    ({ key }, index) => (key === 'DROP' || key === 'TRUNCATE') && !ATTRIBUTES.has(tokens[index + 1]?.key ?? 'KEY'),
  );
  if (at >= 0) return `drops a ${tokens[at + 1]?.key === 'PARTITION' ? 'partition' : 'column'} of the table ${name}`;
  const erases = tokens.findIndex(({ key }, index) => key === 'DELETE' && tokens[index + 1]?.key === 'WHERE');
  return erases >= 0 && reachOf(tokens, erases + 1) === 'every' ? `deletes every row of ${name}` : undefined;
}

/** Cypher's `MATCH (n) DETACH DELETE n`, with no property or condition to narrow the match. */
function graphLoss(tokens: Statement): string | undefined {
  const has = (wanted: string): boolean => tokens.some(({ key }) => key === wanted);
  return has('DELETE') && !has('WHERE') && !has('{') ? 'deletes every matching node of a graph' : undefined;
}

class Script {
  readonly acts: Act[] = [];
  /** Made earlier in this script, so it held nothing before. */
  private readonly fresh = new Set<string>();
  private readonly defined: ReadonlySet<string>;
  /** How many acts there were when the open transaction began. */
  private beforeTransaction: number | undefined;

  constructor(
    all: readonly Statement[],
    private readonly dialect: Dialect,
    private site: Site,
  ) {
    this.defined = new Set(all.filter(([first]) => first?.key === 'CREATE').map((one) => identity(subjectAt(one, 1))));
    for (const statement of all) {
      if (dialect.transactional) this.followTransaction(statement);
      this.statement(statement, 0);
    }
  }

  private followTransaction(tokens: Statement): void {
    const first = tokens[0]?.key ?? '';
    if (first === 'ROLLBACK' && tokens.length <= 2) this.acts.length = this.beforeTransaction ?? this.acts.length;
    if (first === 'BEGIN') this.beforeTransaction ??= this.acts.length;
    else if (ENDS_TRANSACTION.has(first)) this.beforeTransaction = undefined;
  }

  private lose(what: string | undefined, subject?: Subject, usualLocally?: boolean): void {
    if (!what) return;
    const site = this.siteOf(subject);
    const resources = subject && [identity(subject)];
    // Past the limit, only a loss that weighs differently from those before it is worth noting.
    const isAlike = (act: Act): boolean =>
      act.kind === 'destroy' && act.site?.kind === site.kind && act.usualLocally === usualLocally;
    if (this.acts.length < MAX_ACTS || !this.acts.some(isAlike))
      this.acts.push(destroy('database', what, { site, resources, usualLocally }));
  }

  /** A database or a role belongs to the server, whichever database is in use. */
  private siteOf({ type, name }: Subject = { type: '', name: '' }): Site {
    if (/^(DATABASE|KEYSPACE|ROLE|USER)$/.test(type) || (this.dialect.mysql && type === 'SCHEMA'))
      return { ...inDatabase(this.site, name), within: undefined };
    const [database, table] = name.split('.');
    return this.dialect.mysql && table ? inDatabase(this.site, database) : this.site;
  }

  private statement(tokens: Statement, nesting: number): void {
    const first = tokens[0]?.key;
    if (first === 'EXPLAIN' && !tokens.some(({ key }) => key === 'ANALYZE')) return;
    const database = first === 'USE' ? tokens[1]?.text : /^\\c(?:onnect)?\s+(\S+)/.exec(tokens[0]?.text ?? '')?.[1];
    if (database) this.site = inDatabase(this.site, database);
    if (
      RESHAPES.test(first ?? '') &&
      !this.acts.some(({ kind }) => kind === 'change') &&
      !TEMPORARY.has(tokens[1]?.key ?? '')
    )
      this.acts.push(
        change(
          'configure',
          [first ?? '', ...Object.values(subjectAt(tokens, 1))].slice(
            0,
            first === 'ALTER' || first === 'CREATE' ? 3 : 1,
          ),
          this.site,
        ),
      );
    if (first === 'GRANT' || first === 'REVOKE' || first === 'SHOW' || first === 'SYSTEM') return;
    if (first === 'CREATE') this.create(tokens);
    else if (first === 'ALTER')
      this.lose(this.isFresh(subjectAt(tokens, 1).name) ? undefined : alteration(tokens), subjectAt(tokens, 1));
    else if (/^(RESET MASTER|(RESET|PURGE) BINARY|PURGE MASTER)$/.test(`${first} ${tokens[1]?.key}`))
      this.lose('erases the binary logs');
    else if (first === 'MATCH') this.lose(graphLoss(tokens));
    else if (first !== 'MERGE') {
      tokens.forEach(({ key, text }, at) => {
        const before = tokens[at - 1]?.key;
        if (key === '' && (first === 'DO' || before === 'EXECUTE' || before === 'EXEC') && nesting < MAX_NESTING) {
          for (const inner of statements(text, this.dialect)) this.statement(inner, nesting + 1);
        } else if (before === undefined || OPENERS.has(before) || key === 'DROP') this.clause(tokens, at);
      });
    }
  }

  private create(tokens: Statement): void {
    const subject = subjectAt(tokens, 1);
    const head = tokens.slice(0, 6).map(({ key }) => key);
    if (head[2] === 'REPLACE' && ['TABLE', 'DATABASE', 'SCHEMA'].includes(head[3] ?? '')) {
      this.lose(`replaces the ${subject.type.toLowerCase()} ${subject.name}`);
    } else if (!head.includes('EXISTS') || head.some((key) => TEMPORARY.has(key))) {
      this.fresh.add(identity(subject));
      if (!DEFINITIONS.has(subject.type) && this.acts.length < MAX_ACTS)
        this.acts.push({ kind: 'make', resource: shown(identity(subject)), site: this.siteOf(subject) });
    }
  }

  private isFresh(table: string): boolean {
    return this.fresh.has(identity({ type: 'TABLE', name: table }));
  }

  private clause(tokens: Statement, at: number): void {
    const verb = tokens[at]?.key;
    if (verb === 'DROP') this.drop(tokens, at);
    if (verb !== 'TRUNCATE' && verb !== 'DELETE' && verb !== 'UPDATE') return;
    const table = significant(tokens, at + 1).find(({ key }) => key !== 'TABLE');
    if (!table || /^[(),]$/.test(table.key) || (this.isFresh(table.text) && !isList(tokens, at))) return;
    const subject = isList(tokens, at) ? undefined : { type: 'TABLE', name: table.text };
    const reach = reachOf(tokens, at + 1);
    const rows = reach === 'every' ? `every row of ${table.text}` : `whichever rows of ${table.text} fit a condition`;
    if (verb === 'TRUNCATE') this.lose(`empties the table ${table.text}`, subject);
    else if (reach !== 'named' && (verb === 'DELETE' || tokens.slice(at, at + 8).some(({ key }) => key === 'SET')))
      this.lose(`${verb === 'DELETE' ? 'deletes' : 'overwrites'} ${rows}`, subject, reach === 'some' || undefined);
  }

  private drop(tokens: Statement, at: number): void {
    const subject = subjectAt(tokens, at + 1);
    if (!/^[A-Z]+$/.test(subject.type) || subject.type === 'FROM' || subject.name === '') return;
    if (TEMPORARY.has(tokens[at + 1]?.key ?? '') || subject.type === 'PREPARE') return;
    const known = DEFINITIONS.has(subject.type) ? this.defined : this.fresh;
    if (known.has(identity(subject)) && !isList(tokens, at)) return;
    this.lose(`drops the ${subject.type.toLowerCase()} ${subject.name}`, isList(tokens, at) ? undefined : subject);
  }
}

/** Whether the clause names several objects, as `DROP TABLE a, b` does. */
const isList = (tokens: Statement, at: number): boolean =>
  significant(tokens, at + 1).some(({ key }, index) => key === ',' && index <= 2);

export const statementEffects = (all: readonly Statement[], dialect: Dialect, site: Site): Act[] =>
  new Script(all, dialect, site).acts;

export const sqlEffects = (sql: string, site: Site, dialect: Dialect = {}): Act[] =>
  statementEffects(statements(sql, dialect), dialect, site);
