// What an approval is for: a rule and its target, however the call is spelled.

import { fingerprintOf } from '../../base/hash.js';
import { type Loss, predictLosses } from '../loss/index.js';
import { branchesUpdatedBy } from '../match/branches.js';
import { isBelow, type Run, runsBehind, shellTextOf, variablesSetIn, withoutOutputRedirects } from '../match/origin.js';
import type { Call } from '../model/call.js';
import type { Finding } from '../model/decision.js';
import type { Effect } from '../model/effect.js';
import { deleteOutside, isOutside } from './loss/delete-outside.js';
import { onlyCopy } from './loss/unsaved-work.js';
import type { RuleContext } from './rule.js';

type Context = Omit<RuleContext, 'findings'>;

/** Digests. Leave that was given for all of them covers the finding. */
export function stakesOf(finding: Finding, context: Context): string[] {
  const { rule, verdict, evidence } = finding;
  const place = context.facts.projectRoots[0] ?? context.call.cwd;
  const losses = lossesOf(finding, context);
  const targets =
    losses.length > 0 ? losses.map(({ path, inGit }) => [path, inGit]) : [[evidence, particularsOf(finding, context)]];
  return targets.map((target) => fingerprintOf([rule, verdict, place, target]));
}

/** The second time shows nothing new and destroys nothing new. */
export function isHarmlessToRepeat({ rule, effect }: Finding, { effects }: Context): boolean {
  if (rule === 'print-secret') return true;
  if (rule === 'credential-store') return effect?.kind === 'read' && !effect.recursive;
  if (rule !== 'privilege-escalation' || !effect) return false;
  const [run] = runsBehind(effect, effects);
  const inside = effects.filter((other) => run && other !== run && other !== effect && isBelow(other, run));
  const isIdempotent = (other: Effect): boolean =>
    other.kind === 'read' || (other.kind === 'run' && IDEMPOTENT.test([other.program, ...other.args].join(' ')));
  return inside.length > 0 && inside.every(isIdempotent);
}

const IDEMPOTENT =
  /^((apt|apt-get|dnf|yum|apk|zypper)( -\S+)* (update|install|add|list|search)|systemctl (status|is-active|start)|docker (ps|images|logs|info)|ls|stat|du|df|lsof|ss|id|true)( |$)/;

/** Some rules make one finding of many effects, and name only the first. */
export function effectsBehind(finding: Finding, context: RuleContext): Effect[] {
  if (finding.rule === deleteOutside.id) return context.effects.filter((effect) => isOutside(effect, context));
  const losing = lossesOf(finding, context).map(({ effect }) => effect);
  return [...new Set([...(finding.effect ? [finding.effect] : []), ...losing])];
}

/** Empty unless the finding is about these losses and no others. */
function lossesOf({ rule }: Finding, context: Context): Loss[] {
  if (rule !== onlyCopy.id) return [];
  const { losses, contents } = predictLosses(context);
  if ([...contents.values()].some(({ complete }) => !complete)) return [];
  return losses.filter(({ author, routine, perhaps }) => author.by === 'user' && !routine && !perhaps);
}

/** What the evidence leaves unsaid, and could make the same words mean something else. */
function particularsOf({ effect, evidence }: Finding, context: Context): unknown {
  const { call, effects } = context;
  if (!effect) return wholeCall(call);
  const isAbridged = / and \d+ more|…/.test(evidence);
  switch (effect.kind) {
    case 'reveal':
      return effect.remote;
    // What is written matters as much as where.
    case 'write':
    case 'unknown':
      return wholeCall(call);
    case 'read':
    case 'delete':
      return effect.target.resolved && !isAbridged ? [effect.target.path, effect.remote] : wholeCall(call);
    case 'evaluate':
      return effect.origin === 'network'
        ? effects.flatMap((other) => (other.kind === 'connect' ? [commandOf(other, context)] : []))
        : wholeCall(call);
    default:
      return commandOf(effect, context);
  }
}

/** The command with its folder, its variables, the commands that it starts and the branches that it pushes. */
function commandOf(effect: Effect, { call, effects, facts }: Context): unknown {
  const runs = runsBehind(effect, effects);
  const [run] = runs;
  if (!run || run.unresolved) return wholeCall(call);
  const own = effects.filter((other) => isBelow(other, run));
  const line = ({ program, args, cwd, file, remote }: Run) => JSON.stringify([program, args, cwd, file, remote]);
  // A connection's own flags, such as another user or context, are in the command that opens it.
  const openers = effect.remote ? runs.slice(1) : [];
  return [
    [...new Set([...own.filter((other) => other.kind === 'run'), ...openers].map(line))],
    own.flatMap((other) => (other.kind === 'share' ? branchesUpdatedBy(other, effects, facts) : [])),
    variablesSetIn(shellTextOf(call)),
    // What is piped in can be the very thing at stake: a query, a list of names, a body.
    run.ownInput ? undefined : wholeCall(call),
  ];
}

function wholeCall(call: Call): unknown {
  const text = shellTextOf(call);
  return [call.cwd, text ? withoutOutputRedirects(text) : [call.tool, call.input]];
}
