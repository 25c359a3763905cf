// One model for every tool that manages a service: a path of subcommands that ends in a verb.
// A tool's entry lists only where it departs from plain English, so subcommands that nobody listed are still judged.
import { saysProduction } from '../../../model/site.js';
import { hole } from '../../../shell/holes.js';
import type { Invocation, Program } from '../../program.js';
import { siteOf, withNames } from '../../sites/index.js';
import { CHOSEN_SETTINGS } from '../../sites/settings.js';
import { change, noteChange, noteExposure, noteSelection, outline } from './changes.js';
import { type Command, follow, parseRoutes, type Route, readCommand, type Word } from './command.js';
import { destroyBy, type ServiceLoss } from './destroy.js';
import { subjectsOf } from './resources.js';
import { isTrifle, kindNamed, oneOf, parts, verbIn } from './verbs.js';

/** `after` holds the words that follow the route. */
export type Handler = (call: Invocation, command: Command, after: readonly Word[]) => void;

/** Each text lists routes (see `parseRoutes`). Of those that a command takes, the most specific decides. */
export interface Service extends Readonly<Partial<Record<ServiceLoss, string>>> {
  readonly harmless?: string;
  /** It may lose rows, which is everyday work only in a database on this machine. */
  readonly develops?: string;
  /** It changes data or a schema, and loses nothing. */
  readonly changes?: string;
  /** It prints a secret. */
  readonly reveals?: string;
  /** It runs the command that follows, on this machine. */
  readonly runs?: string;
  readonly special?: Readonly<Record<string, Handler>>;
  /** Options that make it a rehearsal, beyond the usual spellings. */
  readonly dryRun?: string;
  /** How many words in the verb may be. With 0, only the routes count. */
  readonly depth?: number;
}

export const DRY_RUN = ['dry-run', 'dryrun', 'dry_run', 'dryRun', 'what-if', 'noop', 'help'];
const MAX_OPTIONS = 20;
/** Nouns in some tools, and in others verbs that take a name, as in `functions deploy delete-account`. */
const TAKES_NAME = oneOf(`deploy run call invoke execute exec log logs start stop restart pause resume serve sync submit
  rollback history open publish attach build synth trigger test scale`);
const NAME = /^[a-zA-Z][\w:-]*$/;

export const destroys =
  (category: ServiceLoss): Handler =>
  (call, command) => {
    const { operands } = command;
    // A secret's new value comes after its name, and must stay out of the evidence.
    const words = category === 'secret' ? operands.slice(0, 3).map((word) => word.replace(/=.*/s, '')) : call.args;
    if (category === 'publish') return call.emit(destroyBy(category, [call.name, ...words]));
    const { names = [], resources } = subjectsOf(call, command) ?? {};
    // An account named `ci` is for running tests, and is no part of one.
    const isAccount = operands
      .slice(0, 2)
      .flatMap(parts)
      .some((word) => /^(user|role|account)s?$/.test(word));
    const site = withNames(siteOf(call), isAccount ? [] : [...names, ...command.values('p', 'profile')]);
    call.emit(destroyBy(category, [call.name, ...words], { site, resources }));
  };

const develops: Handler = (call) =>
  call.emit(destroyBy('database', [call.name, ...call.args], { site: siteOf(call), usualLocally: true }));

const changes: Handler = (call, command) => call.emit(change('write', outline(call, command), siteOf(call)));

/** Making one of these succeeds if it is there already, so success does not show that it is the agent's. */
const MAY_HAVE_EXISTED = /^aws2? (s3|s3api bucket|sqs queue|sns topic|ecs cluster) |^az (group|storage) /;

export function noteMade(call: Invocation, command: Command): void {
  const subjects = subjectsOf(call, command);
  for (const resource of subjects?.makes ? subjects.resources : [])
    if (!MAY_HAVE_EXISTED.test(resource)) call.emit({ kind: 'make', resource, site: siteOf(call) });
}

export const reveals: Handler = (call, command) =>
  call.print(hole([call.name, ...command.operands.slice(0, 4)].join(' '), 'secret'));

const harmless: Handler = () => {};

