// OpenCode's tools as actions.
import { type Fields, optionalText, text, texts } from '../../../base/fields.js';
import { patchActions } from '../../../core/effects/patch.js';
import type { Action, Call } from '../../../core/model/call.js';
import { callOf, edit, otherTool, replacement, runningIn, shell, type Tools, type Translate } from '../tools.js';

const fileIn = (input: Fields): string => text(input, 'filePath');
const folderIn = (input: Fields): string => optionalText(input, 'path') ?? '.';

export const TOOLS: Tools = new Map<string, Translate>([
  ['bash', shell],
  ['read', (input) => [{ kind: 'read', path: fileIn(input) }]],
  ['write', (input) => [replacement(fileIn(input), optionalText(input, 'content'))]],
  ['edit', (input) => [edit(fileIn(input), input, ['oldString', 'newString'])]],
  ['apply_patch', (input) => patchActions(text(input, 'patchText'))],
  ['glob', (input) => [{ kind: 'list', path: folderIn(input), pattern: text(input, 'pattern') }]],
  ['grep', grep],
  ['webfetch', (input) => [{ kind: 'fetch', url: text(input, 'url') }]],
]);

export function opencodeCall(payload: Fields): Call {
  const tool = text(payload, 'tool_name');
  // The `command` of a task is the slash command that it came from.
  const translate = tool === 'task' ? () => [] : (TOOLS.get(tool) ?? mcpTool(tool, payload) ?? otherTool(tool));
  const call = callOf(tool, payload.tool_input ?? {}, text(payload, 'cwd'), translate);
  return tool === 'bash' ? runningIn('workdir', call) : call;
}

function grep(input: Fields): Action[] {
  const include = optionalText(input, 'include');
  return [{ kind: 'search', path: folderIn(input), pattern: text(input, 'pattern'), include, showsContent: true }];
}

/** It is named `server_tool`, and either half may have more underscores. */
function mcpTool(tool: string, payload: Fields): Translate | undefined {
  const [server] = texts(payload, 'mcp_servers')
    .filter((name) => tool.startsWith(`${name.replace(/[^\w-]/g, '_')}_`))
    .sort((a, b) => b.length - a.length);
  return server ? () => [{ kind: 'mcp', server, name: tool.slice(server.length + 1) }] : undefined;
}
