import { amended, tellCurfew, textIn } from '../plugin/bridge.raw.js';

export default function curfew(pi) {
  /** What to add to the result of each call that was let through. */
  const notices = new Map();

  async function tell(event, { sessionManager, cwd, hasUI, ui }, payload) {
    const reply = await tellCurfew(event, {
      session_id: sessionManager.getSessionId(),
      cwd,
      has_ui: hasUI,
      ...payload,
    });
    if (reply.toUser && hasUI) ui.notify(reply.toUser, 'info');
    else if (reply.toUser) console.error(reply.toUser);
    return reply;
  }

  const about = ({ toolCallId, toolName, input }) => ({
    tool_use_id: toolCallId,
    tool_name: toolName,
    tool_input: input,
  });

  pi.on('session_start', async ({ reason }, context) => {
    await tell('session_start', context, { source: reason, model: context.model?.id });
  });

  pi.on('session_shutdown', async ({ reason }, context) => {
    await tell('session_shutdown', context, { reason });
  });

  pi.on('input', async ({ text, source }, context) => {
    await tell('input', context, { prompt: text, source });
  });

  pi.on('tool_call', async (call, context) => {
    const { stop, toAgent } = await tell('tool_call', context, about(call));
    if (stop?.verdict === 'deny') return { block: true, reason: stop.reason };
    if (stop && !(await context.ui.confirm('Run this call?', stop.reason))) {
      await tell('tool_declined', context, about(call));
      return { block: true, reason: 'The user declined this call.' };
    }
    notices.set(call.toolCallId, toAgent);
  });

  pi.on('tool_result', async (result, context) => {
    const notice = notices.get(result.toolCallId);
    notices.delete(result.toolCallId);
    const payload = { ...about(result), tool_response: textIn(result.content), is_error: result.isError };
    const { output, toAgent } = await tell('tool_result', context, payload);
    return { content: amended(result.content, output, [notice, toAgent]) };
  });
}
