// Codex's transcripts: sessions/<year>/<month>/<day>/rollout-….jsonl, one for each session and each subagent.
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { absolutePath, dig, type Fields, fieldsOf, optionalText, text, texts } from '../../base/fields.js';
import { homeOf } from '../../base/state.js';
import { shellQuoted } from '../../base/text.js';
import { profile } from '../../core/model/agents/codex.js';
import { userFolderOf } from '../../core/model/agents/profile.js';
import type { Call } from '../../core/model/call.js';
import { codexCall } from '../../guard/agents/codex/payloads.js';
import type { PastCall, TranscriptFormat } from './transcript.js';

// Within a JSON string these quotes would be escaped, so the bulk of a transcript is passed over without being parsed.
const markers = (...types: string[]): Buffer[] => types.map((type) => Buffer.from(`"${type}"`));
const OPENING = markers('session_meta');
const NEEDED = markers('turn_context', 'function_call', 'custom_tool_call', 'local_shell_call', 'item_completed');

export const codexTranscripts: TranscriptFormat = {
  agent: 'Codex',
  folder: (env) => join(userFolderOf(profile, homeOf(env), env), 'sessions'),
  open() {
    let thread: Pick<PastCall, 'session' | 'subagent' | 'startDir'> | undefined;
    let cwd = '/';
    const seen = new Set<string>();
    return (line) => {
      if (!(thread ? NEEDED : OPENING).some((marker) => line.includes(marker))) return [];
      const row = fieldsOf(JSON.parse(new TextDecoder().decode(line)), 'a row');
      if (row.payload === undefined) return [];
      const payload = fieldsOf(row.payload, '"payload"');
      if (row.type === 'session_meta' || row.type === 'turn_context') cwd = absolutePath(payload, 'cwd');
      if (row.type === 'session_meta') thread ??= threadOf(payload);
      // The model's own calls are on record before they run. Those made from its scripts appear only once they have.
      const item = payload.type === 'item_completed' ? fieldsOf(payload.item, '"item"') : payload;
      const id = optionalText(item, 'call_id') ?? optionalText(item, 'id');
      const call = thread && id && !seen.has(id) ? callIn(item, cwd) : undefined;
      if (!thread || !id || !call) return [];
      seen.add(id);
      return [{ ...thread, id: `${id} ${item.id}`, time: optionalText(row, 'timestamp'), call }];
    };
  },
};

function threadOf(meta: Fields): Pick<PastCall, 'session' | 'subagent' | 'startDir'> {
  const id = text(meta, 'id');
  const parent = optionalText(meta, 'parent_thread_id');
  return {
    session: optionalText(meta, 'session_id') ?? parent ?? id,
    subagent: parent && basename(optionalText(meta, 'agent_path') ?? id),
    startDir: text(meta, 'cwd'),
  };
}

function callIn(item: Fields, cwd: string): Call | undefined {
  switch (item.type) {
    case 'function_call':
      return functionCall(item, fieldsOf(JSON.parse(text(item, 'arguments') || '{}'), '"arguments"'), cwd);
    case 'custom_tool_call':
      return item.name === 'apply_patch' ? codexCall('apply_patch', { command: item.input }, cwd) : undefined;
    case 'local_shell_call':
      return shellCall(fieldsOf(item.action, '"action"'), 'working_directory', cwd);
    case 'CommandExecution':
      return shellCall(item, 'cwd', cwd);
    case 'FileChange':
      return codexCall('apply_patch', { command: patchOf(fieldsOf(item.changes, '"changes"')) }, cwd);
    case 'McpToolCall':
      return codexCall(`mcp__${text(item, 'server')}__${text(item, 'tool')}`, item.arguments ?? {}, cwd);
    default:
      return undefined;
  }
}

function functionCall(item: Fields, input: Fields, cwd: string): Call {
  const name = text(item, 'name');
  const namespace = optionalText(item, 'namespace') ?? '';
  if (namespace.startsWith('mcp__')) return codexCall(`${namespace.replace(/__$/, '')}__${name}`, input, cwd);
  if (/^(exec_command|shell|shell_command)$/.test(name)) return shellCall(input, 'workdir', cwd);
  return codexCall(name, name === 'apply_patch' ? { command: input.input } : input, cwd);
}

/** The command is a line of shell, or a list of words such as `bash -lc LINE`. */
function shellCall(input: Fields, folderField: string, cwd: string): Call {
  const words = texts(input, input.cmd === undefined ? 'command' : 'cmd');
  const isLine = !Array.isArray(input.command) || (words.length === 3 && /sh -l?c$/.test(words.slice(0, 2).join(' ')));
  const folder = optionalText(input, folderField) ?? '.';
  const command = isLine ? words.at(-1) : words.map(shellQuoted).join(' ');
  return codexCall('Bash', { command }, folder.startsWith('file:') ? fileURLToPath(folder) : resolve(cwd, folder));
}

/** The patch that would have made these changes. */
function patchOf(changes: Fields): string {
  const sections = Object.entries(changes).map(([path, change]) => {
    const [type, content, diff, to] = ['type', 'content', 'unified_diff', 'move_path'].map((key) => dig(change, key));
    if (type === 'delete') return `*** Delete File: ${path}`;
    if (type === 'add') return `*** Add File: ${path}\n${String(content).replace(/\n$/, '').replace(/^/gm, '+')}`;
    return `*** Update File: ${path}\n${to ? `*** Move to: ${to}\n` : ''}${diff}`;
  });
  return ['*** Begin Patch', ...sections, '*** End Patch'].join('\n');
}
