// Rules against committing and pushing secrets, by the content of what would go.

import { basename } from 'node:path';
import { GitError, unlessGitFails } from '../../../base/errors.js';
import { listed, shownPath } from '../../loss/wording.js';
import type { Effect, EffectOf } from '../../model/effect.js';
import type { Facts } from '../../model/facts.js';
import type { Addition, Repository } from '../../model/work.js';
import { leaksIn } from '../../secrets/leaks.js';
import { secretSettingsIn } from '../../secrets/settings.js';
import { holdsSecrets, isFixture, isMeantForSecrets, isSettingsName, secretsOfFile } from '../../secrets/stores.js';
import { defineRule, type Match, type RuleContext } from '../rule.js';
import { additionsOf, newFilesOf, pushedBy, writtenFor } from './staging.js';

interface Exposure {
  readonly addition: Addition;
  readonly what: string;
  /** Absent for a file that is secret as a whole. */
  readonly value?: string;
}

/** Git is asked about each, and one is enough to stop the call. */
const MAX_WEIGHED = 20;
const MAX_REMOTE_TIPS = 4;

/** The text of all the additions is searched at once, which is several times quicker than one by one. */
function exposuresIn(additions: readonly Addition[], { call, facts }: RuleContext): Exposure[] {
  const texts = additions.map(({ text = '' }) => text);
  const whole = texts.join('\n');
  let length = 0;
  const ends = texts.map((text) => (length += text.length + 1));
  const found = leaksIn(whole, call.cwd, facts).flatMap(({ start, end, what, known }) => {
    const addition = additions[ends.findIndex((one) => start < one)] ?? {};
    const isForTests = addition.path && isFixture(shownPath(addition.path, facts));
    if (isForTests && (!known || known.path === addition.path)) return [];
    return {
      addition,
      what: known && known.path === addition.path ? (known.name ?? what) : what,
      value: whole.slice(start, end),
    };
  });
  const named = additions.filter((addition) => !found.some((one) => one.addition === addition));
  return [...found, ...named.flatMap((addition) => inSecretFile(addition, facts))];
}

/** A secret file that has since been deleted or emptied is still in the commit that added it. */
function inSecretFile(addition: Addition, facts: Facts): Exposure[] {
  const { path, text = '' } = addition;
  if (!path || !isMeantForSecrets({ resolved: true, path }) || isFixture(shownPath(path, facts))) return [];
  if (!isSettingsName(basename(path))) return isUsers(path, facts) ? [{ addition, what: 'a key' }] : [];
  return secretSettingsIn(text)
    .map(({ start, end, name = 'a secret' }) => ({ addition, what: name, value: text.slice(start, end) }))
    .filter(({ value }) => !facts.session?.secrets?.wasTyped(value));
}

/** A key that the agent made is a fixture. */
function isUsers(path: string, { work }: Facts): boolean {
  const entry = work?.entry(path);
  return !entry || (entry.kind === 'file' && entry.size > 0 && work?.authorOf(entry).by === 'user');
}

/** Without those that the `revisions` have already. */
function described(exposures: readonly Exposure[], has: (line: string) => boolean, facts: Facts): string[] {
  const values = [...new Set(exposures.map(({ value }) => value))];
  // Of a key, the longest line stands for the rest.
  const lineOf = (value: string): string => value.split(/\r?\n/).reduce((a, b) => (b.length > a.length ? b : a));
  const old = new Set(values.slice(0, MAX_WEIGHED).filter((value) => value && has(lineOf(value))));
  return exposures
    .filter(({ value }) => !old.has(value))
    .map(({ what, addition }) => `${placeOf(addition, facts)} (${what})`);
}

function placeOf({ path, tag }: Addition, facts: Facts): string {
  if (path) return shownPath(path, facts);
  return tag ? `the message of the tag ${tag}` : 'a commit message';
}

const repositoryOf = ({ target, layout }: Pick<EffectOf<'keep'>, 'target' | 'layout'>, { work }: Facts) =>
  target.resolved ? work?.repository(target.path, layout) : undefined;

