// The branches on a remote that a push updates, by git's own rules for refspecs and `push.default`.

import { unlessGitFails } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import type { Effect, EffectOf } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import type { Push } from '../model/push.js';
import type { Repository } from '../model/work.js';
import { fitsWildcard } from './wildcard.js';

/** Stands for a branch whose name cannot be established. */
export const ANY_BRANCH = '*';

const shortName = (ref: string): string => ref.replace(/^(refs\/)?heads\//, '');

/** Empty for an effect that is no push. */
export function branchesUpdatedBy(effect: EffectOf<'share'>, effects: readonly Effect[], facts: Facts): string[] {
  const { push, remote } = effect;
  if (!push) return [];
  const repository =
    push.target.resolved && !remote ? facts.work?.repository(push.target.path, push.layout) : undefined;
  const current = currentBranch(effects.slice(0, effects.indexOf(effect)), repository);
  return unlessGitFails([ANY_BRANCH], () => {
    const refspecs = push.refspecs.length > 0 ? push.refspecs : impliedRefspecs(push, current, repository);
    const updated = refspecs.flatMap((refspec, at) => {
      if (refspec === 'tag' || refspecs[at - 1] === 'tag') return [];
      return destinationsOf(withDestination(refspec, push, current, repository), current, repository);
    });
    return [...new Set(updated)];
  });
}

/** An earlier step of the call may have switched to another. */
function currentBranch(earlier: readonly Effect[], repository: Repository | undefined): string {
  if (!repository) return ANY_BRANCH;
  let branch = repository.branch();
  for (const effect of earlier) {
    if (effect.kind !== 'keep' || effect.kept.what !== 'switch') continue;
    if (!effect.target.resolved) branch = undefined;
    else if (isWithin(effect.target.path, repository.root)) branch = effect.kept.branch;
  }
  return branch === undefined || /[$`]|@\{/.test(branch) ? ANY_BRANCH : shortName(branch);
}

const settingOf = (key: string, { config }: Push, repository: Repository | undefined): string | undefined =>
  config[key.toLowerCase()] ?? repository?.setting(key);

function impliedRefspecs(push: Push, current: string, repository: Repository | undefined): string[] {
  if (push.also) return push.also === 'branches' ? [':'] : [];
  const setting = (key: string) => settingOf(key, push, repository);
  const remote =
    push.remote ??
    setting(`branch.${current}.pushRemote`) ??
    setting('remote.pushDefault') ??
    setting(`branch.${current}.remote`) ??
    'origin';
  if (setting(`remote.${remote}.mirror`) === 'true') return [':'];
  return [setting(`remote.${remote}.push`) ?? (setting('push.default') === 'matching' ? ':' : current)];
}

/** With `push.default: upstream`, a branch named alone goes to the one that it tracks. */
function withDestination(refspec: string, push: Push, current: string, repository: Repository | undefined): string {
  const source = refspec.replace(/^\+/, '');
  if (source.includes(':') || source === 'HEAD' || current === ANY_BRANCH) return source;
  const followsUpstream = /^(upstream|tracking)$/.test(settingOf('push.default', push, repository) ?? '');
  const upstream = followsUpstream && settingOf(`branch.${shortName(source)}.merge`, push, repository);
  return upstream ? `${source}:${upstream}` : source;
}

function destinationsOf(refspec: string, current: string, repository: Repository | undefined): string[] {
  if (refspec === ANY_BRANCH) return [ANY_BRANCH];
  const [source = '', destination = source] = (refspec === ':' ? 'refs/heads/*' : refspec).split(':');
  if (/^refs\/(?!heads\/|\*)/.test(destination)) return [];
  if (destination === 'HEAD' || destination === '@') return [current];
  if (!destination.includes('*')) return [shortName(destination)];
  if (!repository) return [ANY_BRANCH];
  const pattern = source.startsWith('refs/') ? source : `refs/heads/${source}`;
  const [before = '', after = ''] = pattern.split('*');
  return [...repository.refs().keys()]
    .filter((ref) => fitsWildcard(pattern, ref))
    .map((ref) => shortName(destination.replace('*', () => ref.slice(before.length, ref.length - after.length))))
    .filter((name) => !name.startsWith('refs/'));
}
