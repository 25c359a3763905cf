// Who is who in a session: each subagent's type, parent and brief, pieced together from whatever names them.
import type { AuditEvent, EventOf } from '../../core/model/event.js';

export const MAIN = 'main';

export interface Agent {
  readonly id: string;
  /** `main`, or the type and the start of the id. */
  readonly label: string;
  readonly type?: string;
  readonly parent?: string;
  readonly description?: string;
  readonly brief?: string;
}

type Known = Partial<Pick<EventOf<'subagent'>, 'type' | 'parent' | 'description' | 'brief' | 'callId'>>;

export const agentOf = (event: AuditEvent): string => event.agent ?? MAIN;

const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

const launchKeyOf = ({ callId, parent = MAIN, description }: Known): string => callId ?? `${parent} ${description}`;

const MAX_LAUNCHES = 2000;

export class Roster {
  private readonly known = new Map<string, Known>([[MAIN, {}]]);
  /** Calls that may have started a subagent. Parallel agents start in any order, so only an id ties them. */
  private readonly launches = new Map<string, Known>();

  add(event: AuditEvent): void {
    const id = agentOf(event);
    const known = this.known.get(id) ?? {};
    this.known.set(id, known);
    if (event.kind === 'subagent') {
      const { type, parent, description, brief, callId } = event;
      const given = Object.entries({ type, parent, description, brief, callId }).filter(([, value]) => value);
      this.known.set(id, { ...known, ...Object.fromEntries(given) });
    } else if (event.kind === 'prompt') this.known.set(id, { ...known, brief: known.brief ?? event.text });
    else if (event.kind === 'call' && event.callId) {
      const { prompt, message, description, subagent_type, task_name } = event.input;
      const brief = text(prompt ?? message);
      // Codex tells a subagent's name, which is unique below its parent, instead of the call's id.
      if (brief)
        this.launches.set(typeof task_name === 'string' ? `${id} ${task_name}` : event.callId, {
          brief,
          parent: id,
          description: text(description),
          type: text(subagent_type),
        });
      if (this.launches.size > MAX_LAUNCHES) this.forgetUnlinkedLaunches();
    }
  }

  /** Any tool may take a `message`. */
  private forgetUnlinkedLaunches(): void {
    const linked = new Set([...this.known.values()].map(launchKeyOf));
    const unlinked = [...this.launches.keys()].filter((key) => !linked.has(key));
    for (const key of unlinked.slice(0, -MAX_LAUNCHES / 2)) this.launches.delete(key);
  }

  get(id: string): Agent {
    const { callId, ...known } = this.known.get(id) ?? {};
    if (id === MAIN) return { id, label: MAIN, brief: known.brief };
    const agent = {
      parent: MAIN,
      ...this.launches.get(launchKeyOf({ ...known, callId })),
      ...known,
    };
    return { id, label: `${agent.type ?? 'subagent'} ${id.slice(0, 8)}`, ...agent };
  }

  /** Each agent is followed by the ones that it started. */
  tree(): (Agent & { readonly depth: number })[] {
    const unplaced = new Map([...this.known.keys()].map((id) => [id, this.get(id)]));
    const placed: (Agent & { depth: number })[] = [];
    const place = (agent: Agent, depth: number): void => {
      unplaced.delete(agent.id);
      placed.push({ ...agent, depth });
      for (const child of unplaced.values()) if (child.parent === agent.id) place(child, depth + 1);
    };
    for (const agent of unplaced.values()) place(agent, agent.id === MAIN ? 0 : 1);
    return placed;
  }
}