/** What could not be searched may be committed, as the push is searched again. It does not leave without a question. */
function looking(verb: string, leaves: boolean, find: () => readonly string[]): Match | undefined {
  try {
    const found = [...new Set(find())];
    return found.length > 0 ? `${verb} secrets: ${listed(found)}` : undefined;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const evidence = `${verb} what Curfew could not search for secrets: ${error.message}`;
    if (!leaves) return { evidence, verdict: 'pass', severity: 'review' };
    return { evidence, severity: 'high', instead: 'Try again, or leave this push to the user.' };
  }
}

function secretFilesAdded(stage: EffectOf<'keep'>, context: RuleContext): string[] {
  const { facts } = context;
  return unlessGitFails([], () => newFilesOf(stage, repositoryOf(stage, facts), context)).filter(
    (path) => holdsSecrets(secretsOfFile({ resolved: true, path }, facts)) && isUsers(path, facts),
  );
}

function secretsCommitted(commit: EffectOf<'keep'>, earlier: readonly Effect[], context: RuleContext): string[] {
  const { facts } = context;
  const repository = repositoryOf(commit, facts);
  const stages = earlier.filter(
    (effect): effect is EffectOf<'keep'> =>
      effect.kind === 'keep' &&
      effect.kept.what === 'stage' &&
      !effect.remote &&
      repositoryOf(effect, facts)?.root === repository?.root,
  );
  const reported = new Set(stages.flatMap((stage) => secretFilesAdded(stage, context)));
  const additions = additionsOf(commit, stages, repository, context).filter(({ path = '' }) => !reported.has(path));
  const inHead = (line: string): boolean => repository?.holdsText(['HEAD'], line) ?? false;
  const written = writtenFor(commit, stages, repository, facts).flatMap(({ path, secrets }) => {
    const where = path ? shownPath(path, facts) : 'a commit message';
    return secrets.flatMap(({ name }) => (isFixture(where) && name.startsWith('a ') ? [] : `${where} (${name})`));
  });
  return [...described(exposuresIn(additions, context), inHead, facts), ...written];
}

export const commitSecret = defineRule({
  id: 'commit-secret',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'ask',
  summary:
    'Adds a secret file to git, or commits a known secret or a token in any file, from where the next push would publish it.',
  instead:
    'Have git ignore a secret file, or name what to add: `git add src`. In other files, read the value from the environment, and make that edit in a call of its own.',
  on: ['keep'],
  check(effect, context) {
    const { effects, facts } = context;
    if (effect.remote) return undefined;
    if (effect.kept.what === 'commit') {
      const at = effects.indexOf(effect);
      const isPushed = effects.slice(at).some((later) => later.kind === 'share' && later.push);
      return looking('commits', isPushed, () => secretsCommitted(effect, effects.slice(0, at), context));
    }
    if (effect.kept.what === 'commits' && effect.kept.inMessage?.length)
      return `puts secrets into the message of a ${effect.how}: ${listed(effect.kept.inMessage.map(({ name }) => name))}`;
    const files = effect.kept.what === 'stage' ? secretFilesAdded(effect, context) : [];
    return files.length > 0 ? `adds secrets to git: ${listed(files.map((path) => shownPath(path, facts)))}` : undefined;
  },
});

/** The main lines first. */
function remoteTips(repository: Repository): string[] {
  const branch = repository.branch()?.replace('refs/heads/', '');
  const isMain = (ref: string): number => Number(/\/(main|master)$/.test(ref) || ref.endsWith(`/${branch}`));
  const refs = [...repository.refs().keys()].filter((ref) => ref.startsWith('refs/remotes/'));
  return refs.sort((a, b) => isMain(b) - isMain(a)).slice(0, MAX_REMOTE_TIPS);
}

export const pushSecret = defineRule({
  id: 'push-secret',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'ask',
  summary:
    'Pushes commits or tags that hold a secret which no remote has yet, whoever made them, or that could not be searched.',
  instead:
    'Take the secret out of the commits themselves, by amending or redoing them: a later commit that removes it would still publish it.',
  on: ['share'],
  check(effect, context) {
    const repository = effect.push && !effect.remote ? repositoryOf(effect.push, context.facts) : undefined;
    if (!repository) return undefined;
    const isPublished = (line: string): boolean => repository.holdsText(remoteTips(repository), line);
    return looking('pushes', true, () =>
      described(exposuresIn(pushedBy(effect, repository, context), context), isPublished, context.facts),
    );
  },
});
