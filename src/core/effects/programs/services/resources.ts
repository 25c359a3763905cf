// Names what a command makes or deletes, so that `volume create x` and `volume rm x` mean the same thing.
import { isKnown } from '../../../shell/holes.js';
import type { Invocation } from '../../program.js';
import type { Command } from './command.js';
import { oneOf, parts } from './verbs.js';

const MAKES = oneOf('create new mb');
const REMOVES = oneOf('delete del destroy drop remove rm rb uninstall terminate');
const NAMES_IT = /^--(name|bucket|topic|[\w-]+-(name|identifier))(=|$)/;
const SHORT_NOUNS: Readonly<Record<string, string>> = { ns: 'namespace', deploy: 'deployment', svc: 'service' };

export interface Subjects {
  readonly makes: boolean;
  readonly names: readonly string[];
  /** Each with its tool and kind: "docker volume scratch". */
  readonly resources: readonly string[];
}

const singular = (noun: string): string =>
  Object.hasOwn(SHORT_NOUNS, noun) ? (SHORT_NOUNS[noun] ?? noun) : noun.replace(/s$/, '');

export function subjectsOf(call: Invocation, command: Command): Subjects | undefined {
  const isHelm = call.name === 'helm';
  const isVerb = (part: string): boolean => MAKES.test(part) || REMOVES.test(part) || (isHelm && part === 'install');
  // After a switch such as `-f`, a word looks like an option's value. To leave it out would hide something that goes.
  const isSwitched = (text: string): boolean =>
    /^-(f|-purge|-wait|-now|-recursive)$/.test(call.args[call.args.indexOf(text) - 1] ?? '');
  const all = command.words.filter(({ text, doubtful }) => !doubtful || isSwitched(text)).map(({ text }) => text);
  const at = all.findIndex((word) => parts(word).some(isVerb));
  const verb = parts(all[at] ?? '').find(isVerb) ?? ['create', 'delete'].find((option) => command.has(option));
  if (verb === undefined || command.has('all', 'A', 'if-not-exists')) return undefined;

  const nouns = all
    .slice(0, at + 1)
    .flatMap(parts)
    .filter((part) => part !== verb);
  const after = all.slice(at + 1);
  const options = call.args.filter((arg) => NAMES_IT.test(arg)).map((arg) => arg.slice(2).replace(/=.*/s, ''));
  const inOptions = command.values(...new Set(options));
  if (nouns.length === 0 && !isHelm && (after.length > 1 || inOptions.length > 0)) nouns.push(...after.splice(0, 1));
  const makes = !REMOVES.test(verb);
  const given = [...(inOptions.length > 0 ? [inOptions.join(' ')] : []), ...after];
  const names = makes ? given.slice(0, 1) : given;
  if (!names.every(isKnown)) return undefined;
  const kind = nouns.map(singular);
  // A namespace is the same one whichever tool works in it.
  const tool = kind[0] === 'namespace' ? [] : [call.name];
  return { makes, names, resources: names.map((name) => [...tool, ...kind, name].join(' ')) };
}