const runs: Handler = (call, command, after) => {
  const [code] = command.values('command');
  const first = after.find((word) => !word.doubtful);
  const words = first ? call.args.slice(call.args.lastIndexOf(first.text)) : command.rest;
  const own = call.args.slice(0, call.args.length - words.length).map((arg) => arg.replace(/^-[\w-]+=/, ''));
  const chosen = own.find((arg) => arg !== code && saysProduction(arg));
  const launch = chosen === undefined ? undefined : { env: { [CHOSEN_SETTINGS]: chosen } };
  if (words.length > 0) call.run(words, launch);
  else if (code !== undefined) call.shell(code, launch);
};

function routesOf({ special, dryRun, depth, ...lists }: Service): (readonly [Route, Handler])[] {
  const named: Readonly<Record<string, Handler>> = { harmless, reveals, runs, develops, changes };
  const listed = Object.entries(lists).map(
    ([key, text]) => [text, named[key] ?? destroys(key as ServiceLoss)] as const,
  );
  const steps = ({ path, options }: Route): number => path.length + options.length;
  return [...Object.entries(special ?? {}), ...listed]
    .flatMap(([text, handler]) => parseRoutes(text).map((route) => [route, handler] as const))
    .sort(([one], [other]) => steps(other) - steps(one));
}

/** The subcommands up to and including the verb, if that verb destroys. */
export function destructivePath({ words }: Command, depth: number): string[] | undefined {
  const path: string[] = [];
  for (const { text, doubtful } of words) {
    if (path.length >= depth) break;
    const verb = NAME.test(text) ? verbIn(text) : undefined;
    // `--branch remove-banner` names a branch, but `--local delete` has a verb.
    const mayBeName = doubtful ? path.length > 0 : TAKES_NAME.test(path.at(-1) ?? '');
    const isName = mayBeName && parts(text).length > 1;
    if (verb === 'destroys' && !isName) return isTrifle(path.at(-1)) ? undefined : [...path, text];
    if (doubtful) continue;
    if (verb === 'spares') break;
    path.push(text);
  }
  return undefined;
}

/** `category` is what the tool's destructive verbs destroy, unless a noun before the verb says otherwise. */
export function service(category: ServiceLoss, entry: Service = {}): Program {
  let routes: ReturnType<typeof routesOf> | undefined;
  return (call) => {
    const command = readCommand(call.args);
    const rehearses = asksForHelp(call, command) || command.has(...DRY_RUN, ...(entry.dryRun?.split(' ') ?? []));
    const certain = { ...command, words: command.words.filter(({ doubtful }) => !doubtful) };
    const depth = entry.depth ?? 3;
    const readsVerbs = depth > 0 && !rehearses;
    if (readsVerbs) noteExposure(call, command);
    routes ??= routesOf(entry);
    let isHarmless = false;
    for (const [route, handler] of routes) {
      // An option's value that happens to spell a harmless subcommand excuses nothing.
      const after = follow(route, handler === harmless ? certain : command);
      if (!after) continue;
      isHarmless = handler === harmless;
      if (isHarmless) break;
      // The options of a command that is run are not the tool's own.
      return rehearses && handler !== runs ? undefined : handler(call, command, after);
    }
    if (!readsVerbs) return;
    const path = isHarmless ? undefined : destructivePath(command, depth);
    if (path)
      return destroys(category === 'infrastructure' ? (kindNamed(path) ?? category) : category)(call, command, []);
    noteSelection(call, command);
    noteChange(call, command);
    noteMade(call, command);
  };
}

export const asksForHelp = ({ args }: Invocation, { rest }: Command): boolean =>
  /^-[h?]$/.test(args.at(-1) ?? '') && rest.length === 0;

/** A tool in which only the listed routes matter, whatever its other words say. */
export const only = (entry: Service): Program => service('infrastructure', { ...entry, depth: 0 });

/** For tools that take several tasks in a row, as in `rake db:drop db:create`. */
export const eachTask =
  (program: Program): Program =>
  (call) => {
    const isOption = (arg: string): boolean => /^-|^\w+=/.test(arg);
    const options = call.args.filter(isOption).slice(0, MAX_OPTIONS);
    const tasks = new Set(call.args.filter((arg) => !isOption(arg)));
    for (const task of tasks) program(call.with([task, ...options]));
  };
