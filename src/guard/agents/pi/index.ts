// Pi, through the extension beside this file.
import { absolutePath, type Fields, text } from '../../../base/fields.js';
import { profile } from '../../../core/model/agents/pi.js';
import type { Adapter } from '../adapter.js';
import type { Happening } from '../events.js';
import { answer, callIdIn, resultOf } from '../plugin/index.js';
import { probeOf, sessionEnd, sessionStart } from '../protocol.js';
import { settings } from './settings.js';
import { piCall, TOOLS } from './tools.js';

const READERS = new Map<string, (payload: Fields) => Happening>([
  ['tool_call', beforeCall],
  ['tool_result', (payload) => resultOf(piCall(payload), payload)],
  ['tool_declined', declined],
  ['session_start', sessionStart],
  ['session_shutdown', sessionEnd],
  ['input', prompt],
]);

export const pi: Adapter = {
  profile,
  name: profile.name,
  title: 'Pi',
  gates: profile.gates,
  notifications: [...READERS.keys()].filter((event) => event !== 'tool_call'),
  settings,
  tools: TOOLS,
  translate(event, payload) {
    const read = READERS.get(event);
    return read && { session: text(payload, 'session_id'), cwd: absolutePath(payload, 'cwd'), ...read(payload) };
  },
  answer,
  probe: probeOf('tool_call', 'bash'),
  enclosing: (env) => ({ marked: env.PI_CODING_AGENT === 'true' }),
};

/** Pi has no prompts of its own, so its user does not expect to be waited for. */
function beforeCall(payload: Fields): Happening {
  const asking = payload.has_ui === true ? 'skipped' : 'impossible';
  return { kind: 'call', callId: callIdIn(payload), call: piCall(payload), asking };
}

function declined(payload: Fields): Happening {
  const { tool, input } = piCall(payload);
  return { kind: 'ended', calls: [{ callId: callIdIn(payload), tool, input, by: 'user' }] };
}

function prompt(payload: Fields): Happening {
  const typed = payload.has_ui === true && payload.source === 'interactive';
  return { kind: 'prompt', text: text(payload, 'prompt'), typed };
}
