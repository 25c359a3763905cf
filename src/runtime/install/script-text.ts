// The parts that Curfew's shell scripts are put together from.
import { shellQuoted } from '../../base/text.js';
import type { Profile } from '../../core/model/agents/profile.js';

/** Names are `_` and lower-case letters, which `hookEnvironment` drops. */
type Variables = Readonly<Record<`_${string}`, string | number | readonly string[]>>;

export function assignments(variables: Variables): string {
  const lines = Object.entries(variables).map(([name, value]) =>
    typeof value === 'object'
      ? `${name}=(${value.map(shellQuoted).join(' ')})\n`
      : `${name}=${shellQuoted(String(value))}\n`,
  );
  return lines.join('');
}

/** Bash reads the script at every call. Comments are for people, and the `declare` lines for ShellCheck. */
export const codeOnly = (script: string): string => script.replace(/^(?: *#.*|declare .*|)\n/gm, '');

/** As a script compares them with its arguments. */
export const gatesOf = ({ name, gates }: Pick<Profile, 'name' | 'gates'>): string[] =>
  gates.map((gate) => `${name} ${gate}`);
