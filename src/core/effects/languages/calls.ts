// What the common calls of Python and JavaScript do. Names are matched by their ending, whatever was imported how.

import { posix } from 'node:path';
import { expandHome } from '../../../base/paths.js';
import { words } from '../../model/tables.js';
import { derived, hole, isKnown, traces, withoutHoles, withoutSecrets } from '../../shell/holes.js';
import type { Invocation } from '../program.js';
import { request } from '../programs/network/http.js';
import { destroy } from '../programs/services/destroy.js';
import { sqlEffects } from '../programs/services/sql.js';
import { isScratchDatabase } from '../programs/services/sql-clients.js';
import { loadEnvFiles } from '../programs/system/environment.js';
import { globbed } from '../targets.js';
import { clientCall, noteConnection, scriptSite } from './clients.js';
import type { Expression, Script, ScriptCall } from './expressions.js';

/** Returns the call's value as text, or as an expression, if it has one that matters. */
type Meaning = (call: ScriptCall, host: Invocation, script: Script) => string | Expression | undefined;

const textOf = ({ args }: ScriptCall, at = 0): string => args[at]?.text ?? hole('a computed value');

/** pathlib's methods act on what they are called on, and the rest on their first argument. */
function pathsOf({ receiver, args: [first] }: ScriptCall, onReceiver = false): string[] {
  const subject = onReceiver || !first ? receiver : first;
  return subject ? (subject.choices ?? [subject]).map(({ text }) => text) : [];
}

const removing =
  (recursive: boolean): Meaning =>
  (call, host) => {
    for (const path of pathsOf(call)) host.remove(path, { recursive: recursive || call.fields.has('recursive') });
    return undefined;
  };

const writing =
  (how: 'replace' | 'append', onReceiver = false): Meaning =>
  (call, host) => {
    for (const path of pathsOf(call, onReceiver)) host.write(path, call.args[onReceiver ? 0 : 1]?.text, { how });
    return undefined;
  };

const open: Meaning = (call, host) => {
  const onPath = call.name.startsWith('.');
  const mode = (call.fields.get('mode') ?? call.args[onPath ? 0 : 1])?.text ?? 'r';
  const [path = '', ...others] = pathsOf(call, onPath);
  if (!/^[rbt]*[wax+]/.test(mode)) return traces(...[path, ...others].map((one) => host.read(one))) || hole(path);
  for (const one of [path, ...others]) host.write(one, '', { how: mode.includes('w') ? 'replace' : 'append' });
  return { name: 'file', text: path };
};

const spawning: Meaning = (call, host) => {
  const [first, second] = call.args;
  const launch = { cwd: call.fields.get('cwd')?.text, stdin: call.fields.get('input')?.text ?? '' };
  const argv = first?.items ?? (second?.items ? [first, ...second.items] : undefined);
  // A command built elsewhere in the script is like a program that Curfew does not know.
  if (argv)
    host.run(
      argv.map((item) => item?.text ?? ''),
      launch,
    );
  else if (first && (withoutHoles(first.text).trim() !== '' || traces(first.text))) host.shell(first.text, launch);
  return undefined;
};

const fetching: Meaning = (call, host) => {
  const body =
    ['data', 'json', 'files', 'body'].map((name) => call.fields.get(name)).find(Boolean) ??
    (/post|put|urlopen/.test(call.name) ? call.args[1] : undefined);
  const method = call.fields.get('method')?.text ?? /\.(post|put|patch|delete)$/.exec(call.name)?.[1];
  const query = [...(call.fields.get('params')?.fields ?? [])].map(([name, { text }]) => `${name}=${text}`).join('&');
  return request(host, {
    url: textOf(call) + (query && `?${query}`),
    method: method?.toUpperCase(),
    body: body?.text,
    headers: [],
  });
};

const joining: Meaning = ({ args, name }) => {
  const restarts =
    name.endsWith('.join') && !name.startsWith('os.') ? -1 : args.findLastIndex(({ text }) => text.startsWith('/'));
  return (
    args
      .slice(Math.max(restarts, 0))
      .map(({ text }) => text)
      .join('/') || '.'
  );
};

/** dotenv's libraries look for `.env` unless they are told otherwise. */
function envFileOf({ args, fields }: ScriptCall): string {
  const path = (fields.get('path') ?? fields.get('dotenv_path') ?? args.find((arg) => !arg.fields))?.text;
  return path !== undefined && isKnown(path) ? path : '.env';
}

const opensDatabase: Meaning = (call, host, { databases }) => {
  const isFile = /sqlite|duckdb|Database/.test(call.name + textOf(call));
  databases.push(isFile && isScratchDatabase(host, textOf(call).replace(/^sqlite[\w+]*:\/\/\/?/, '')));
  return undefined;
};

const keepsNothing = ({ databases }: Script): boolean => databases.length > 0 && databases.every(Boolean);

