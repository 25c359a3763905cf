// No payload says who started a subagent or why; Claude Code writes that beside the session's transcript.

import { type Fields, fieldsIn, isFields, optionalText } from '../../../base/fields.js';
import type { FileFacts } from '../../../core/model/files.js';
import type { Subagent, SubagentLink } from '../events.js';

const MAX_BYTES = 4 * 2 ** 20;

export function subagentOf(payload: Fields, files: FileFacts): Subagent | undefined {
  const id = optionalText(payload, 'agent_id');
  if (!id) return undefined;
  const transcript = optionalText(payload, 'transcript_path');
  const type = optionalText(payload, 'agent_type');
  return { id, type, link: () => (transcript ? linkOf(id, transcript, files) : undefined) };
}

function linkOf(id: string, transcript: string, files: FileFacts): SubagentLink | undefined {
  const folder = `${transcript.replace(/\.jsonl$/, '')}/subagents`;
  const stem = [folder, ...files.list(`${folder}/workflows`).map((run) => `${folder}/workflows/${run}`)]
    .map((place) => `${place}/agent-${id}`)
    .find((candidate) => files.kind(`${candidate}.meta.json`));
  const meta = stem && fieldsIn(files.text(`${stem}.meta.json`, MAX_BYTES));
  if (!meta) return undefined;
  const message = fieldsIn(files.text(`${stem}.jsonl`, MAX_BYTES)?.split('\n', 1)[0])?.message;
  const string = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  const link = {
    type: string(meta.agentType),
    description: string(meta.description),
    parent: string(meta.parentAgentId),
    callId: string(meta.toolUseId),
    brief: isFields(message) ? string(message.content) : undefined,
  };
  return link.brief || link.callId ? link : undefined;
}
