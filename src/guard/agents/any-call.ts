// Reads a call from a caller that does not say which agent's tools it has: the library and `check --jsonl`.
import { attempt } from '../../base/errors.js';
import { type Fields, isFields } from '../../base/fields.js';
import type { Call } from '../../core/model/call.js';
import { TOOLS as CLAUDE_TOOLS } from './claude/tools.js';
import { adapters } from './index.js';
import { callOf, otherTool, runningIn, type Translate } from './tools.js';

const FOLDER_FIELDS = ['dir_path', 'directory', 'workdir', 'working_directory', 'cwd'];
/** Such a tool surely runs something, so an input in which no command is found must not read as harmless. */
const SHELL_NAME = /^(bash|sh|shell|(run|exec|execute)_(shell_|terminal_)?(commands?|cmd))$/i;

/** `cwd` is absolute. Throws if the tool is a shell or one of Claude Code's, and its input makes no sense for it. */
export function anyCall(tool: string, input: unknown, cwd: string): Call {
  const known = isFields(input) ? bestReading(tool, input) : undefined;
  const call = callOf(tool, input, cwd, known ?? CLAUDE_TOOLS.get(tool) ?? otherTool(tool));
  if (SHELL_NAME.test(tool) && !call.actions.some(({ kind }) => kind === 'shell'))
    throw new Error(`the input of ${tool} is malformed: "command" is missing`);
  const folder = known && FOLDER_FIELDS.find((field) => typeof call.input[field] === 'string');
  return folder ? runningIn(folder, call) : call;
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
