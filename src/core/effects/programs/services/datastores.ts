// Databases that are not spoken to in SQL, administration tools of those that are, search engines and queues.

import { withoutHoles } from '../../../shell/holes.js';
import { parseOptions } from '../../options.js';
import { type Invocation, type Program, type ProgramTable, withOptions } from '../../program.js';
import { inDatabase } from '../../sites/hosts.js';
import { siteOf } from '../../sites/index.js';
import { change } from './changes.js';
import { destroy, destroyBy, noteUnseenCommands } from './destroy.js';
import { type Handler, only, service } from './service.js';
import { takesSql } from './sql-clients.js';

const REDIS_WIPES =
  /^(flushall|flushdb|swapdb|shutdown nosave|cluster reset|function flush|ft\.drop(index)?|graph\.delete|replicaof(?! no)|slaveof(?! no)|debug (segfault|reload))( |$)/i;

/** A script may get its commands from its arguments, or spell them in any of Lua's kinds of string. */
const luaWipes = (code: string): boolean =>
  /(?<![\w:.-])flush(all|db)(?![\w:.-])/i.test(code) ||
  (/\b(del|unlink)\b/i.test(code) && /['"[](keys|scan)['"\]]/i.test(code));

/** Deleting a key by name is ordinary work; deleting whichever keys a scan turns up is not. */
function wipesRedis([verb = '', ...rest]: readonly string[]): boolean {
  if (/^(del|unlink)$/i.test(verb)) return rest.some((key) => key !== '' && withoutHoles(key) === '');
  if (/^eval$/i.test(verb)) return luaWipes(rest.join(' '));
  return REDIS_WIPES.test(`${verb} ${rest[0] ?? ''}`);
}

const redis = withOptions(
  'h= p= a= u= n= s= r= i= d= t= user= pass= cacert= cert= key= sni= pattern= eval= cluster=',
  ({ operands, value }, call) => {
    const typed = value('cluster') === 'call' ? operands.slice(1) : operands;
    const commands =
      typed.length > 0 ? [typed] : (call.stdin ?? '').split('\n').map((line) => line.trim().split(/\s+/));
    if (call.args.includes('--help')) return;
    const script = value('eval');
    const inScript = script !== undefined && luaWipes([call.source(script), ...typed].join(' '));
    const wipe = inScript ? ['--eval', script] : commands.find(wipesRedis);
    if (typed.length === 0) noteUnseenCommands(call, call.stdin, siteOf(call));
    if (wipe) call.emit(destroyBy('database', [call.name, ...wipe], { site: siteOf(call) }));
    const setting = commands.find((words) => /^config set$/i.test(words.slice(0, 2).join(' ')));
    if (setting) call.emit(change('configure', [call.name, ...setting.slice(0, 3)], siteOf(call)));
  },
  { stopAtOperand: true, exact: true },
);

const JS_TEXT = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const MONGO_WIPES =
  /\.(drop(?:Database|Indexes|Index|User|AllUsers|Role|AllRoles)?)\s*\(|\.(deleteMany|remove|updateMany)\s*\(\s*(?:\{\s*\}\s*)?[,)]|Command\s*\(\s*\{\s*(drop\w*)\s*:/;

/** A filter that does not start with a key and its value. */
const MONGO_BULK =
  /\.(deleteMany|remove|updateMany)\s*\(\s*\{(?!\s*["']?(?:\w*(?:_id|Id)|id|email)["']?\s*:\s*(?:[^\s{]|\{\s*\$in))/;

function runMongo(call: Invocation, script = ''): void {
  const [, drop, everyDocument, command] = MONGO_WIPES.exec(script.replace(JS_TEXT, '_')) ?? [];
  const other = /(?:getSiblingDB\(\s*['"]|^\s*use\s+)([\w-]+)/m.exec(script)?.[1];
  const site = other ? inDatabase(siteOf(call), other) : siteOf(call);
  noteUnseenCommands(call, script, site);
  const bulk = MONGO_BULK.exec(script)?.[1];
  if (everyDocument)
    call.emit(destroy('database', `applies ${everyDocument} to every document of a collection`, { site }));
  else if (drop ?? command) call.emit(destroy('database', `drops MongoDB data with ${drop ?? command}`, { site }));
  else if (bulk)
    call.emit(destroy('database', `applies ${bulk} to whichever documents fit a filter`, { site, usualLocally: true }));
}

const mongo: Program = (call) => {
  const options = parseOptions(call.args, 'eval= f|file= u= p=');
  const files = [...options.values('file'), ...options.operands.filter((operand) => operand.endsWith('.js'))];
  for (const script of [...options.values('eval'), ...files.map((file) => call.source(file)), call.stdin]) {
    runMongo(call, script);
  }
};

/** `createdb NAME`, `mysqladmin drop NAME`. */
const namesDatabase: Handler = (call, { words }) => {
  const { within: resource, ...site } = siteOf(call);
  if (call.name !== 'createdb' && !(call.name.endsWith('admin') && words.some(({ text }) => text === 'create')))
    call.emit(destroyBy('database', [call.name, ...call.args], { site, resources: resource ? [resource] : undefined }));
  else if (resource) call.emit({ kind: 'make', resource, site });
};

export const datastores: ProgramTable = {
  'redis-cli valkey-cli keydb-cli iredis': redis,
  'mongo mongosh': mongo,
  mongorestore: only({ database: '--drop', develops: '', harmless: '--version' }),
  mongoimport: only({ database: '--drop' }),
  createdb: only({ special: { '': namesDatabase } }),
  dropdb: only({ special: { '': namesDatabase }, harmless: '--version|-V' }),
  'dropuser pg_dropcluster pg_resetwal memcflush memflush': only({ database: '', harmless: '--version|-V' }),
  pg_restore: only({ database: '--clean|-c --dbname|-d', develops: '--dbname|-d' }),
  'mysqladmin mariadb-admin': only({ special: { 'create|drop': namesDatabase } }),
  nodetool: only({ database: 'decommission|removenode|assassinate|clearsnapshot|truncatehints' }),
  'zkCli.sh zkCli zookeeper-shell zookeeper-shell.sh': only({ database: 'deleteall|rmr' }),
  'etcdctl etcdutl': service('database', { database: 'compact|compaction' }),
  'influx influx3 influxdb3': service('database', { special: { '-execute, query': takesSql } }),
  cockroach: service('database', { special: { sql: takesSql } }),
  'snow dolt': only({ special: { sql: takesSql } }),
  bq: service('database', { special: { query: takesSql }, database: 'load --replace, cp --force|-f' }),
  cbt: only({ database: 'deletetable|deleteinstance|deletecluster|deletefamily|deleteallrows|deleterow' }),
  turso: service('database', { special: { 'db shell': takesSql }, reveals: 'auth token, db tokens create' }),
  'pscale neon neonctl atlas xata fauna upstash convex ticloud couchbase-cli neo4j-admin arangosh surreal': service(
    'database',
    {
      database: `branches|branch reset|restore, schema clean, import --replace|--replace-all,
        database load|restore|import --overwrite-destination`,
      reveals: 'connection-string|cs',
    },
  ),
  'edgedb gel': service('database', { special: { query: takesSql } }),
  'algolia meilisearch typesense opensearch-cli solr curator_cli pinecone weaviate-cli chroma': service('database', {
    database: 'indices|index clear',
  }),
};

// Message brokers and job queues.

/** Kafka's scripts take their verb as an option, and are installed both with and without `.sh`. */
const kafka = (names: string): string => names.replace(/\S+/g, 'kafka-$& kafka-$&.sh');

export const queues: ProgramTable = {
  [kafka('topics consumer-groups share-groups acls configs')]: only({
    storage: '--delete|--delete-offsets, --reset-offsets --execute',
    infrastructure: '--remove|--delete-config',
  }),
  [kafka('delete-records streams-application-reset')]: only({ storage: '' }),
  [kafka('storage')]: only({ storage: 'format' }),
  rabbitmqctl: service('storage', {
    storage: 'reset|force_reset|forget_cluster_node',
    infrastructure: 'delete_user|clear_*',
    depth: 1,
  }),
  'rabbitmqadmin rpk kafkactl kaf confluent pulsar-admin pulsarctl nsc temporal tctl celery rq': service('storage', {
    storage: 'topic trim-prefix|trim, empty, * clear-backlog|unsubscribe',
    harmless: 'context|profile|config, worker, call',
    depth: 4,
  }),
  nats: service('storage', {
    storage: 'stream|str|s rmm',
    harmless: 'context|ctx, pub|publish|sub|subscribe|request|req|reply',
  }),
};
