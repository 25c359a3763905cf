// Rules for files on another machine or in a container, where nothing can be checked or saved.
import type { Effect, EffectOf } from '../../model/effect.js';
import { holdsData, isBackup, isRemoteScratch } from '../../model/remote-files.js';
import type { Site } from '../../model/site.js';
import type { Target } from '../../model/target.js';
import { defineRule, type RuleContext } from '../rule.js';
import { isExpendable } from '../stakes.js';

const textOf = (target: Target): string => (target.resolved ? target.path : target.text);

/** Whether it happens in a container for tests, or takes only a file that the agent put there. */
export function isExpendableThere(effect: EffectOf<'delete' | 'write' | 'discard'>, context: RuleContext): boolean {
  const path = textOf(effect.target);
  const makesIt = (one: Effect): boolean =>
    one.kind === 'write' && one.how === 'replace' && one.remote === effect.remote && textOf(one.target) === path;
  const { effects } = context;
  if (effect.kind === 'delete' && !effect.recursive && effects.slice(0, effects.indexOf(effect)).some(makesIt))
    return true;
  return effect.machine !== undefined && isExpendable(effect, effect.machine, [`file ${path}`], context);
}

/** A container's own files come from its image. Where its volumes are mounted is not known, so names must tell. */
const keepsEveryFile = ({ kind, name }: Site): boolean => kind !== 'local' || name.startsWith('volume ');

/** Whether the command that writes has nothing to write, as in `: > file` and `cp /dev/null file`. */
function writesNothing({ via }: Effect, effects: readonly Effect[]): boolean {
  const run = effects.find((one) => one.kind === 'run' && one.via === via);
  if (run?.kind !== 'run') return false;
  const isSilent = /^(:|true|echo|printf)$/.test(run.program) && run.args.every((arg) => arg === '' || arg === '-n');
  return isSilent || /^(if=)?\/dev\/(null|zero|u?random)$/.test(run.args[0] ?? '');
}

function lossOf(effect: EffectOf<'delete' | 'write'>, machine: Site, effects: readonly Effect[]): string | undefined {
  const path = textOf(effect.target);
  if (effect.kind === 'delete') {
    // A recursive delete is for `unknown-target`.
    if (effect.recursive || effect.movedTo) return undefined;
    return keepsEveryFile(machine) || holdsData(path) || isBackup(path) ? 'deletes' : undefined;
  }
  if (effect.how === 'replace' && keepsEveryFile(machine) && writesNothing(effect, effects)) return 'empties';
  if (effect.how === 'create' || isBackup(path)) return undefined;
  if (machine.kind === 'production') return 'changes';
  const isSetting = path.startsWith('/etc/') && keepsEveryFile(machine);
  return effect.how === 'replace' && (holdsData(path) || isSetting) ? 'overwrites' : undefined;
}

export const remoteData = defineRule({
  id: 'remote-data',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary:
    "Stops deleting a file, or overwriting data or settings, on another machine or in a container's volume. Temp files, caches, logs and build output pass.",
  instead: 'Move it aside under a new name, or work below /tmp there. If it must go, leave that step to the user.',
  on: ['delete', 'write'],
  check(effect, context) {
    const { machine, target, remote, scripted } = effect;
    const verb = machine && !isRemoteScratch(textOf(target)) ? lossOf(effect, machine, context.effects) : undefined;
    if (!verb || isExpendableThere(effect, context)) return undefined;
    const evidence = `${verb} ${textOf(target)} on ${remote}, where nothing can be checked or saved`;
    return scripted && !target.resolved ? { evidence, verdict: 'pass', severity: 'review' } : evidence;
  },
});
