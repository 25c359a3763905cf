// What an HTTP request would destroy. The developer's own server on loopback is theirs to exercise; a datastore is not.

import { unescape as decodePercents } from 'node:querystring';
import { isThisMachine } from '../../../../base/addresses.js';
import type { Act } from '../../../model/effect.js';
import { destroyBy, type ServiceLoss } from './destroy.js';
import { sqlEffects } from './sql.js';
import { isTrifle, kindNamed, parts, verbIn } from './verbs.js';

/** Every text may contain holes. */
export interface HttpRequest {
  readonly method: string;
  readonly url: string;
  readonly body?: string;
}

const DATASTORE_PORTS: Readonly<Record<string, string>> = {
  2379: 'etcd',
  4646: 'Nomad',
  5984: 'CouchDB',
  6333: 'Qdrant',
  7474: 'Neo4j',
  7700: 'Meilisearch',
  8086: 'InfluxDB',
  8108: 'Typesense',
  8123: 'ClickHouse',
  8200: 'Vault',
  8428: 'VictoriaMetrics',
  8500: 'Consul',
  8529: 'ArangoDB',
  8983: 'Solr',
  9200: 'Elasticsearch',
  15672: 'RabbitMQ',
  19530: 'Milvus',
};

const URL_PARTS = /^(?:[a-z][a-z0-9+.-]*:\/\/)?(?:[^/?#@]*@)?(\[[^\]]*\]|[^/?#:]*)(?::([^/?#]*))?([^?#]*)\??([^#]*)/i;
/** Names that lead to this machine by convention. */
const LOCAL_NAME = /^(|.*\.localhost|host\.docker\.internal)$/i;
/** Endpoints that only a datastore has, on whichever port. */
const DATASTORE_PATH = /\/(_delete_by_query|_data_stream|_snapshot|admin\/tsdb|solr)(\/|$)/;
/** Cursors, caches and an issue's marks and comments: one request puts them back. */
const REVERSIBLE_PATH =
  /\/(_search\/scroll|_pit|actions\/caches|(issues|pulls)\/comments|\d+\/(labels|reactions|assignees|requested_reviewers|lock))(\/[^/]*)?$/;
const SQL_PATH = /\/(_?sql|query|statements?|exec|execute|pipeline|commit)\/?$/i;
const SQL_FIELD = /"(?:query|sql|stmt|statement|q)"\s*:\s*"((?:[^"\\]|\\.)*)"/g;
const BULK_DELETE = /<delete>|"delete"\s*:\s*\{|"action"\s*:\s*"(delete\w*|clear)"|"operation"\s*:\s*"move"/i;

export function httpEffects({ method, url, body = '' }: HttpRequest): Act[] {
  const [, host = '', port = '', path = '', query = ''] = URL_PARTS.exec(url) ?? [];
  const isDatastore = Object.hasOwn(DATASTORE_PORTS, port) || DATASTORE_PATH.test(path);
  if ((isThisMachine(host) || LOCAL_NAME.test(host)) && !isDatastore) return [];

  const fields = new URLSearchParams(`${query}&${body.startsWith('{') ? '' : body}`);
  const verb = (fields.get('_method') ?? method).toUpperCase();
  const segments = path.split('/').filter(Boolean);
  const kind: ServiceLoss = kindNamed(segments.toReversed()) ?? (isDatastore ? 'database' : 'infrastructure');
  const request = (...detail: string[]): Act[] => [
    destroyBy(kind, [verb, `${host}${port && `:${port}`}${path}`, ...detail]),
  ];

  if (verb === 'DELETE') return REVERSIBLE_PATH.test(path) ? [] : request();
  const action = fields.get('Action') ?? fields.get('action');
  if (action && (verbIn(action) === 'destroys' || /^(DELETE|UNLOAD)/.test(action))) return request(action);
  if (verb === 'GET' || verb === 'HEAD' || verb === 'OPTIONS') return [];

  if (endsInDestructiveVerb(segments)) return request();
  if (/\/(_bulk|update|batch|operation)$/.test(path) && BULK_DELETE.test(body)) return request('with deletions');
  const mutation = destructiveMutation(body);
  if (mutation) return request(mutation);
  if (!SQL_PATH.test(path) && DATASTORE_PORTS[port] !== 'ClickHouse' && !host.includes('clickhouse')) return [];
  const embedded = [...body.matchAll(SQL_FIELD)].map(([, text = '']) => unescapeJson(text));
  return [...embedded, ...fields.getAll('query'), ...fields.getAll('q'), body].flatMap((sql) => sqlEffects(sql));
}

const unescapeJson = (text: string): string =>
  text.replace(/\\(.)/g, (_, char) => ('nrt'.includes(char) ? '\n' : char));

/** `/job/x/doDelete`, `/indexes/x/clear`, `/api/chat.delete`, `/v1/queues/x:purge`. */
function endsInDestructiveVerb(segments: readonly string[]): boolean {
  const last = decodePercents(segments.at(-1) ?? '').replaceAll('.', '-');
  if (isTrifle(parts(segments.at(-2) ?? '').at(-1)) || last === '_flush') return false;
  return last === 'clear' || last === 'deleterange' || verbIn(last) === 'destroys';
}

/** The name of a GraphQL mutation's field that destroys something. */
function destructiveMutation(body: string): string | undefined {
  const start = body.search(/(^|["=\s])mutation\b/);
  if (start < 0) return undefined;
  const text = body.startsWith('{') ? unescapeJson(body.slice(start + 1)) : body.slice(start);
  const code = text.replace(/"(?:[^"\\]|\\.)*"?/g, '""');
  return code.match(/\b\w+(?=\s*\()/g)?.find((field) => verbIn(field) === 'destroys' && !parts(field).some(isTrifle));
}