/** `applies` says whether the call, as it was made, takes everything. */
const wiping =
  (category: 'database' | 'storage', applies: (call: ScriptCall) => boolean = () => true): Meaning =>
  (call, host, script) => {
    if (!applies(call)) return clientCall(call, host, script);
    const site = category === 'database' ? scriptSite(host, script) : undefined;
    if (!keepsNothing(script))
      host.emit(destroy(category, `deletes stored data wholesale with ${call.name.replace(/^\./, '')}`, { site }));
    return undefined;
  };

const querying: Meaning = (call, host, script) => {
  const isSql =
    !keepsNothing(script) &&
    /\b(drop|delete|update|truncate|create|alter|grant|revoke|purge|reset)\b/i.test(textOf(call));
  for (const act of isSql ? sqlEffects(textOf(call), scriptSite(host, script)) : []) host.emit(act);
  return clientCall(call, host, script);
};

const hasNoFilter = ({ args }: ScriptCall): boolean =>
  args.every(({ items, fields }) => items?.length === 0 && fields?.size === 0);

/** A command line that is split into words, for `subprocess.run`. */
const splitting: Meaning = ({ name, receiver, args: [first] }) => {
  const line = name === 'shlex.split' ? first : first && first.text !== ' ' ? undefined : receiver;
  if (!line || withoutHoles(line.text).trim() === '') return undefined;
  return { text: line.text, items: words(line.text).map((word) => ({ text: word.replace(/^(["'])(.*)\1$/, '$2') })) };
};

/** A few characters of a secret are how people check which one is set. */
const slicing: Meaning = ({ name, receiver, args }) =>
  /^0,[1-8]$/.test(args.map(({ name }) => name).join()) ? withoutSecrets(derived(name, receiver?.text)) : undefined;

const EVERY_ENTRY = hole('*', 'match');

const MEANINGS: readonly (readonly [RegExp, Meaning])[] = [
  [
    /(^|\.)(rmtree|removedirs|rm_rf|rm_r|remove_tree|rimraf|rimrafSync|emptyDir(Sync)?|removeSync)$|^(fse|fs-extra|rimraf)\.(remove|sync)$/,
    removing(true),
  ],
  [
    /^(os|Deno)\.remove$|(^|\.)(unlink|unlinkSync|rmSync)$|^(fs\w*\.(promises\.)?)?rm$|^(File\.delete|FileUtils\.rm)$/,
    removing(false),
  ],
  [
    /(^|\.)rmdir(Sync)?$/,
    (call, ...rest) => (call.fields.has('recursive') ? removing(true)(call, ...rest) : undefined),
  ],
  [/^(knex|db|[A-Z]\w*[a-z])(?<!File|Deno)\.truncate$/, clientCall],
  [/\.write_(text|bytes)$/, writing('replace', true)],
  [
    /(^|\.)(writeFile|writeTextFile|outputFile|createWriteStream|truncate)(Sync)?$|^(Bun|File)\.write$|^file_put_contents$/,
    writing('replace'),
  ],
  [/(^|\.)appendFile(Sync)?$/, writing('append')],
  [/^(io\.|codecs\.|File\.|\.)?open$|(^|\.)openSync$/, open],
  [/^file\.write$/, (call, host) => void host.write(call.receiver?.text ?? '', textOf(call), { how: 'append' })],
  [/\.read_(text|bytes)$/, (call, host) => derived('a file', ...pathsOf(call, true).map((path) => host.read(path)))],
  [
    /(^|\.)(readFile|readTextFile|createReadStream)(Sync)?$|^(Bun\.file|File\.read|file_get_contents)$/,
    (call, host) => derived('a file', ...pathsOf(call).map((path) => host.read(path))),
  ],
  [
    /^(shutil\.move|os\.(rename|replace))$|(^|\.)renameSync$|^fs\w*\.rename$/,
    (call, host) => void host.run(['mv', '--', textOf(call), textOf(call, 1)]),
  ],
  [
    /^shutil\.copy(2|file|tree)?$|(^|\.)(copyFile|cp)Sync$/,
    (call, host) => void host.run(['cp', '--', textOf(call), textOf(call, 1)]),
  ],
  [
    /^(os\.)?(system|popen)$|^(subprocess|sp)\.(run|call|Popen|check_\w+|get\w*output)$|(^|\.)(execSync|execFileSync|spawnSync|execFile|spawn|execa)$|^(child_process|cp|childProcess|shelljs|shell)\.exec$|^(shell_exec|passthru|os\.execute|(Bun\.)?\$)$/,
    spawning,
  ],
  [
    /^(exec|eval|Function|vm\.Script)$|(^|\.)runIn(This|New)?Context$/,
    (call, host) => void host.evaluate(textOf(call)),
  ],
  [
    /^(os\.dup2|pty\.spawn)$/,
    (call, host) =>
      void (
        call.args[0]?.text.includes(hole('a socket', 'network')) &&
        host.emit({ kind: 'evaluate', origin: 'socket', source: 'a socket' })
      ),
  ],
  [/^socket\.(socket|create_connection)$/, () => hole('a socket', 'network')],
  [/^(requests|httpx|axios)\.(get|post|put|patch|delete)$|(^|\.)urlopen$|^fetch$/, fetching],
  [
    /(b64decode|b32decode|b85decode|unhexlify|fromhex|decompress|atob|base64_decode)$/,
    (call) => hole(call.name, 'decoder') + traces(textOf(call)),
  ],
  [/^Buffer\.from$/, (call) => (/^(base64|hex)/.test(textOf(call, 1)) ? hole(call.name, 'decoder') : textOf(call))],
  [/\.(execute|executescript|query|exec|\$executeRawUnsafe)$/, querying],
  [/^(sqlite3|duckdb|psycopg2?|pymysql|asyncpg)\.connect$|(^|\.)(create_engine|Database(Sync)?|Pool)$/, opensDatabase],
  [/\.(objects|object_versions)\.all$/, ({ name }) => ({ name, text: hole('every record') })],
  [/\.objects\.all\.delete$|\.object_versions(\.all)?\.delete$/, wiping('storage')],
  [/\.(deleteMany|delete_many)$|^[A-Z]\w*\.(delete_all|destroy_all)$/, wiping('database', hasNoFilter)],
  [/\.(drop_all|dropDatabase|drop_database|drop_collection|flushall|flushdb|flushAll|flushDb)$/, wiping('database')],
  [/\.(delete_(bucket|table|db_instance|db_cluster|stack|volume|snapshot)|terminate_instances)$/, wiping('storage')],
  [/(^|\.)(load_dotenv|loadEnvFile)$|^dotenv\.config$/, (call, host) => void loadEnvFiles(host, [envFileOf(call)])],
  [/(^|\.)dotenv_values$/, (call, host) => derived('a file', host.read(envFileOf(call)))],
  [
    /^(print|pprint|puts|console\.(log|error)|(sys|process)\.stdout\.write)$/,
    ({ args }, host) => void host.print(derived('its output', ...args.map(({ text }) => text))),
  ],
  [
    /^(os\.)?(getenv|environ\.get)$/,
    (call, host) => host.env(textOf(call)) ?? call.args[1]?.text ?? hole(`$${textOf(call)}`),
  ],
  [/^(os\.)?path\.(join|resolve)$|^(join|resolve|File\.join)$|(^|\.)(Pure|Posix)?Path$/, joining],
  [
    /(^|\.)(expanduser|expand_path)$/,
    (call, host) => pathsOf(call).map((path) => expandHome(path, host.facts.home))[0],
  ],
  [/(^|\.)(Path\.home|homedir)$|^Dir\.home$/, (_, host) => host.env('HOME')],
  [/(getcwd|process\.cwd|Path\.cwd)$/, (_, host) => host.cwd],
  [/(^|\.)(tmpdir|gettempdir)$/, (_, host) => host.env('TMPDIR') ?? '/tmp'],
  [
    /(^|\.)(mkdtemp(Sync)?|TemporaryDirectory)$/,
    (call, host) => `${call.args[0]?.text ?? `${host.env('TMPDIR') ?? '/tmp'}/tmp`}XXXXXX`,
  ],
  [/(^|\.)dirname$/, (call) => (isKnown(posix.basename(textOf(call))) ? posix.dirname(textOf(call)) : undefined)],
  [
    /^(glob\.)?i?glob$|(^|\.)(abspath|realpath|normpath|str|String|repr|dict|dumps|loads?|stringify|parse)$/,
    (call) => (/glob$/.test(call.name) ? globbed(textOf(call)) : call.args[0]?.text),
  ],
  [/\.(r?glob|iterdir)$/, (call) => globbed(`${call.receiver?.text}/${call.args[0]?.text ?? '*'}`)],
  [/(^|\.)(listdir|readdir(Sync)?)$/, (_, __, { selects }) => (selects ? undefined : EVERY_ENTRY)],
  [
    /^os\.walk$/,
    (call, _, { selects }) =>
      selects
        ? undefined
        : { text: hole('a walk'), tuple: [textOf(call), EVERY_ENTRY, EVERY_ENTRY].map((text) => ({ text })) },
  ],
  [/\.(resolve|absolute|strip|trim|toString|as_posix)$/, ({ receiver }) => receiver?.text],
  [/\.joinpath$/, (call, ...rest) => joining({ ...call, args: [call.receiver ?? [], call.args].flat() }, ...rest)],
  [/^(sqlalchemy\.|sa\.)?text$/, (call) => textOf(call)],
  [/\.split$/, splitting],
  [/\.(slice|substring)$/, slicing],
  [/\.format$/, ({ receiver, args }) => receiver?.text.replace(/\{[^{}]*\}/g, () => args[0]?.text ?? hole('a field'))],
  [
    /^(require|__import__)$/,
    (call) => ({ name: textOf(call).replace(/^node:|\/promises$/g, ''), text: hole('a module') }),
  ],
];

export function meaningOf(call: ScriptCall, host: Invocation, script: Script): Expression | undefined {
  // A bare `exec` takes Python code in Python, and a shell command in JavaScript.
  const meaning =
    script.isJavaScript && call.name === 'exec' ? spawning : MEANINGS.find(([name]) => name.test(call.name))?.[1];
  noteConnection(call, host, script);
  const value = (meaning ?? clientCall)(call, host, script);
  return typeof value === 'string' ? { text: value } : value;
}
