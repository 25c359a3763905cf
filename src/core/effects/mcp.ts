// An MCP tool is a program that nobody has described: its name's verb and its arguments' names say what it does.

import { expandHome } from '../../base/paths.js';
import type { ServiceChange } from '../model/effect.js';
import { HERE, isOnThisMachine, type Site, saysProduction } from '../model/site.js';
import { isSecretName } from '../secrets/names.js';
import { secretFieldsOf } from '../secrets/redact.js';
import type { Invocation } from './program.js';
import { givenAway } from './programs/network/logins.js';
import { CONFIGURES, change, DEPLOYS, LOOKS, makesPublic } from './programs/services/changes.js';
import { destroyBy, phrase } from './programs/services/destroy.js';
import { httpEffects } from './programs/services/http.js';
import { sqlEffects } from './programs/services/sql.js';
import { isTrifle, kindNamed, parts, verbIn } from './programs/services/verbs.js';
import { addressIn, inDatabase } from './sites/hosts.js';

type Input = Readonly<Record<string, unknown>>;

const PATH =
  /^(paths?|files?|file_?(paths?|names?)|(relative|absolute|local|dir|target)_?(path|file)|dir|directory|folder)$/i;
const SOURCE = /^(source|src|from|old)(_?(path|file))?$/i;
const DESTINATION = /^(destination|dest|dst|to|target|new)(_?(path|file))?$/i;
const CONTENT = /^(contents?|text|data)$/i;
const ADDRESS = /^(urls?|uri|endpoint|href)$/i;
const COMMAND = /^(commands?|cmd|command_?line|(shell|cli|bash)_?command)$/i;
const SQL = /^(sql|query|queries|statements?|sql_?(query|statements?)|cypher)$/i;
const FOLDER = /^(cwd|workdir|working_?dir(ectory)?)$/i;
const MACHINE = /^(host(name)?|(container|pod|sandbox|instance|connection)(_?(id|name))?)$/i;
/** With one of these beside it, a path names something in a service rather than on a disk. */
const SERVICE_SCOPE = /^(owner|repo|repository|bucket(_?name)?|(project|drive|site|space)_?id|method)$/i;

const CONNECTION = /^(connection_?(string|ur[li])|(database|db)_?ur[li]|env(ironment)?_?var(iable)?s)$/i;
/** Handing a secret to such a tool is what it is for. */
const KEEPS_SECRETS = /^(secrets?|env|credentials?|variables?|login|auth|authenticate|connect)$/;
const MAX_DEPTH = 12;

const SERVICE_NOUN = /^(secrets?|objects?|buckets?|blobs?|collections?|keys?|repo|repository)$/;

const WRITES = /^(write|save|create|put|download|export|screenshot)$/;
const EDITS = /^(edit|update|replace|patch|insert|modify|append)$/;
const LISTS = /^(list|ls|tree|find|glob|search|info|stat|exists|directory)$/;
const READS = /^(get|list|read|search|fetch)$/;
const SENDS = /^(send|post|reply|forward|share|push|publish|tweet|upload|merge)$/;
const MESSAGE = /^(comment|issue|pull|review|gist|message|email|discussion)$/;
const RUNS = /^(run|exec|execute|shell|bash|terminal|command|process|call|cli)$/;
const QUERIES = /^(sql|query|execute|exec|run|migration|statement|transaction|cypher)$/;
/** Said of a page, an editor or a picture, these verbs lose nothing. */
const PASSING =
  /^(browser|page|tab|console|cookies?|drag|breakpoints?|highlights?|background|selection|filters?|todos?|symbol|lines?|process|session)$/;

const HOLDS_NOTHING =
  /^(context|conversation|chat|thinking|thoughts?|state|form|input|field|text|search|view|viewport|zoom|camera|layout|format|formatting|notifications?|timers?|logs?|outputs?|errors?|diagnostics|markers?|mocks?|network|clipboard|screen|terminal|kernel|repl|status|connection|playwright|emulation)$/;
const PAYS = /^(refunds?|payouts?|charges?|pay|purchase|buy)$/;
const PLACE =
  /^(env|environment|stage|target|context|namespace|cluster|profile|host|database|db|app|project|service|stack|workspace)(_?(id|name|ref))?$/i;
