// Plain justfiles: recipes, their dependencies and parameters, and variables that are set to a string.
import { hole } from '../../../shell/holes.js';
import { type Invocation, type ProgramTable, withOptions } from '../../program.js';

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
