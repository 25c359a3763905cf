// The tools that a subagent's Markdown definition grants and withholds.
import { dirname, join } from 'node:path';
import { homeOf } from '../../../base/state.js';
import type { ToolLimits } from '../../../core/model/call.js';
import type { FileFacts } from '../../../core/model/files.js';
import type { AgentLocation } from '../adapter.js';
import { configDirOf } from './settings.js';

const MAX_BYTES = 2 ** 20;
const MAX_DEPTH = 4;

/** Claude Code hands these to a subagent whatever its list says, so that it can load its tools and report back. */
const PLUMBING = ['ToolSearch', 'StructuredOutput', 'SendMessage', 'Subagent*'];

/** The project's definition goes before the user's. Built-in types have none. */
export function toolLimitsOf(agentType: string, where: AgentLocation): ToolLimits | undefined {
  for (const folder of definitionFolders(where)) {
    for (const file of markdownFiles(folder, where.files, 0)) {
      const header = frontMatter(where.files.text(file, MAX_BYTES) ?? '');
      if (unquoted(header.get('name') ?? '') === agentType) return limitsIn(header, agentType);
    }
  }
  return undefined;
}

function* definitionFolders({ env, startDir, files }: AgentLocation): Generator<string> {
  for (let folder = startDir; folder !== homeOf(env) && folder !== '/'; folder = dirname(folder)) {
    yield join(folder, '.claude/agents');
    if (files.kind(join(folder, '.git'))) break;
  }
  yield join(configDirOf(env), 'agents');
}

function* markdownFiles(folder: string, files: FileFacts, depth: number): Generator<string> {
  for (const name of files.list(folder)) {
    if (name.endsWith('.md')) yield join(folder, name);
    else if (depth < MAX_DEPTH) yield* markdownFiles(join(folder, name), files, depth + 1);
  }
}

/** Each top-level key's text. Not a YAML parser on purpose: many definitions that work are not valid YAML. */
function frontMatter(markdown: string): ReadonlyMap<string, string> {
  const [opening, ...lines] = markdown.trimStart().split(/\r\n?|\n/);
  const header = new Map<string, string>();
  let key = '';
  for (const line of opening?.trim() === '---' ? lines : []) {
    if (line.trimEnd() === '---') break;
    const [, name, rest = line] = /^([\w-]+)\s*:(.*)$/.exec(line) ?? [];
    key = name ?? key;
    header.set(key, `${header.get(key) ?? ''}\n${rest.replace(/(^|\s)#.*/, '')}`);
  }
  return header;
}

const unquoted = (value: string): string => value.trim().replace(/^(["'])(.*)\1$/s, '$2');

/** From a YAML list of either style, or a string with commas. `Agent(a, b)` stays one entry. */
const entries = (value: string): string[] => value.match(/(?:\w[\w*.:-]*|\*)(?:\([^()]*\))?/g) ?? [];

const renamed = (tool: string): string[] => (tool === 'Task' || tool === 'Agent' ? ['Agent', 'Task'] : [tool]);

/** `mcp__server` stands for all of the server's tools. */
const patternsOf = (tool: string): string[] => (/^mcp__(?!.*__)/.test(tool) ? [`${tool}__*`] : renamed(tool));

function limitsIn(header: ReadonlyMap<string, string>, agentType: string): ToolLimits {
  const listed = header.get('tools')?.trim();
  const implied = [
    ...PLUMBING,
    ...(header.has('memory') ? ['Read', 'Write', 'Edit'] : []),
    ...(header.has('mcpServers') ? ['mcp__*'] : []),
  ];
  const granted = entries(listed ?? '').flatMap((entry) => patternsOf(entry.replace(/\(.*/s, '')));
  return {
    agentType,
    allowed: listed && listed !== 'null' && listed !== '~' ? [...granted, ...implied] : undefined,
    // An entry with arguments withholds only some uses of its tool.
    disallowed: entries(header.get('disallowedTools') ?? '')
      .filter((entry) => !entry.includes('('))
      .flatMap(patternsOf),
  };
}
