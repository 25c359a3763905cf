// What the user says and leaves unsaid: an approval typed as a reply, and questions that got no yes.

import { isRunning } from '../../base/processes.js';
import type { EventDraft } from '../../core/model/event.js';
import { type ApprovalRequest, grantApproval, requestsWithId } from '../../state/approvals/index.js';
import type { Happening } from '../agents/events.js';
import { adapters } from '../agents/index.js';
import { programBehind } from './caller.js';
import { lookAtProject } from './checkpoints.js';
import type { Handled, HookContext } from './context.js';
import { notifyDesktop } from './desktop.js';

type Prompt = Extract<Happening, { kind: 'prompt' }>;

/** A phone capitalises the first word, ends with a full stop, and turns two hyphens into a dash. */
const APPROVAL = /^`?curfew\s+approve\s+([\da-f]{8})(?:\s+(?:--|[–—])(session|always))?`?\.?$/i;

export function onPrompt(event: Prompt, context: HookContext, caller?: number): Handled {
  lookAtProject('prompt', context);
  const entries: EventDraft[] = [...declinedQuestions(context), { kind: 'prompt', text: event.text }];
  const [, id, flag] = APPROVAL.exec(event.text.trim().toLowerCase()) ?? [];
  if (id === undefined) return { entries };

  const refused = (why: string): Handled => {
    const toAgent = `Curfew did not take this message as an approval: ${why}. Do not run it as a command.`;
    return { entries, reply: { toAgent, toUser: `Curfew approved nothing: ${why}.` } };
  };
  const [request] = requestsWithId(context.stateDir, id);
  const inTerminal = `run \`curfew approve ${id}${flag ? ` --${flag}` : ''}\` in a terminal of your own`;
  if (!request) return refused(`no waiting call has the id ${id}`);
  if (request.asker.session !== context.eventContext.session)
    return refused(`another session was held, so ${inTerminal}`);
  if (!isFromPerson(event, request, context, caller))
    return refused(`no person seems to have typed this, so ${inTerminal}`);
  if (request.verdict === 'deny') return refused(`a reply cannot lift a denial, so ${inTerminal}`);
  if (flag === 'always') return refused(`a reply cannot change the policy, so use --session, or ${inTerminal}`);

  const scope = flag ? 'session' : 'once';
  grantApproval(context.stateDir, { ...request, inSessionOnly: true }, scope);
  const extent = flag ? 'for the rest of this session' : 'once';
  const toAgent =
    `The user approved the ${request.tool} call that Curfew held as ${id}, ${extent}. Repeat that call now and carry on. ` +
    'Curfew has already acted on their message, so do not run it as a command.';
  return {
    entries: [...entries, { kind: 'approval', approvalId: id, scope, by: 'reply' }],
    reply: { toAgent, toUser: `Curfew approved ${id}, ${extent}.` },
  };
}

function isFromPerson(
  { typed }: Prompt,
  { asker }: ApprovalRequest,
  { event, adapter, env }: HookContext,
  caller?: number,
): boolean {
  if (!typed || event.subagent) return false;
  const isNested = adapters.some((other) => {
    const enclosing = other === adapter ? undefined : other.enclosing?.(env);
    return enclosing?.marked || enclosing?.session;
  });
  // While the process that was held still runs, another that speaks for its session may have been started by it.
  const isAnother = (held?: number, now?: number): boolean => held !== undefined && held !== now && isRunning(held);
  return (
    !isNested && !isAnother(asker.pid, adapter.enclosing?.(env).pid) && !isAnother(asker.caller, programBehind(caller))
  );
}

/** A no at the agent's prompt ends the turn without any event, so it shows only when the user speaks again. */
function declinedQuestions({ event, history }: HookContext): EventDraft[] {
  if (event.subagent) return [];
  return history
    .openQuestions()
    .filter(({ agent }) => !agent)
    .map(({ callId, tool }) => ({ kind: 'refusal', callId, tool, by: 'user' }));
}

/** The agent says that its prompt has gone unanswered. The agent's own questions are its own to announce. */
export function onPromptLeftWaiting(context: HookContext): Handled {
  const [question] = context.history.openQuestions();
  const [request] = question?.approvalId ? requestsWithId(context.stateDir, question.approvalId) : [];
  const id = `waiting-${request?.id}`;
  if (!question || !request || context.log.read((reader) => reader.has(id))) return { entries: [] };
  notifyDesktop(request, context);
  const [cause] = question.findings;
  const held = cause && { rule: cause.rule, severity: cause.severity, evidence: cause.evidence };
  return { entries: [{ id, kind: 'permission', tool: question.tool, approvalId: request.id, held }] };
}
