// Plays Claude Code's side of the hook protocol. Commands given here are only ever sent as text.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { handleHook } from '../../src/guard/hook/index.ts';
import { LogReader } from '../../src/state/log/read/reader.ts';

/** What the agent and the user get out of a hook's output. */
export function replyIn({ stdout, stderr, exitCode }) {
  const { hookSpecificOutput: specific = {}, systemMessage, decision, reason } = stdout ? JSON.parse(stdout) : {};
  return {
    verdict: specific.permissionDecision ?? decision ?? 'pass',
    reason: specific.permissionDecisionReason ?? reason,
    toAgent: specific.additionalContext,
    toUser: systemMessage,
    output: specific.updatedToolOutput,
    ...{ stdout, stderr, exitCode },
  };
}

/** With `installed`, payloads go through the command that `install-hook` registered; otherwise in-process. */
export function hookSession(world, { id = 'session-1', env, installed = false, mode = 'default' } = {}) {
  const stateDir = join(world.home, '.curfew');
  const fullEnv = { ...world.env, CLAUDE_PROJECT_DIR: world.project, ...env };
  let calls = 0;

  const raw = (event, payload) => {
    if (!installed) return replyIn(handleHook({ agent: 'claude', event, payload, env: fullEnv, stateDir }));
    const options = { input: payload, env: fullEnv, cwd: world.project, encoding: 'utf8' };
    const { stdout, stderr, status } = spawnSync(join(stateDir, 'bin/hook'), ['claude', event], options);
    return replyIn({ stdout, stderr, exitCode: status });
  };
  const send = (event, fields) =>
    raw(
      event,
      JSON.stringify({ session_id: id, cwd: world.project, permission_mode: mode, hook_event_name: event, ...fields }),
    );
  const before = (tool_name, tool_input, fields) =>
    send('PreToolUse', { tool_name, tool_input, tool_use_id: `call-${++calls}`, ...fields });

  return {
    stateDir,
    raw,
    send,
    before,
    bash: (command, fields) => before('Bash', { command }, fields),
    /** The result of the latest call. */
    after: (tool_name, tool_input, tool_response, fields) =>
      send('PostToolUse', { tool_name, tool_input, tool_response, tool_use_id: `call-${calls}`, ...fields }),
    events(kind) {
      const reader = LogReader.open(join(stateDir, 'audit.db'));
      const events = reader?.events(id) ?? [];
      reader?.close();
      return events.filter((event) => !kind || event.kind === kind);
    },
  };
}
