// Gemini CLI gives neither calls nor subagents an id.

import type { Environment } from '../../../base/environment.js';
import { absolutePath, dig, type Fields, text } from '../../../base/fields.js';
import { profile } from '../../../core/model/agents/gemini.js';
import type { FileFacts } from '../../../core/model/files.js';
import type { Adapter, HookOutput } from '../adapter.js';
import type { Happening, Reply } from '../events.js';
import { pathIn, printed, probeOf, sessionEnd, sessionStart, userPrompt } from '../protocol.js';
import { onlyWrites, showsCommandOutput } from '../tools.js';
import { settings } from './settings.js';
import { geminiCall, TOOLS } from './tools.js';

const READERS = new Map<string, (payload: Fields, files: FileFacts, env: Environment) => Happening>([
  // A question hangs a headless run, and nothing in a payload says whether the run is one.
  ['BeforeTool', (payload, files) => ({ kind: 'call', call: geminiCall(payload, files), asking: 'impossible' })],
  ['AfterTool', afterCall],
  ['SessionStart', sessionStart],
  ['SessionEnd', sessionEnd],
  ['BeforeAgent', (payload, _files, env) => userPrompt(payload, env, 'GEMINI_CLI')],
]);

export const gemini: Adapter = {
  profile,
  name: profile.name,
  title: 'Gemini CLI',
  gates: profile.gates,
  notifications: [...READERS.keys()].filter((event) => event !== 'BeforeTool'),
  settings,
  tools: TOOLS,
  releases: { minimum: '0.26.0' },
  translate(event, payload, env, files) {
    const read = READERS.get(event);
    if (!read) return undefined;
    const cwd = absolutePath(payload, 'cwd');
    const startDir = pathIn(env.GEMINI_PROJECT_DIR);
    return { session: text(payload, 'session_id'), cwd, startDir, ...read(payload, files, env) };
  },
  answer,
  probe: probeOf('BeforeTool', 'run_shell_command'),
  enclosing: (env) => ({ marked: env.GEMINI_CLI === '1' }),
};

function afterCall(payload: Fields, files: FileFacts): Happening {
  const call = geminiCall(payload, files);
  const output = dig(payload, 'tool_response', 'llmContent');
  const ok = !dig(payload, 'tool_response', 'error');
  const isText = typeof output === 'string';
  const replaceable = isText && (showsCommandOutput(call) || call.tool === 'grep_search');
  return { kind: 'result', call, ok, output, shown: onlyWrites(call) ? undefined : textIn(output), replaceable };
}

/** Leaves out pictures, which come as parts beside the text. */
const textIn = (content: unknown): unknown[] => [content].flat().filter((part) => !dig(part, 'inlineData'));

function answer(event: string, { stop, toAgent, toUser, output }: Reply): HookOutput {
  // After a call, the reason for a denial takes the place of the result, and of any context.
  const replaced = typeof output === 'string' && [output, toAgent].filter(Boolean).join('\n');
  const reason = stop?.reason ?? replaced;
  return printed({
    ...(reason && { decision: 'deny', reason }),
    systemMessage: toUser,
    ...(toAgent && !reason && { hookSpecificOutput: { hookEventName: event, additionalContext: toAgent } }),
  });
}