const IDENTIFIES =
  /(^|_)(id|name|number)$|[a-z](Id|Name|Number)$|^(owner|repo|channel|to|range|key|table|bucket|branch)$/;
const PROSE = /^(contents?|text|body|message|description|title|code|files|query|sql)$/i;

/** The texts under the keys that match. */
const texts = (input: Input, key: RegExp): string[] =>
  Object.entries(input)
    .flatMap(([name, value]) => (key.test(name) ? [value].flat() : []))
    .filter((value): value is string => typeof value === 'string' && value !== '');

export function mcpEffects(call: Invocation, server: string, name: string, input: Input): void {
  const words = parts(name);
  const says = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  const [remote] = texts(input, MACHINE);
  const onDisk =
    remote === undefined && !says(SERVICE_NOUN) && !Object.keys(input).some((key) => SERVICE_SCOPE.test(key));
  const rehearses = input.dryRun === true || input.dry_run === true;
  const operation = [name, ...texts(input, /^(action|operation|op)$/)];
  const destroys =
    !rehearses &&
    !says(PASSING) &&
    !words.some(isTrifle) &&
    (operation.some(isDestructive) || overwrites(words, input));
  const site = siteOf(server, input);
  const ids = identifiersIn(input);
  const noun = words.slice(1).join(' ');
  const resources = texts(input, /name$/i).map((one) => `${server} ${noun} ${one}`);
  if (words[0] === 'create') for (const resource of resources) call.emit({ kind: 'make', resource, site });
  const how = destroys || rehearses || verbOf(words) === undefined ? undefined : changeOf(server, words, input);
  if (how) call.emit(change(how, [server, name, ...ids], site));
  const paths = onDisk ? texts(input, PATH).map((path) => expandHome(path, call.facts.home)) : [];

  for (const path of paths) {
    if (destroys) call.remove(path, { recursive: true });
    else if (says(EDITS) || says(/^(delete|remove)$/)) call.write(path, undefined, { how: 'edit' });
    else if (says(WRITES)) call.write(path, texts(input, CONTENT)[0], { how: says(LISTS) ? 'create' : 'replace' });
    else if (says(LISTS)) call.read(path, { takes: 'names' });
    else if (says(/^(upload|attach|send)$/)) call.upload(texts(input, ADDRESS)[0] ?? server, call.read(path));
    else call.print(call.read(path));
  }
  if (onDisk && says(/^(move|rename|copy)$/)) transfer(call, input, says(/^copy$/) ? 'cp' : 'mv');
  if (destroys && paths.length === 0)
    call.emit(
      destroyBy(kindNamed([name, server]) ?? 'infrastructure', [server, ...operation, ...ids], { site, resources }),
    );
  else if (says(/^secrets?$/) && says(/^(put|set|update|write|rotate)$/))
    call.emit(destroyBy('secret', [server, name]));
  else if (says(/^publish$/) && says(/^(package|crate|gem)$/)) call.emit(destroyBy('publish', [server, name]));
  if (verbIn(name) !== 'destroys' && !says(READS) && (says(SENDS) || (says(/^(create|add|write)$/) && says(MESSAGE))))
    call.emit({ kind: 'share', what: phrase([`sends something through ${server} (${name})`, ...ids].join(' ')) });

  if (paths.length === 0 && !says(KEEPS_SECRETS) && !isOnThisMachine(site))
    call.disclose(server, toldIn(input).join('\n'));

  const [method = 'GET'] = texts(input, /^method$/i);
  const body = typeof input.body === 'string' ? input.body : JSON.stringify(input.body);
  const urls = texts(input, ADDRESS).filter((url) => /^https?:\/\//i.test(url));
  for (const url of urls) {
    call.connect(url);
    call.disclose(url, givenAway(call, url, []));
  }
  for (const url of texts(input, ADDRESS).filter((one) => one.startsWith('file:///')))
    call.print(call.read(url.slice(7)));
  const targets = urls.length > 0 ? urls : texts(input, /^(path|endpoint)$/).map((path) => `${server}/${path}`);
  if ('method' in input)
    for (const url of targets) for (const act of httpEffects({ method, url, body })) call.emit(act);

  if (says(RUNS)) for (const command of texts(input, COMMAND)) run(call, command, input, remote);
  if (says(QUERIES) && !says(/^(search|docs|explain)$/)) {
    for (const act of texts(input, SQL).flatMap((sql) => sqlEffects(sql, site))) call.emit(act);
  }
}

/** The texts among the arguments, without logins. Addresses and commands are judged as such. */
function toldIn(value: unknown, depth = 0): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return [];
  const entries = Object.entries(value);
  const logins = secretFieldsOf(entries);
  const isLeftOut = (key: string): boolean =>
    isSecretName(key) ||
    logins.includes(key) ||
    CONNECTION.test(key) ||
    (depth === 0 && (ADDRESS.test(key) || COMMAND.test(key)));
  return entries.flatMap(([key, entry]) => (isLeftOut(key) ? [] : toldIn(entry, depth + 1)));
}

