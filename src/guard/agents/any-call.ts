// Reads a call from a caller that does not say which agent's tools it has: the library and `check --jsonl`.

import { attempt } from '../../base/errors.js';
import { type Fields, isFields } from '../../base/fields.js';
import { shellQuoted } from '../../base/text.js';
import type { Call } from '../../core/model/call.js';
import { TOOLS as CLAUDE_TOOLS } from './claude/tools.js';
import { adapters } from './index.js';
import { callOf, otherTool, runningIn, type Translate } from './tools.js';

const FOLDER_FIELDS = ['dir_path', 'directory', 'workdir', 'working_directory', 'cwd'];
/** Such a tool surely runs something, so an input in which no command is found must not read as harmless. */
const SHELL_NAME = /^(bash|sh|shell|(run|exec|execute)_(shell_|terminal_)?(commands?|cmd))$/i;
const RUNS = /run|exec|eval|repl|interpret/i;
const DATABASE = /sql|postgres|database|(^|_)db(_|$)/i;
/** By a language's name, or that of a tool that does nothing but run it. */
const INTERPRETERS: readonly (readonly [RegExp, string])[] = [
  [/^((run|exec|execute|eval)_?)?i?python3?(_?(code|repl|interpreter|script))?$/i, 'python3 -c'],
  [/^((run|exec|execute|eval)_?)?(node(js)?|js|javascript)(_?(code|repl|interpreter|script))?$/i, 'node -e'],
  [/^((run|exec|execute)_?)?(bash|sh|shell)(_?(code|script))?$/i, 'bash -c'],
];

/** `cwd` is absolute. Throws if the tool is a shell or one of Claude Code's, and its input makes no sense for it. */
export function anyCall(tool: string, input: unknown, cwd: string): Call {
  // No agent's shell takes `args`, so each would read the program's name and drop the rest.
  const hasArguments = SHELL_NAME.test(tool) && isFields(input) && Array.isArray(input.args);
  const known = isFields(input) && !hasArguments ? bestReading(tool, input) : undefined;
  const call = callOf(tool, input, cwd, known ?? (hasArguments ? undefined : CLAUDE_TOOLS.get(tool)) ?? ownTool(tool));
  if (SHELL_NAME.test(tool) && !call.actions.some(({ kind }) => kind === 'shell'))
    throw new Error(`the input of ${tool} is malformed: "command" is missing`);
  const folder = known && FOLDER_FIELDS.find((field) => typeof call.input[field] === 'string');
  return folder ? runningIn(folder, call) : call;
}

/** A tool of the caller's own. Unlike an agent's, it may take a program or a query as its argument. */
function ownTool(tool: string): Translate {
  return (input) => {
    const actions = otherTool(tool)(input);
    if (actions.length > 0) return actions;
    const code = [input.code, input.script, input.source].find((value) => typeof value === 'string');
    const language = typeof input.language === 'string' ? input.language : tool;
    const runs = language === tool || RUNS.test(tool);
    const interpreter = INTERPRETERS.find(([name]) => name.test(language))?.[1];
    if (code && runs && interpreter) return [{ kind: 'shell', command: `${interpreter} ${shellQuoted(code)}` }];
    const hasSql = typeof input.sql === 'string' || (typeof input.query === 'string' && DATABASE.test(tool));
    return hasSql ? [{ kind: 'mcp', server: 'agent', name: tool }] : [];
  };
}

/**
 * Several agents have a `read` or a `grep`, each with fields of its own. The one that makes use of the most fields wins,
 * then the one that spells the name the same, and then the first in the registry.
 */
function bestReading(tool: string, input: Fields): Translate | undefined {
  const readings = adapters
    .flatMap(({ tools }) => [...tools])
    .filter(([name]) => name.toLowerCase() === tool.toLowerCase())
    .flatMap(([name, translate]) => {
      const used = attempt(() => countFieldsUsed(translate, input));
      return used === undefined ? [] : [{ translate, used, exact: Number(name === tool) }];
    });
  return readings.sort((a, b) => b.used - a.used || b.exact - a.exact)[0]?.translate;
}

/** Throws if the input is not of this tool's shape. */
function countFieldsUsed(translate: Translate, input: Fields): number {
  const asked = new Set<PropertyKey>();
  translate(
    new Proxy(input, {
      get(target, field) {
        asked.add(field);
        return Reflect.get(target, field);
      },
    }),
  );
  return Object.keys(input).filter((field) => asked.has(field)).length;
}
