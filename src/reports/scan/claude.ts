// Claude Code's transcripts: projects/<folder>/<session>.jsonl, with its subagents below <session>/subagents/.
import { isAbsolute, join } from 'node:path';
import { type Fields, fieldsOf, isFields, optionalText, text } from '../../base/fields.js';
import { homeOf } from '../../base/state.js';
import type { ToolLimits } from '../../core/model/call.js';
import { claudeCall } from '../../guard/agents/claude/tools.js';
import type { PastCall, TranscriptFormat } from './transcript.js';

// Within a JSON string these quotes would be escaped, so the bulk of a transcript is passed over without being parsed.
const TOOL_USE = Buffer.from('"tool_use"');
const CWD = Buffer.from('"cwd"');

export const claudeTranscripts: TranscriptFormat = {
  agent: 'Claude Code',
  folder: (env) => join(env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude'), 'projects'),
  open() {
    let startDir: string | undefined;
    return (line) => {
      if (!line.includes(TOOL_USE) && (startDir !== undefined || !line.includes(CWD))) return [];
      const row = fieldsOf(JSON.parse(new TextDecoder().decode(line)), 'a row');
      const cwd = optionalText(row, 'cwd') ?? startDir;
      if (cwd === undefined || row.sessionId === undefined) return [];
      if (!isAbsolute(cwd)) throw new Error('"cwd" must be an absolute path');
      startDir ??= cwd;
      return row.type === 'assistant' ? callsIn(row, cwd, startDir) : [];
    };
  },
};

function callsIn(row: Fields, cwd: string, startDir: string): PastCall[] {
  const { content } = fieldsOf(row.message, '"message"');
  const time = optionalText(row, 'timestamp');
  const subagent = optionalText(row, 'attributionAgent') ?? optionalText(row, 'agentId');
  const uses = Array.isArray(content) ? content.filter(isFields).filter(({ type }) => type === 'tool_use') : [];
  return uses.map((use) => ({
    id: `${text(use, 'id')} ${time}`,
    session: text(row, 'sessionId'),
    subagent,
    time,
    startDir,
    call: { ...claudeCall(text(use, 'name'), use.input, cwd), toolLimits: limitsIn(row, subagent) },
  }));
}

function limitsIn({ toolLimits }: Fields, agentType: string | undefined): ToolLimits | undefined {
  const tools = isFields(toolLimits) ? toolLimits.tools : undefined;
  return agentType && Array.isArray(tools) ? { agentType, allowed: tools.map(String) } : undefined;
}
