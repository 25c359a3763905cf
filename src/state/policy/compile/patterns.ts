// Turns the entries of allow and deny lists into the JSON that the matchers take. Each throws what is wrong.
import { parse } from 'unbash';
import { parseHost } from '../../../core/match/hosts.js';
import type { CommandPattern, HostPattern, PortPattern, PortRange } from '../../../core/model/restrictions.js';
import { hasWildcard } from '../../../core/shell/patterns.js';

/** Where an entry was written is added once the file has been read. */
type Unplaced<Pattern> = Omit<Pattern, 'origin'>;

/** A path pattern before it is tied to a home folder and a project. */
export interface PathSpec {
  readonly text: string;
  /** One for each choice in its braces. `start` comes before any wildcard: absolute, relative, or below `~`. */
  readonly forms: readonly { readonly start: string; readonly glob?: readonly string[] }[];
}

const MAX_FORMS = 256;
const MAX_PATH = 1024;
const HOME_VARIABLE = /^\$(HOME\b|\{HOME\})/;

export function parsePlainPath(text: string): string {
  if (text.length > MAX_PATH) throw new Error(`a path can have at most ${MAX_PATH} characters`);
  if (/^["']?(\$|%\w+%)/.test(text)) throw new Error('variables are not expanded: write the path, or ~ for home');
  if (/^~[^/]/.test(text)) throw new Error('only ~/ is expanded: write the whole path');
  if (text.includes('\\')) throw new Error('separate folders with /, not \\');
  if (text.startsWith('!')) throw new Error('a path cannot be negated: use allow_paths and deny_paths');
  return text;
}

function expandBraces(text: string): string[] {
  const forms = [text];
  for (let at = 0; at < forms.length; ) {
    const [, before, choices, after] = /^(.*)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(forms[at] ?? '') ?? [];
    if (choices === undefined) at++;
    else forms.splice(at, 1, ...choices.split(',').map((choice) => before + choice + after));
    if (forms.length > MAX_FORMS) throw new Error(`its braces make more than ${MAX_FORMS} paths`);
  }
  return forms;
}

function splitAtWildcard(path: string): PathSpec['forms'][number] {
  const names = path.split('/');
  // A pattern covers what is below it anyway.
  while (names.length > 1 && ['', '**'].includes(names.at(-1) ?? '')) names.pop();
  const first = names.findIndex(hasWildcard);
  const start = (first < 0 ? names : names.slice(0, first)).join('/') || (path.startsWith('/') ? '/' : '.');
  if (first < 0) return { start };
  const glob = names.slice(first).filter((name) => name !== '' && name !== '.');
  if (glob.includes('..')) throw new Error('".." cannot follow a wildcard');
  return { start, glob };
}

export const parsePath = (text: string): PathSpec => ({
  text,
  forms: expandBraces(parsePlainPath(text)).map(splitAtWildcard),
});

/** As in .gitignore, a bare name such as `*.pem` is denied in every folder of the project. */
export function parseDeniedPath(text: string): PathSpec {
  const isBareName = (path: string): boolean => /^[^/]+\/?$/.test(path) && !/^(\.\.?|~)\/?$/.test(path);
  const paths = expandBraces(parsePlainPath(text)).map((path) => (isBareName(path) ? `**/${path}` : path));
  return { text, forms: paths.map(splitAtWildcard) };
}

function portRange(text: string): PortRange {
  const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  const range = { from: Number(from), to: Number(to) };
  if (!(range.from <= range.to && range.to <= 65535))
    throw new Error(`"${text}" is not a port up to 65535, or a range such as 8000-8999`);
  return range;
}

export const parsePort = (port: string | number): Unplaced<PortPattern> => ({
  text: String(port),
  ...portRange(String(port)),
});

export function parseHostPattern(text: string): Unplaced<HostPattern> {
  if (text.includes('://')) throw new Error('write a host, such as example.com:443, not a URL');
  // An IPv6 address takes a port only after brackets.
  const [, where = text, port] = /^(\[.*\](?:\/\d+)?|[^:]*):([^:]*)$/.exec(text) ?? [];
  const ports = port === undefined || port === '*' ? undefined : portRange(port);
  const [, address = '', length] = /^(.*?)(?:\/(\d+))?$/s.exec(where.replace(/[[\]]/g, '')) ?? [];
  if (/^[\d.*]+$/.test(address) && /\d/.test(address) && address.includes('*'))
    throw new Error('write a range of addresses as a CIDR, such as 192.168.1.0/24');
  if (address.startsWith('.')) throw new Error(`write "*${address}" for subdomains`);
  const host = parseHost(address);
  if (host?.name !== undefined && length === undefined && /^[\w.*-]+$/.test(host.name))
    return { text, name: host.name, ports };
  if (host?.ip === undefined) throw new Error(`"${text}" is not a host name, an address or a CIDR`);
  if (length !== undefined && !/:|^(\d+\.){3}\d+$/.test(address))
    throw new Error('write all four numbers of a CIDR, such as 10.0.0.0/8');
  const width = address.includes(':') ? 128 : 32;
  if (Number(length) > width) throw new Error(`this address has only ${width} bits`);
  return { text, network: `${host.ip}/${Number(length ?? width)}`, ports };
}

export function parseCommand(text: string): Unplaced<CommandPattern> {
  const { commands, errors } = parse(text);
  const [statement] = commands;
  const command = statement?.command;
  const isSimple = command?.type === 'Command' && command.redirects.length + command.prefix.length === 0;
  if (errors?.length || commands.length !== 1 || !isSimple || !command.name)
    throw new Error('a pattern is one program with its arguments: no pipes, lists, redirects or open quotes');
  if (/^\^|^\S*\.\*|\\[sb]/.test(text))
    throw new Error('a pattern is a command, not a regular expression: * is the only wildcard');
  const program = command.name.value;
  const args = command.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text).replace(HOME_VARIABLE, '~'));
  return { text, program: program.slice(program.lastIndexOf('/') + 1), args };
}
