// What a script does through a service's client library, going by the verb and the noun in a method's name.

import { isOnThisMachine, type Site } from '../../model/site.js';
import { derived } from '../../shell/holes.js';
import type { Invocation } from '../program.js';
import { change, isLiveKey } from '../programs/services/changes.js';
import { destroy } from '../programs/services/destroy.js';
import { isResource, kindNamed, oneOf, parts } from '../programs/services/verbs.js';
import { applicationSite } from '../sites/databases.js';
import { type Address, addressIn, siteAt } from '../sites/hosts.js';
import { variable, withValues } from '../sites/settings.js';
import type { Script, ScriptCall } from './expressions.js';
import { resultLabel } from './result-label.js';

const DESTROYS = oneOf('delete drop destroy purge truncate terminate wipe erase');
/** Of the things that a service has, these are also in every data frame, parser and user interface. */
const EVERYDAY = oneOf('nodes? users? streams? apps? pods? zones? spaces? storage');
const CONNECTS = /client|connect|redis|engine|pool|sequelize|knex|mongo|postgres|database|from_url|elasticsearch/i;
const NAMES_ROWS = /^(id|pk|_id|email|uuid|\w+(_id|Id))(__in)?$/;

const addresses = new WeakMap<Script, Address[]>();

/** Remembers where a script connects to. */
export function noteConnection({ name, args, fields }: ScriptCall, host: Invocation, script: Script): void {
  if (!CONNECTS.test(name)) return;
  const field = (...names: string[]) => names.map((one) => fields.get(one)?.text).find(Boolean);
  const url = field('url', 'connectionString', 'dsn', 'uri') ?? args[0]?.text ?? '';
  const server = field('host');
  const address = server
    ? { host: withValues(host, server), database: field('database', 'dbname') }
    : (addressIn(withValues(host, url)) ??
      (/sqlite|duckdb|^Database/.test(name) ? { database: url.replace(/.*\//, '') } : undefined));
  if (address) addresses.set(script, [...(addresses.get(script) ?? []), address]);
}

const ORDER = ['production', 'elsewhere', 'local', 'test'];

/** Of several places, the one with most at stake. */
export function scriptSite(host: Invocation, script: Script): Site {
  const sites = (addresses.get(script) ?? []).map(siteAt);
  return sites.sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind))[0] ?? applicationSite(host.with([]));
}

const isTrue = (call: ScriptCall, ...names: string[]): boolean =>
  names.some((name) => /^true$/i.test(call.fields.get(name)?.name ?? ''));

function filterOf({ fields }: ScriptCall): string[] {
  return [...(fields.get('where')?.fields ?? fields).keys()];
}

/** Whether a call takes a whole store, or whichever rows fit a filter. */
function reachOf(call: ScriptCall): 'all' | 'some' | undefined {
  const steps = call.name.split('.');
  const method = steps.at(-1) ?? '';
  const [verb = '', ...nouns] = parts(method).filter((word) => !/^(batch|bulk|command|sync|async)$/.test(word));
  if (method === 'sync' || method === 'synchronize')
    return isTrue(call, 'force') ? 'all' : isTrue(call, 'alter') ? 'some' : undefined;
  if (steps.length < 2 && nouns.length === 0) return undefined;
  if (/\.from\.delete\.(neq|gte?|lte?|i?like|not|is)$/.test(call.name)) return 'all';
  if (/^(knex|db)\.(del|truncate)$|sheet\d*\.clear$|Client\.reset$/.test(call.name)) return 'all';
  if (/^(delete_?many|update_?many|delete_by_query)$/i.test(method))
    return filterOf(call).some((key) => NAMES_ROWS.test(key)) ? undefined : 'some';
  const owner = parts(steps.at(-2) ?? '').at(-1) ?? '';
  const isStore = (noun: string): boolean => isResource(noun) && !EVERYDAY.test(noun);
  if (/^(reset|clear|empty|flush)$/.test(verb))
    return nouns.some((noun) => /^(db|database|bucket|collection|queue)s?$/.test(noun)) ? 'all' : undefined;
  if (!DESTROYS.test(verb)) return undefined;
  if (/\.where\.(delete|destroy)_all$/.test(call.name)) return 'some';
  if (nouns.some((noun) => isStore(noun) || /^(all|objects?|blobs?|vectors)$/.test(noun))) return 'all';
  if (nouns.length > 0) return undefined;
  if (isTrue(call, 'truncate', 'delete_all', 'deleteAll') || call.fields.get('where')?.fields?.size === 0) return 'all';
  const hasArguments = call.args.length + call.fields.size > 0;
  if (verb === 'drop' && !hasArguments) return 'all';
  if (/\.(query|all)\.delete$/.test(call.name) || verb === 'truncate') return 'all';
  if (/\.(filter|exclude|filter_by|where)\.delete$/.test(call.name)) return 'some';
  // `servers.delete(id)` is a Map's, and `client.servers.delete(id)` a service's. `destroy` closes connections.
  return isStore(owner) &&
    steps.length > 2 &&
    verb === 'delete' &&
    !/^(this|self)$/.test(steps[0] ?? '') &&
    owner !== 'index'
    ? 'all'
    : undefined;
}

/** So that `db.query(Order).delete()` is known by its whole chain. A filter on a key ends the chain. */
const CHAINS =
  /\.(query|all|filter|exclude|filter_by|where|[Bb]ucket|Table|[Cc]ollection|[Ii]ndex|database|from|from\.delete|get_\w+)$|^knex$|Client$/;

export function clientCall(
  call: ScriptCall,
  host: Invocation,
  script: Script,
): { name: string; text: string } | undefined {
  if (/stripe\..*(refund|charge|payout|transfer|payment_?intent)s?\.(create|capture|confirm)$/i.test(call.name)) {
    const keys = ['STRIPE_SECRET_KEY', 'STRIPE_API_KEY'].map((name) => variable(host, name) ?? '');
    if (isLiveKey([...keys, ...host.args, host.stdin].join(' '))) host.emit(change('pay', [call.name]));
  }
  const reach = reachOf(call);
  const keepsNothing = script.databases.length > 0 && script.databases.every(Boolean);
  if (reach && !keepsNothing) {
    const site = scriptSite(host, script);
    const category = kindNamed(call.name.split('.').toReversed()) ?? 'database';
    // Where the application's database is says nothing about its buckets and servers.
    const isPlaced = category === 'database' || addresses.has(script) || !isOnThisMachine(site);
    const what = `deletes or overwrites stored data with ${call.name.replace(/^\./, '')}`;
    host.emit(
      destroy(category, what, {
        site: isPlaced ? site : undefined,
        usualLocally: reach === 'some' || undefined,
        guessed: true,
      }),
    );
  }
  if (!CHAINS.test(call.name) || filterOf(call).some((key) => NAMES_ROWS.test(key))) return undefined;
  return { name: call.name, text: derived(resultLabel(call.name), call.receiver?.text) };
}
