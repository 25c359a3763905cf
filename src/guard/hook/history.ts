// What the log knows about a session so far. While the log cannot be read, the session has no past.

import { withoutOutputRedirects } from '../../core/match/origin.js';
import type { Call } from '../../core/model/call.js';
import type { Finding } from '../../core/model/decision.js';
import type { EffectKind } from '../../core/model/effect.js';
import type { CallEvent, EventOf, RecordedFinding, StoredEvent } from '../../core/model/event.js';
import type { SessionFacts } from '../../core/model/session.js';
import { isDetour } from '../../core/rules/safety/secrets.js';
import { describeCall, recordedFinding } from '../../state/log/write/describe.js';
import type { ProjectSecrets } from '../../state/log/write/project-secrets.js';
import type { LogWriter } from '../../state/log/write/writer.js';

const MAX_LOOK_BACK = 200;
const MAX_OPEN_QUESTIONS = 20;
const UNJUDGED = { verdict: 'pass', findings: [], effects: [] } as const;

/** A field as it appears in an event's JSON. */
const field = (name: string, value: string): string => `"${name}":${JSON.stringify(value)}`;

export class History implements SessionFacts {
  private refused: readonly CallEvent[] | undefined;

  constructor(
    readonly id: string,
    private readonly log: LogWriter,
    readonly secrets: ProjectSecrets,
    /** The call that is being judged. */
    private readonly call?: Call,
  ) {}

  refusedAlike(finding: Finding): string | undefined {
    this.refused ??= this.refusedBeforeFirstTry();
    const now = recordedFinding(finding);
    const earlier = this.refused.find(({ findings }) =>
      findings.some(
        (other) =>
          other.verdict !== 'pass' && !isDetour(other) && aimOf(other) === aimOf(now) && !isSameWay(other, now),
      ),
    );
    const [subject] = Object.values(earlier?.input ?? {}).filter((value) => typeof value === 'string');
    return earlier && `${earlier.tool} ${earlier.input.command ?? subject ?? ''}`.slice(0, 200).trim();
  }

  injectionSource(): string | undefined {
    const [hit] = this.latest(['result', 'notice'], field('detector', 'injection'), 1);
    const prompt = hit && this.latest(['prompt']).find(({ agent }) => !agent);
    if (!hit || hit.seq < (prompt?.seq ?? 0)) return undefined;
    return hit.kind === 'result' ? `the result of ${hit.tool}` : hit.subject;
  }

  hasContacted(host: string): boolean {
    const isHost = (target: string): boolean =>
      [host, `[${host}]`].includes(target.replace(/:\d+$/, '')) || target === host;
    return this.latest(['call'], host).some(
      ({ effects, outcome, callId }) =>
        effects.some(({ kind, target }) => (kind === 'connect' || kind === 'upload') && isHost(target)) &&
        (outcome === 'prompted' ? this.lastWordOn(callId)?.kind === 'result' : outcome !== 'refused'),
    );
  }

  succeededWith(kind: EffectKind, target: string): boolean {
    return this.latest(['call'], field('target', target)).some(({ effects, callId }) => {
      if (!effects.some((effect) => effect.kind === kind && effect.target === target)) return false;
      const last = this.lastWordOn(callId);
      return last?.kind === 'result' && last.ok;
    });
  }

  hasHeld(approvalId: string): boolean {
    return this.latest(['call'], field('approvalId', approvalId), 1).length > 0;
  }

  /** The calls of this turn that Curfew asked about, and of which nothing has been heard since. Latest first. */
  openQuestions(): EventOf<'call'>[] {
    const asked = this.latest(['call'], field('outcome', 'prompted'), MAX_OPEN_QUESTIONS);
    const turn = asked.length > 0 ? (this.latest(['prompt'], '', 1)[0]?.seq ?? 0) : 0;
    return asked.filter(({ seq, callId }) => seq > turn && this.lastWordOn(callId)?.kind === 'call');
  }

  /** The latest event in the life of a call. */
  lastWordOn(callId: string | undefined) {
    return callId === undefined ? undefined : this.latest(['call', 'result', 'refusal'], field('callId', callId), 1)[0];
  }

  /** Repeating a call is not another way, however many others came in between. */
  private refusedBeforeFirstTry(): readonly CallEvent[] {
    const refused = [
      ...this.latest(['call'], field('outcome', 'refused')),
      ...this.latest(['call'], field('outcome', 'observed')),
    ];
    const fingerprint = this.call ? describeCall(this.call, UNJUDGED).fingerprint : '';
    const firstTry = refused.findLast((event) => this.log.isFingerprintOf(event.fingerprint, fingerprint));
    const approved = new Set<string | undefined>(this.latest(['approval']).map(({ approvalId }) => approvalId));
    return refused.filter(({ seq, approvalId }) => (!firstTry || seq < firstTry.seq) && !approved.has(approvalId));
  }

  private latest<Kind extends StoredEvent['kind']>(kinds: readonly Kind[], containing = '', limit = MAX_LOOK_BACK) {
    return this.log.read((reader) => reader.latest(this.id, kinds, limit, containing)) ?? [];
  }
}

/** A path is the same aim whether it is read, moved or deleted; a program or host only under the same rule. */
function aimOf({ rule, evidence, effect, via }: RecordedFinding): string {
  // Every `sudo` has the same evidence. What it is after is the command that follows.
  if (effect?.kind === 'escalate')
    return `${rule} ${
      commandsIn(via)
        .at(-1)
        ?.replace(/^\S+\s+(-\S+\s+)*/, '') ?? evidence
    }`;
  if (!effect || effect.kind === 'run') return `${rule} ${evidence}`;
  // Every discard names the repository, but changes, untracked files, stashes and branches are different things in it.
  if (effect.kind === 'discard')
    return `${effect.remote ?? ''}:${effect.target} ${effect.paths && effect.how !== 'clean' ? 'changes' : effect.how}`;
  return effect.target.startsWith('/') ? `${effect.remote ?? ''}:${effect.target}` : `${rule} ${effect.target}`;
}

const commandsIn = (via: readonly string[] = []): string[] => via.map(withoutOutputRedirects);

/** The same command, whatever has been put around it: a redirect, a pipe, a `cd`. */
const isSameWay = (earlier: RecordedFinding, now: RecordedFinding): boolean =>
  earlier.via !== undefined && commandsIn(earlier.via).join('\n') === commandsIn(now.via).join('\n');
