// The environment of the shim that is calling. Running `env` there would take longer than judging the call.
import { readFileSync } from 'node:fs';
import type { Environment } from '../../base/environment.js';
import { hookEnvironment } from '../../guard/hook/environment.js';
import type { Message } from './protocol.js';

type Variable = readonly [name: string, value: string];

/** Where there is no /proc, the shim sends what `export -p` prints. Throws if the shim has gone. */
export const environmentTextOf = ({ pid, exports }: Message): string =>
  exports || `\0${readFileSync(`/proc/${Number(pid)}/environ`, 'utf8')}`;

let latest = { text: '', env: {} as Environment };

/** A session's calls all have the same, so the latest is kept. */
export function environmentIn(text: string): Environment {
  if (text !== latest.text)
    latest = {
      text,
      env: hookEnvironment(text.startsWith('\0') ? parseEnviron(text) : parseExports(text)),
    };
  return latest.env;
}

const parseEnviron = (text: string): Variable[] =>
  text.split('\0').flatMap((entry): Variable[] => {
    const equals = entry.indexOf('=');
    return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)]] : [];
  });

/** Bash 3.2 always uses double quotes. Later versions use $'…' for a value with control characters. */
const DECLARATION = /^(?:declare -\w+|export) (\w+)=(?:"((?:[^"\\]|\\.)*)"|\$'((?:[^'\\]|\\.)*)')$/gms;
const CONTROLS: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  E: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

const parseExports = (text: string): Variable[] =>
  [...text.matchAll(DECLARATION)].map(([, name = '', quoted, escaped = '']) => [
    name,
    quoted === undefined ? unescaped(escaped) : quoted.replace(/\\([$`"\\])/g, '$1'),
  ]);

function unescaped(text: string): string {
  const bytes = Buffer.from(text)
    .toString('latin1')
    .replace(/\\(?:([0-7]{3})|(.))/gs, (_, octal: string | undefined, char: string) =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (CONTROLS[char] ?? char),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
