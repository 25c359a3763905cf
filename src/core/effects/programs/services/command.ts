// Reads the command line of a tool made of subcommands, without knowing which of its options take a value.

export interface Word {
  readonly text: string;
  /** It follows an option, so it may be that option's value rather than a subcommand or an operand. */
  readonly doubtful: boolean;
}

export interface Command {
  readonly words: readonly Word[];
  /** The words that are certainly no option's value. */
  readonly operands: readonly string[];
  /** What follows `--`. */
  readonly rest: readonly string[];
  /** Names are without dashes. An option set to `false` or `none` counts as absent. */
  has(...names: readonly string[]): boolean;
  /** What is attached to these options, or follows them. */
  values(...names: readonly string[]): readonly string[];
}

const SWITCH = /^(y|yes|force|debug|verbose|quiet|json|all|confirm|insecure|auto-approve|no-.*|skip-.*)$/;
const BUNDLE = /^-[a-zA-Z]{2,4}$/;

export function readCommand(args: readonly string[]): Command {
  const dashes = args.includes('--') ? args.indexOf('--') : args.length;
  const words: Word[] = [];
  const options = new Map<string, string[]>();
  let awaiting: string[] | undefined;

  for (const arg of args.slice(0, dashes)) {
    if (!arg.startsWith('-') || arg === '-') {
      words.push({ text: arg, doubtful: awaiting !== undefined });
      awaiting?.push(arg);
      awaiting = undefined;
      continue;
    }
    const [, name = '', attached] = /^--?([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
    const values = options.get(name) ?? [];
    options.set(name, values);
    if (attached !== undefined) values.push(attached);
    if (attached === 'false' || attached === 'none') options.delete(name);
    if (BUNDLE.test(arg)) for (const letter of name) options.set(letter, options.get(letter) ?? []);
    awaiting = attached === undefined && !SWITCH.test(name) ? values : undefined;
  }
  return {
    words,
    operands: words.filter((word) => !word.doubtful).map((word) => word.text),
    rest: args.slice(dashes + 1),
    has: (...names) => names.some((name) => options.has(name)),
    values: (...names) => names.flatMap((name) => options.get(name) ?? []),
  };
}

/** A subcommand path, and options that must be given with it. Each step lists its alternatives. */
export interface Route {
  readonly path: readonly (readonly string[])[];
  readonly options: readonly (readonly string[])[];
}

/** `'volume rm|prune, down --volumes|-v'` is two routes. `*` stands for any word, `db:*` for any with that start. */
export function parseRoutes(text: string): Route[] {
  return text.split(',').map((route) => {
    const steps = route.trim().split(/\s+/).filter(Boolean);
    const alternatives = (step: string): string[] => step.split('|').map((name) => name.replace(/^-+/, ''));
    return {
      path: steps.filter((step) => !step.startsWith('-')).map(alternatives),
      options: steps.filter((step) => step.startsWith('-')).map(alternatives),
    };
  });
}

const fits = (word: string, pattern: string): boolean =>
  pattern.endsWith('*') ? word.startsWith(pattern.slice(0, -1)) : word === pattern;

/** The words after the route's path, if the command takes that route. */
export function follow({ path, options }: Route, command: Command): readonly Word[] | undefined {
  if (!options.every((names) => command.has(...names))) return undefined;
  let step = 0;
  let used = 0;
  for (const word of command.words) {
    const patterns = path[step];
    if (!patterns) break;
    used++;
    if (patterns.some((pattern) => fits(word.text, pattern) && !(word.doubtful && pattern === '*'))) step++;
    else if (!word.doubtful) return undefined;
  }
  return step === path.length ? command.words.slice(used) : undefined;
}