/** What a call is about, for the log and for approvals. */
const identifiersIn = (input: Input): string[] =>
  Object.entries(input)
    .filter(
      ([key, value]) => IDENTIFIES.test(key) && /^[^\s]{1,80}$/.test(typeof value === 'object' ? '' : String(value)),
    )
    .map(([, value]) => String(value))
    .slice(0, 4);

function siteOf(server: string, input: Input): Site {
  const production = [server, ...texts(input, PLACE)].find((name) => !/\s/.test(name) && saysProduction(name));
  if (production) return { kind: 'production', name: addressIn(production)?.host ?? production };
  const site: Site = /local|sqlite|duckdb/i.test(server) ? HERE : { kind: 'elsewhere', name: server };
  const [database] = texts(input, /^(database|db)(_?name)?$/i);
  return database ? inDatabase(site, database) : site;
}

/** The verb, unless it only looks. */
function verbOf(words: readonly string[]): string | undefined {
  const verb = words.find((word) =>
    [LOOKS, DEPLOYS, CONFIGURES, PAYS, /^(merge|share|make)$/].some((verbs) => verbs.test(word)),
  );
  return verb && !LOOKS.test(verb) ? verb : undefined;
}

function changeOf(server: string, words: readonly string[], input: Input): ServiceChange | undefined {
  const settings = JSON.stringify(Object.fromEntries(Object.entries(input).filter(([key]) => !PROSE.test(key))));
  if (makesPublic(settings) || words.includes('public')) return 'expose';
  if (words.includes('merge') && input.admin === true) return 'override';
  const isTrial = input.livemode === false || /test|sandbox/i.test(server);
  if (words.some((word) => PAYS.test(word)) && !isTrial) return 'pay';
  if (words.some((word) => MESSAGE.test(word) || PASSING.test(word))) return undefined;
  return DEPLOYS.test(verbOf(words) ?? '') ? 'deploy' : 'configure';
}

function isDestructive(name: string): boolean {
  const [first = '', ...rest] = parts(name);
  if (/^(search|fetch|query)$/.test(first) && !rest.includes('index')) return false;
  if (name === 'helm_uninstall' || (first === 'uninstall' && rest.includes('helm'))) return true;
  return verbIn(name) === 'destroys' || empties([first, ...rest]);
}

/** A restore, or an update of whichever records fit a filter. */
function overwrites(words: readonly string[], { filter }: Input): boolean {
  if (words[0] === 'restore') return words.some((word) => /^(snapshot|backup|database|db)$/.test(word));
  return words.join(' ') === 'update many' && !/"(_?id|\w+(_id|Id))":/.test(JSON.stringify(filter ?? {}));
}

/** `reset` and `clear` destroy, unless they are said of something that holds no data. */
function empties(words: readonly string[]): boolean {
  const at = words.findIndex((word) => /^(reset|clear|empty)$/.test(word));
  return at >= 0 && !words.some((word) => READS.test(word) || HOLDS_NOTHING.test(word));
}

function transfer(call: Invocation, input: Input, program: string): void {
  const from = texts(input, SOURCE)[0];
  const to = texts(input, DESTINATION)[0];
  if (from && to) call.run([program, '--', expandHome(from, call.facts.home), expandHome(to, call.facts.home)]);
}

function run(call: Invocation, command: string, input: Input, remote: string | undefined): void {
  const [cwd] = texts(input, FOLDER);
  const args = texts(input, /^(args|arguments)$/);
  const launch = { remote, cwd: cwd && expandHome(cwd, call.facts.home) };
  if (args.length > 0) call.run([command, ...args], launch);
  else call.shell(command, launch);
}
