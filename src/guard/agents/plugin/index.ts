// For agents that take a plugin in place of a hook command. The plugin only starts the hook, so the protocol between
// the two is Curfew's own: the payload has Claude Code's field names, and the reply is a `Reply` as it stands.
import { type Fields, optionalText } from '../../../base/fields.js';
import type { Call } from '../../../core/model/call.js';
import { WRITTEN_BY_CURFEW } from '../../../state/installation/entries.js';
import type { Adapter, HookCommand } from '../adapter.js';
import { failureReason } from '../command.js';
import type { AfterCall } from '../events.js';
import { printed } from '../protocol.js';
import { onlyWrites, showsCommandOutput } from '../tools.js';
import bridge from './bridge.raw.js?raw';

export const PLUGIN_FILE = 'curfew.js';

/** Joins the bridge and an agent's own part into one module, which needs no package. */
export function pluginSource(plugin: string, commands: readonly HookCommand[]): Record<string, string> {
  const hooks = commands.map((command) => {
    const { event, failClosed, ...start } = command;
    const hook = { ...start, refusal: failClosed ? failureReason(command) : undefined };
    return `  ${JSON.stringify(event)}: ${JSON.stringify(hook)},\n`;
  });
  // OpenCode takes every export for a plugin.
  const shared = bridge.replace(/^export /gm, '').replace('HOOKS = {}', () => `HOOKS = {\n${hooks.join('')}}`);
  return { [PLUGIN_FILE]: `// ${WRITTEN_BY_CURFEW}\n${shared}${plugin.replace(/^import .*\n/m, '')}` };
}

export const callIdIn = (payload: Fields): string | undefined => optionalText(payload, 'tool_use_id');

export function resultOf(call: Call, payload: Fields): AfterCall {
  const output = optionalText(payload, 'tool_response') ?? '';
  return {
    kind: 'result',
    callId: callIdIn(payload),
    call,
    ok: payload.is_error !== true,
    output,
    shown: onlyWrites(call) ? undefined : output,
    replaceable: showsCommandOutput(call) || call.actions.some(({ kind }) => kind === 'search'),
  };
}

export const answer: Adapter['answer'] = (_event, reply) => printed(reply);
