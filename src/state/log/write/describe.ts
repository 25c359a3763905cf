// Turns a call and its decision into the bounded summary that the log keeps.

import { fingerprintOf } from '../../../base/hash.js';
import { parseOptions } from '../../../core/effects/options.js';
import type { Call } from '../../../core/model/call.js';
import type { Decision, Finding } from '../../../core/model/decision.js';
import type { Effect } from '../../../core/model/effect.js';
import type { CallEvent, EffectSummary, JsonObject, RecordedFinding } from '../../../core/model/event.js';
import { atSite } from '../../../core/model/site.js';
import type { Endpoint, Target } from '../../../core/model/target.js';
import { redact } from '../../../core/secrets/redact.js';
import { withoutPatch, withoutWrittenHeredocs } from '../contents.js';
import { searchesOf } from './searches.js';

export { fingerprintOf };

const MAX_EFFECTS = 100;
const MAX_FINDINGS = 50;
const MAX_PATHSPECS = 50;

export function describeCall(call: Call, decision: Decision): Omit<CallEvent, 'outcome'> {
  const { description: _, ...input } = call.input;
  const effects = [
    ...new Map(decision.effects.map(summarise).map((effect) => [Object.values(effect).join(), effect])).values(),
  ];
  const searches = searchesOf(call.actions, decision.effects);
  return {
    kind: 'call',
    tool: call.tool,
    input: withoutPatch(call) as JsonObject,
    fingerprint: fingerprintOf([call.tool, call.cwd, input]),
    cwd: call.cwd,
    verdict: decision.verdict,
    findings: decision.findings.slice(0, MAX_FINDINGS).map(recordedFinding),
    effects: effects.length > MAX_EFFECTS ? effects.toSorted(changesFirst).slice(0, MAX_EFFECTS) : effects,
    effectsOmitted: effects.length > MAX_EFFECTS ? effects.length - MAX_EFFECTS : undefined,
    searches: searches.length > 0 ? searches : undefined,
  };
}

export function recordedFinding({
  rule,
  detector,
  severity,
  verdict,
  evidence,
  instead,
  effect,
  grants,
  grantedBy,
}: Finding): RecordedFinding {
  const via = effect?.via.slice(0, 8).map((command) => redact(withoutWrittenHeredocs(command), 500));
  return {
    rule,
    detector,
    severity,
    verdict,
    evidence,
    instead,
    grants,
    grantedBy,
    effect: effect && summarise(effect),
    via: via?.length ? via : undefined,
  };
}

const isMinor = ({ kind }: EffectSummary): number => Number(kind === 'read' || kind === 'run');
const changesFirst = (a: EffectSummary, b: EffectSummary): number => isMinor(a) - isMinor(b);

const summarise = (effect: Effect): EffectSummary => ({
  kind: effect.kind,
  ...subjectOf(effect),
  remote: effect.remote,
});

type Subject = Pick<EffectSummary, 'target' | 'how' | 'unresolved' | 'paths'>;

const file = (target: Target, how?: string): Subject =>
  target.resolved ? { target: target.path, how } : { target: target.text, how, unresolved: true };

function host({ host, port, resolved }: Endpoint): Subject {
  const target = port === undefined ? host : `${host.includes(':') ? `[${host}]` : host}:${port}`;
  return resolved ? { target } : { target, unresolved: true };
}

function subjectOf(effect: Effect): Subject {
  switch (effect.kind) {
    case 'run': {
      if (effect.program !== 'git') return { target: effect.program };
      return { target: 'git', how: parseOptions(effect.args, 'C= c=', { stopAtOperand: true }).operands[0] };
    }
    case 'read':
      return file(effect.target, effect.takes);
    case 'write':
      return file(effect.target, effect.how);
    case 'delete':
      return file(
        effect.target,
        effect.movedTo ? 'move' : effect.only ? 'some' : effect.recursive ? 'recursive' : undefined,
      );
    case 'permit':
      return file(effect.target);
    case 'discard': {
      if (!('paths' in effect.discarded)) return file(effect.target, effect.how);
      const { paths } = effect.discarded;
      return { ...file(effect.target, effect.how), paths: paths.length > 0 ? paths.slice(0, MAX_PATHSPECS) : ['.'] };
    }
    case 'keep':
      return file(effect.target, effect.how);
    case 'connect':
    case 'upload':
      return host(effect.endpoint);
    case 'reveal':
      return { target: effect.secret.name };
    case 'evaluate':
      return { target: effect.source, how: effect.origin };
    case 'make':
      return { target: atSite(effect.resource, effect.site) };
    case 'change':
      return { target: atSite(effect.what, effect.site), how: effect.how };
    case 'destroy':
      return { target: atSite(effect.what, effect.site) };
    default:
      return { target: effect.what };
  }
}
