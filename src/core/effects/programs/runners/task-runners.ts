// `just` and `make`, which run commands from a file in the project.
import { hole } from '../../../shell/holes.js';
import { type Invocation, type ProgramTable, withOptions } from '../../program.js';

// Plain justfiles: recipes, their dependencies and parameters, and variables that are set to a string.
const RECIPE = /^@?([\w-]+)([^:\n]*):(?!=)(.*)\n((?:[ \t].*\n?|\n)*)/gm;
const VARIABLE = /^(?:export )?([\w-]+) *:= *(["'])([^"'\n]*)\2\s*$/gm;

function runRecipe(call: Invocation, justfile: string, [goal, ...args]: readonly string[]): void {
  const recipes = new Map([...justfile.matchAll(RECIPE)].map(([, name, ...parts]) => [name, parts]));
  const variables = new Map([...justfile.matchAll(VARIABLE)].map(([, name, , value]) => [name, value]));
  const done = new Set<string>();
  const run = (name: string, given: readonly string[]): void => {
    if (done.has(name)) return;
    done.add(name);
    const [parameters = '', needs = '', body = ''] = recipes.get(name) ?? [];
    for (const need of needs.match(/[\w-]+/g) ?? []) run(need, []);
    const names: readonly string[] = parameters.match(/(?<=\s[+*$]?)[\w-]+/g) ?? [];
    const code = body.replace(/\{\{\s*([^{}]*?)\s*\}\}/g, (whole, key: string) =>
      names.includes(key) ? (given[names.indexOf(key)] ?? hole(whole)) : (variables.get(key) ?? hole(whole)),
    );
    // With a `#!` line the recipe is one script; otherwise each line has a shell of its own.
    const interpreter = /^\s*#!(.*)/.exec(code)?.[1];
    if (interpreter === undefined) for (const line of code.split(/(?<!\\)\n/)) call.shell(line.replace(/^[\s@-]+/, ''));
    else if (/sh\b/.test(interpreter)) call.shell(code);
  };
  run(goal ?? [...recipes.keys()][0] ?? '', args);
}

export const just: ProgramTable = {
  just: withOptions(
    'f|justfile= n|l|s|list|show|summary|dump|fmt|evaluate|dry-run',
    (options, call) => {
      const paths = options.has('justfile') ? options.values('justfile') : ['justfile', 'Justfile', '.justfile'];
      const path = paths.find((one) => call.exists(one));
      if (path && !options.has('dry-run')) call.withScript(path, (text) => runRecipe(call, text, options.operands));
    },
    { stopAtOperand: true },
  ),
};

// Plain Makefiles: variables, targets, prerequisites and recipes. Functions and pattern rules stay unresolved.

interface Target {
  readonly needs: string[];
  readonly recipe: string[];
}

interface Makefile {
  readonly variables: Map<string, string>;
  readonly targets: Map<string, Target>;
}

const MAX_EXPANSION_DEPTH = 8;
const MAX_EXPANSIONS = 20_000;

function parseMakefile(text: string): Makefile {
  const makefile: Makefile = { variables: new Map(), targets: new Map() };
  let current: Target[] = [];
  for (const line of text.replace(/\\\n\t?/g, ' ').split('\n')) {
    if (line.startsWith('\t')) {
      for (const { recipe } of current) recipe.push(line.slice(1));
      continue;
    }
    const statement = line.replace(/#.*/, '').trim();
    const [, name, operator, value = ''] = /^(?:export |override )?([\w.-]+) *([:?+!]*)= *(.*)/.exec(statement) ?? [];
    const [, names, needs = '', inline] = /^([^:=]+)::?([^=;]*)(?:;(.*))?$/.exec(statement) ?? [];
    if (name) {
      const before = makefile.variables.get(name);
      const after = operator === '+' ? `${before ?? ''} ${value}` : operator === '!' ? hole(`$(${name})`) : value;
      if (operator !== '?' || before === undefined) makefile.variables.set(name, after);
    } else if (names) {
      current = names
        .trim()
        .split(/\s+/)
        .map((target) => makefile.targets.get(target) ?? added(makefile, target));
      for (const target of current) {
        target.needs.push(needs);
        if (inline) target.recipe.push(inline);
      }
    }
  }
  return makefile;
}

function added({ targets }: Makefile, name: string): Target {
  const target = { needs: [], recipe: [] };
  targets.set(name, target);
  return target;
}

function runGoals({ variables, targets }: Makefile, goals: readonly string[], call: Invocation, cwd: string): void {
  const folder = call.target(cwd);
  const preset = new Map([
    ['MAKE', 'make'],
    ['RM', 'rm -f'],
    ['CC', 'cc'],
    ['CXX', 'c++'],
    ['CURDIR', folder.resolved ? folder.path : cwd],
  ]);
  let expansions = MAX_EXPANSIONS;
  const expand = (text: string, goal: string, depth = 0): string =>
    text.replace(/\$(?:[({]((?:[^(){}]|\([^()]*\))*)[)}]|(.))/g, (whole, long?: string, short?: string) => {
      if (short === '$' || short === '@') return short === '$' ? '$' : goal;
      const name = long ?? short ?? '';
      if (name.startsWith('shell ')) return `$(${expand(name.slice('shell '.length), goal, depth + 1)})`;
      const value = variables.get(name) ?? preset.get(name) ?? call.env(name);
      return value === undefined || depth > MAX_EXPANSION_DEPTH || expansions-- < 0
        ? hole(whole)
        : expand(value, goal, depth + 1);
    });

  const made = new Set<string>();
  const make = (goal: string): void => {
    const target = made.has(goal) ? undefined : targets.get(goal);
    made.add(goal);
    if (!target) return;
    for (const need of expand(target.needs.join(' '), goal).split(/\s+/)) make(need);
    for (const line of target.recipe) call.shell(expand(line, goal).replace(/^[\s@+-]+/, ''), { cwd });
  };
  const first = variables.get('.DEFAULT_GOAL') ?? [...targets.keys()].find((name) => !/^\.|%/.test(name));
  for (const goal of goals.length > 0 ? goals : [first ?? '']) make(goal);
}

const OPTIONS = 'C|directory= f|makefile|file= n|just-print|recon|q|question|dry-run j|jobs=? I= o= W=';

export const make: ProgramTable = {
  'make gmake': withOptions(OPTIONS, (options, call) => {
    const cwd = options.value('directory') ?? '.';
    const paths = (options.has('file') ? options.values('file') : ['GNUmakefile', 'makefile', 'Makefile']).map(
      (name) => (name.startsWith('/') ? name : `${cwd}/${name}`),
    );
    const path = paths.find((one) => call.exists(one));
    if (!path || options.has('dry-run')) return;
    call.withScript(path, (text) => {
      const makefile = parseMakefile(text);
      const settings = options.operands.filter((operand) => operand.includes('='));
      for (const setting of settings)
        makefile.variables.set(setting.split('=', 1)[0] ?? '', setting.slice(setting.indexOf('=') + 1));
      runGoals(
        makefile,
        options.operands.filter((operand) => !/=|^\d+$/.test(operand)),
        call,
        cwd,
      );
    });
  }),
};
