// The arguments that programs take secrets in. A command is read word by word from its program's name, wherever that
// stands: in a script, inside another command's quotes, in a prompt, or in the output of `ps`.
import { words } from '../model/tables.js';
import { hidesNothing, matchAt, type SecretSpan } from './span.js';

/** An option whose name says that it is secret, such as `--token`, needs no entry. */
interface SecretArguments {
  /** Options whose value is a secret, attached or in the next word. */
  readonly options?: string;
  /** The same, where a word that follows is something else. */
  readonly attached?: string;
  /** Options whose value is a name, a separator, and then the secret. */
  readonly logins?: string;
  /** Operands from this one on are secret, counting from 0, or with -1 the last. So is the value in any `name=value`. */
  readonly operands?: number;
  /** An operand that matches has its secret in the first group. */
  readonly within?: RegExp;
}

/** A key is a pattern for the words that start the command. */
const PROGRAMS: Readonly<Record<string, SecretArguments>> = {
  'mysql[a-z]*|mariadb[a-z-]*|mycli|7z[az]?|rar|unrar': { attached: '-p' },
  'sshpass|mongo(?:sh|dump|restore|export|import|stat)?|cqlsh|cypher-shell|twine|rabbitmqadmin|couchbase-cli|(?<!run )login':
    {
      options: '-p',
    },
  'sqlcmd|bcp|osql|isql|zip|unzip|ipmitool|mosquitto_[ps]ub': { options: '-P' },
  '(?:redis|valkey|keydb)-cli': { options: '-a', within: /^(?:auth|requirepass) (.+)/di },
  'ldap(?:search|add|modify|delete|whoami|passwd)': { options: '-w' },
  'snmp[a-z]+': { options: '-c -A -X' },
  'ssh-keygen': { options: '-N -P' },
  openssl: { options: '-k -K -passin -passout' },
  'security +(?:add-[a-z]+-password|(?:unlock|create)-keychain|import|set-key-partition-list)': { options: '-w -p -P' },
  'nuget +push|choco +push|gem +push': { options: '-k' },
  'poetry +publish|uv +publish|hatch +publish': { options: '-p -a' },
  'curl|curlie': { logins: '-u -U --user --proxy-user -E --cert -b', options: '--oauth2-bearer' },
  'https?(?= )|xh': { logins: '-a' },
  'smbclient|rpcclient|lftp|etcdctl|influx': { logins: '-U -u --user', options: '-t' },
  'sqlplus|expdp|impdp': { within: /^[\w$]+\/([^@\s]+)/d },
  db2: { within: /^(?:using|new|confirm) (.+)/di },
  'net(?:\\.exe)? +user?': { within: /^(?!['"]?\w:['"]? )\S+ (?!['"]?[/\\*])(.+)/d },
  'htpasswd(?= +-[a-zA-Z]*b| +-[a-zA-Z]+ +-[a-zA-Z]*b)|rabbitmqctl +(?:add_user|change_password)|mc +alias +set|config +http-basic\\S*':
    {
      operands: -1,
    },
  '(?:vault|bao) +(?:login|operator +unseal)|cargo +login|wandb +login|(?:add-)?authtoken(?= )': { operands: 0 },
  'secrets? +(?:set|put|create)|create +secret(?: +(?:generic|docker-registry|tls))?|(?:vault|bao) +(?:kv +put|kv +patch|write)|config:set|env:set':
    {
      operands: 1,
      options: '-b --body --value',
      logins: '--from-literal',
    },
  'put-parameter|put-secret-value|(?:create|update)-secret': { options: '--value --secret-string --secret-binary' },
  '(?:configure|config) +set|config(?= +pypi-token)|setx|setenv': {
    within: /^\S*(?:secret_access_key|token|password|secret|api_?key)(?:\.\w+)? (.+)/di,
  },
};

/** A command that has one of these reads a secret from its input. */
const READS_SECRET =
  /secrets? +(?:set|put|create|versions)|-stdin|--with-(?:token|api-key)|sudo +(?:-\w+ +)*-\w*S|\b(?:ch|smb)?passwd\b|passphrase-fd|\blogin(?![\w./-])|\benv +add|\bpass +insert|secret-tool +store|\bkinit\b|\bcryptsetup\b/;

