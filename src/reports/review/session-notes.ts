// What a session's events say that is about no one step: who ran it, what was asked, and what the user did afterwards.
import { addTo } from '../../base/lists.js';
import type { AuditEvent, EventOf, UsageEvent } from '../../core/model/event.js';
import type { Report } from './report-model.js';
import { agentOf } from './roster.js';

const MAX_WARNINGS = 100;
const MEASURES = ['cpuPercent', 'memoryMb', 'diskMb', 'processes'] as const;

export function warningOf(event: AuditEvent): string | undefined {
  if (event.kind === 'gap')
    return `The log could not be written from ${event.since} to ${event.ts}: events are missing.`;
  if ((event.kind === 'call' || event.kind === 'changes') && event.uncovered)
    return `${event.tool ? 'A call' : 'The run'} was not covered by a checkpoint, so its changes may be unknown: ${event.uncovered}.`;
  if (event.kind === 'break') return `The log does not verify: ${event.problem}.`;
  if (event.kind === 'fault')
    return `Curfew failed${event.refused ? `, and refused a ${event.tool ?? 'tool'} call` : ''}: ${event.message}`;
  return undefined;
}

export class SessionNotes {
  session: Report['session'] = { id: '', started: '', updated: '' };
  peaks: Omit<UsageEvent, 'kind'> | undefined;
  /** The log was pruned in the middle of this session. */
  lacksStart = false;
  readonly warnings = new Set<string>();
  readonly prompts = new Map<string, string[]>();
  readonly judgements = new Map<string, EventOf<'judgement'>>();
  readonly undone = new Set<string | undefined>();
  /** Requests that were approved since they were last made. */
  readonly answered = new Set<string | undefined>();

  add(event: AuditEvent): void {
    const { id, client, project, command, started, updated } = this.session;
    if (!started && 'sessionPrev' in event) this.lacksStart = /[^0]/.test(String(event.sessionPrev));
    this.session = {
      id: id || event.session,
      client: client ?? event.client,
      project: project ?? event.project,
      command: command ?? (event.kind === 'session' ? event.command : undefined),
      started: started || event.ts,
      updated: event.kind === 'judgement' ? updated : event.ts,
    };
    this.warn(warningOf(event));
    if (event.kind === 'prompt') addTo(this.prompts, agentOf(event), event.text);
    if (event.kind === 'judgement') this.judgements.set(event.about, event);
    if (event.kind === 'undo') this.undone[event.whole === false ? 'delete' : 'add'](event.undoId);
    if (event.kind === 'approval') this.answered.add(event.approvalId);
    if (event.kind === 'call' && event.approvalId && event.outcome !== 'prompted')
      this.answered[event.outcome === 'refused' ? 'delete' : 'add'](event.approvalId);
    if (event.kind === 'usage') {
      const peak = (of: (typeof MEASURES)[number]) => Math.max(this.peaks?.[of] ?? 0, event[of] ?? 0) || undefined;
      this.peaks = Object.fromEntries(MEASURES.map((of) => [of, peak(of)]));
    }
  }

  warn(warning: string | undefined): void {
    if (warning && this.warnings.size < MAX_WARNINGS) this.warnings.add(warning);
  }
}
