// Parts of the hook protocol that most agents have in common.
import { resolve } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { type Fields, optionalText, text } from '../../base/fields.js';
import { homeOf } from '../../base/state.js';
import { type Profile, userFolderOf } from '../../core/model/agents/profile.js';
import type { JsonObject } from '../../core/model/event.js';
import type { HookOutput } from './adapter.js';
import type { Happening } from './events.js';

export function sessionStart(payload: Fields): Happening {
  const model = optionalText(payload, 'model');
  return { kind: 'session', phase: 'start', reason: optionalText(payload, 'source'), model };
}

export const sessionEnd = (payload: Fields): Happening => ({
  kind: 'session',
  phase: 'end',
  reason: optionalText(payload, 'reason'),
});

/** An agent that another agent's shell started has its prompt from that one. `marks` are the variables that show it. */
export function userPrompt(payload: Fields, env: Environment, ...marks: readonly string[]): Happening {
  return { kind: 'prompt', text: text(payload, 'prompt'), typed: !marks.some((name) => env[name]) };
}

/** A reply that has nothing to say is not printed. */
export function printed(reply: object): HookOutput {
  const json = JSON.stringify(reply);
  return { stdout: json === '{}' ? '' : `${json}\n`, stderr: '', exitCode: 0 };
}

/** An `Adapter.probe`, given the agent's names for its gate and its shell tool. */
export const probeOf =
  (hook_event_name: string, tool_name: string) =>
  (session_id: string, cwd: string, command: string): JsonObject => ({
    session_id,
    cwd,
    hook_event_name,
    tool_name,
    tool_input: { command },
  });

/** The path in a variable that an agent sets for its hooks. */
export const pathIn = (value: string | undefined): string | undefined => (value?.startsWith('/') ? value : undefined);

/** A path in the agent's folder for the user. */
export const inUserFolder = (profile: Profile, env: Environment, name: string): string =>
  resolve(userFolderOf(profile, homeOf(env), env), name);
