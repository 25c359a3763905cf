// What an HTTP request would destroy. The developer's own server on loopback is theirs to exercise; a datastore is not.

import { unescape as decodePercents } from 'node:querystring';
import type { Act } from '../../../model/effect.js';
import { isLocalHost, siteAt } from '../../sites/hosts.js';
import { withNames } from '../../sites/index.js';
import { change, isLiveKey, makesPublic } from './changes.js';
import { destroyBy, type ServiceLoss } from './destroy.js';
import { sqlEffects } from './sql.js';
import { isTrifle, kindNamed, parts, verbIn } from './verbs.js';

/** Every text may contain holes. */
export interface HttpRequest {
  readonly method: string;
  readonly url: string;
  readonly body?: string;
  /** Whatever it signs in with. */
  readonly credentials?: string;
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
/** Endpoints that only a datastore has, on whichever port. */
const DATASTORE_PATH = /\/(_delete_by_query|_data_stream|_snapshot|admin\/tsdb|solr)(\/|$)/;
/** Cursors, caches and an issue's marks and comments: one request puts them back. */
const REVERSIBLE_PATH =
  /\/(_search\/scroll|_pit|actions\/caches|(issues|pulls)\/comments|\d+\/(labels|reactions|assignees|requested_reviewers|lock))(\/[^/]*)?$/;
/** In a datastore's path, what comes before the name of an index or a collection. */
const GENERIC = /^(_.*|v?\d+|api|indexes|collections|solr|queues)$/;
const SQL_PATH = /\/(_?sql|query|statements?|exec|execute|pipeline|commit)\/?$/i;
const SQL_FIELD = /"(?:query|sql|stmt|statement|q)"\s*:\s*"((?:[^"\\]|\\.)*)"/g;
const BULK_DELETE = /<delete>|"delete"\s*:\s*\{|"action"\s*:\s*"(delete\w*|clear)"|"operation"\s*:\s*"move"/i;

/** Requests that are sent as a POST, and only ask or sign in. */
const ONLY_ASKS =
  /\/_?(m?search|query|count|graphql|gql|login|signin|token|auth\w*|sessions?|health\w*|validate|preview|rpc)\/?$/i;
const PAYMENT_HOSTS = /^(api(-m)?\.paypal\.com|connect\.squareup\.com|api\.paddle\.com|.*-live\.adyen\w*\.com)$/;

export function httpEffects(request: HttpRequest): Act[] {
  const losses = lossesOf(request);
  return losses.length > 0 ? losses : changesOf(request);
}

function changesOf({ method, url, body = '', credentials = '' }: HttpRequest): Act[] {
  const [, host = '', , path = ''] = URL_PARTS.exec(url) ?? [];
  const verb = method.toUpperCase();
  if (!/^(POST|PUT|PATCH)$/.test(verb) || isLocalHost(host)) return [];
  if (ONLY_ASKS.test(path) && !/\bmutation\b/.test(body)) return [];
  const words = [verb, host + path];
  if (isLiveKey(credentials) || PAYMENT_HOSTS.test(host)) return [change('pay', words)];
  if (/repos|gists|projects|buckets?|storage|permissions/.test(path) && makesPublic(` ${body}`))
    return [change('expose', words)];
  if (/\/(branches\/.+\/protection|rulesets\/\d+)/.test(path)) return [change('override', words)];
  return [change('write', words, siteAt({ host }))];
}

function lossesOf({ method, url, body = '' }: HttpRequest): Act[] {
  const [, host = '', port = '', path = '', query = ''] = URL_PARTS.exec(url) ?? [];
  const isDatastore = Object.hasOwn(DATASTORE_PORTS, port) || DATASTORE_PATH.test(path);
  if (isLocalHost(host) && !isDatastore) return [];

  const fields = new URLSearchParams(`${query}&${body.startsWith('{') ? '' : body}`);
  const verb = (fields.get('_method') ?? method).toUpperCase();
  const segments = path.split('/').filter(Boolean);
  const kind: ServiceLoss = kindNamed(segments.toReversed()) ?? (isDatastore ? 'database' : 'infrastructure');
  const site = withNames(siteAt({ host, port }), segments.filter((name) => !GENERIC.test(name)).slice(0, 1));
  const request = (...detail: string[]): Act[] => [
    destroyBy(kind, [verb, `${host}${port && `:${port}`}${path}`, ...detail], { site }),
  ];

  if (verb === 'DELETE') return REVERSIBLE_PATH.test(path) ? [] : request();
  const action = fields.get('Action') ?? fields.get('action');
  if (action && (verbIn(action) === 'destroys' || /^(DELETE|UNLOAD)/.test(action))) return request(action);
  if (verb === 'GET' || verb === 'HEAD' || verb === 'OPTIONS') return [];

  if (endsInDestructiveVerb(segments)) return request();
  if (path.includes('/git/refs/') && /\bforce"?\s*[:=]\s*true\b/.test(body)) return request('with force');
  if (/\/(_bulk|update|batch|operation)$/.test(path) && BULK_DELETE.test(body)) return request('with deletions');
  const mutation = destructiveMutation(body);
  if (mutation) return request(mutation);
  if (!SQL_PATH.test(path) && DATASTORE_PORTS[port] !== 'ClickHouse' && !host.includes('clickhouse')) return [];
  const embedded = [...body.matchAll(SQL_FIELD)].map(([, text = '']) => unescapeJson(text));
  return [...embedded, ...fields.getAll('query'), ...fields.getAll('q'), body].flatMap((sql) => sqlEffects(sql, site));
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
