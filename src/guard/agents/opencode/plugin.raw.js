import { amended, tellCurfew, textIn } from '../plugin/bridge.raw.js';

export const Curfew = async ({ client, directory }) => {
  /** What every payload of a session starts with, by the session's id. */
  const sessions = new Map();
  /** The calls that were let through and are not over, each with what its result should add. */
  const running = new Map();
  let mcpServers = [];
  /** OpenCode does not wait for its event handlers. */
  let failureReported;

  async function send(event, payload) {
    const reply = await tellCurfew(event, payload);
    if (reply.toUser) client.tui.showToast({ body: { message: reply.toUser, variant: 'info' } }).catch(() => {});
    return reply;
  }

  async function open(id) {
    const { data } = await client.session.get({ path: { id } }).catch(() => ({}));
    const session = { session_id: id, parent_id: data?.parentID, agent_type: data?.agent, cwd: directory };
    await send('session.start', session);
    return session;
  }

  async function tell(event, id, payload) {
    if (!sessions.has(id)) sessions.set(id, open(id));
    return send(event, { ...(await sessions.get(id)), ...payload });
  }

  const tellOfCall = (event, { sessionID, callID, tool }, input, more) =>
    tell(event, sessionID, {
      tool_use_id: callID,
      tool_name: tool,
      tool_input: input,
      mcp_servers: mcpServers,
      ...more,
    });

  return {
    config(config) {
      mcpServers = Object.keys(config.mcp ?? {});
    },

    'shell.env'({ sessionID }, { env }) {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID;
    },

    async 'chat.message'({ sessionID }, { parts }) {
      await tell('chat.message', sessionID, { prompt: textIn(parts.filter((part) => !part.synthetic)) });
    },

    async 'tool.execute.before'(call, { args }) {
      await failureReported;
      const { stop, toAgent } = await tellOfCall('tool.execute.before', call, args);
      if (stop) throw new Error(stop.reason);
      running.set(call.callID, toAgent);
    },

    // An MCP tool's result has `content`, and any other `output`.
    async 'tool.execute.after'(call, result) {
      if (!result) return;
      const notice = running.get(call.callID);
      running.delete(call.callID);
      const parts = result.content ?? [{ type: 'text', text: result.output }];
      const { output, toAgent } = await tellOfCall('tool.execute.after', call, call.args, {
        tool_response: textIn(parts),
        is_error: Boolean(result.isError || result.metadata?.exit),
        started_session: result.metadata?.sessionId,
      });
      const shown = amended(parts, output, [notice, toAgent]);
      if (result.content) result.content = shown;
      else result.output = textIn(shown);
    },

    // Nothing else tells of a call that threw, or that the user or a permission rule turned down.
    event({ event }) {
      const part = event.properties?.part;
      if (part?.state?.status !== 'error' || !running.delete(part.callID)) return;
      const failure = { tool_response: part.state.error, is_error: true };
      failureReported = tellOfCall('tool.execute.after', part, part.state.input, failure);
    },

    async dispose() {
      await failureReported;
      await Promise.all([...sessions.keys()].map((id) => tell('session.end', id)));
    },
  };
};