const ENTRIES = Object.entries(PROGRAMS);
const COMMAND = new RegExp(
  String.raw`(?<![\w.-])(?:${ENTRIES.map(([start]) => `(${start})`).join('|')}|(echo|printf))(?:\.exe)?(?=[ \t])`,
  'g',
);
/** A quote with a blank or a separator after it ends the string that the command is in. */
const WORD =
  /[ \t]+(?:\d?[<>]+&?[ \t]*)?((?:'(?![\s;&|)])[^']{0,4000}'|"(?![\s;&|)])(?:[^"\\]|\\.){0,4000}"|\$\([^()\n]{0,200}\)|\\.|[^\s'"`;&|<>()\\]){1,4000})/dy;
const PIPED_TO = /[ \t]*\|\s*([^\n;&]{0,300})/y;
const FED =
  /<<<[ \t]*(?:'([^']{1,4000})'|"([^"]{1,4000})"|([^\s;&|'"]{1,4000}))|<<-?[ \t]*['"]?\w+['"]?[ \t]*\n([^\n]{1,4000})/dg;
const PORTS = /^(?:[\d.]+:)?\d{1,5}(?::\d{1,5})?(?:\/\w+)?$/;

interface Word {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

function wordsFrom(text: string, from: number): { words: Word[]; end: number } {
  const found: Word[] = [];
  let end = from;
  for (let word = matchAt(WORD, text, end); word; word = matchAt(WORD, text, end)) {
    const [whole, spelling = ''] = word;
    end += whole.length;
    const isRedirect = /[<>]/.test(whole.slice(0, -spelling.length));
    if (!isRedirect) found.push({ start: end - spelling.length, end, text: spelling });
  }
  return { words: found, end };
}

const after = (word: Word, length: number): Word => ({
  ...word,
  start: word.start + length,
  text: word.text.slice(length),
});

const unquoted = (word: Word): Word =>
  /^(['"]).*\1$/s.test(word.text) ? { start: word.start + 1, end: word.end - 1, text: word.text.slice(1, -1) } : word;

function afterSeparator(word: Word, separator: RegExp): Word[] {
  const bare = unquoted(word);
  const at = bare.text.search(separator);
  return at < 0 ? [] : [after(bare, at + 1)];
}

function valuesOf(names: string | undefined, all: readonly Word[], takesNext: boolean): Word[] {
  return words(names ?? '').flatMap((name) =>
    all.flatMap((word, at) => {
      const isShort = name.length === 2;
      const endsBundle = isShort && /^-[a-zA-Z]{2,4}$/.test(word.text) && word.text.endsWith(name.charAt(1));
      if (name === '' || !(endsBundle || word.text.startsWith(name))) return [];
      const rest = word.text.startsWith(name) ? after(word, name.length) : undefined;
      if (!rest?.text) return takesNext ? all.slice(at + 1, at + 2).filter(({ text }) => !text.startsWith('--')) : [];
      return rest.text.startsWith('=') ? [after(rest, 1)] : isShort ? [rest] : [];
    }),
  );
}

function secretsAmong(all: readonly Word[], { options, attached, logins, operands, within }: SecretArguments): Word[] {
  const plain = all.filter(({ text }, at) => !text.startsWith('-') && !/^--[^=]+$/.test(all[at - 1]?.text ?? ''));
  const found = [
    ...valuesOf(options, all, true).filter(({ text }) => !PORTS.test(text)),
    ...valuesOf(attached, all, false),
    ...valuesOf(logins, all, true).flatMap((word) => afterSeparator(word, /[:=%,]/)),
  ];
  if (operands !== undefined) {
    const settings = plain.filter(({ text }) => /^['"]?[\w.-]+=(?!=*['"]?$)/.test(text));
    const others = plain.slice(operands).filter((word) => !settings.includes(word));
    // With options that give the values, the operands are only names.
    found.push(...settings.flatMap((word) => afterSeparator(word, /=/)), ...(found.length > 0 ? [] : others));
  }
  for (const [at, word] of within ? all.entries() : []) {
    const next = all[at + 1];
    const [start, end = 0] = within?.exec(`${word.text} ${next?.text ?? ''}`)?.indices?.[1] ?? [];
    if (start === undefined) continue;
    if (start < word.text.length) found.push({ ...after(word, start), end: word.start + end });
    else if (next) found.push(next);
  }
  return found;
}

/** `text` has no line continuations. */
export function secretArgumentsIn(text: string): SecretSpan[] {
  if (text.search(COMMAND) < 0 && !text.includes('<<')) return [];
  const found: Word[] = [];
  const readUpTo = new Map<number, number>();
  for (const match of text.matchAll(COMMAND)) {
    const entry = match.findIndex((group, at) => at > 0 && group !== undefined) - 1;
    // As in `docker run --name mongo`.
    const isValue = /--(?:name|network|hostname|link|service) +$/.test(
      text.slice(Math.max(0, match.index - 20), match.index),
    );
    if (isValue || match.index < (readUpTo.get(entry) ?? 0)) continue;
    const command = wordsFrom(text, match.index + match[0].length);
    readUpTo.set(entry, command.end);
    const marks = ENTRIES[entry]?.[1];
    if (marks) for (const word of secretsAmong(command.words, marks)) found.push(word);
    else if (READS_SECRET.test(matchAt(PIPED_TO, text, command.end)?.[1] ?? ''))
      for (const word of command.words) if (!/^-[ne]+$|^['"]?%s/.test(word.text)) found.push(word);
  }
  for (const { index, indices } of text.includes('<<') ? text.matchAll(FED) : []) {
    const reader = text.slice(Math.max(0, index - 300), index).replace(/^.*[\n;&|]/s, '');
    const [start = 0, end = 0] = indices?.slice(1).find(Boolean) ?? [];
    if (READS_SECRET.test(reader)) found.push({ start, end, text: '' });
  }
  return found
    .map(unquoted)
    .filter(({ start, end }) => !hidesNothing(text, start, end))
    .map(({ start, end }) => ({ start, end, kind: 'argument' }));
}

/** The same for a command whose words are known. */
export function secretsInArguments(argv: readonly string[]): string[] {
  const line = argv.map((word) => (/^[\w./:=@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", '')}'`)).join(' ');
  return secretArgumentsIn(line).map(({ start, end }) => line.slice(start, end));
}
