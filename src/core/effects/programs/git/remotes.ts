// Subcommands that talk to another repository.

import { basename } from 'node:path';
import { remoteSite, saysProduction } from '../../../model/site.js';
import type { Repository } from '../../../model/work.js';
import { isKnown, shown } from '../../../shell/holes.js';
import type { Options } from '../../options.js';
import { selected } from '../../sites/settings.js';
import { change } from '../services/changes.js';
import { branchRef, type Git, isFalse, noteMerged, type SubcommandTable, subcommand } from './git.js';

const TRANSPORT = 'upload-pack= receive-pack= exec= o|server-option=';
const SHALLOW = 'depth= deepen= shallow-since= shallow-exclude= filter= j|jobs=';

/** `remote` is a remote's name or an address. A path on this machine is no connection. */
function reach(remote: string, options: Options, git: Git): void {
  for (const code of ['upload-pack', 'receive-pack', 'exec'].flatMap(options.values)) git.shell(code);
  const address =
    git.place.config.get(`remote.${remote}.url`) ?? git.ask((repository) => repository.remoteUrl(remote)) ?? remote;
  const scpLike = /^([^/:]+):(?!\/\/)/.exec(address);
  if (address.startsWith('ext::')) git.shell(address.slice('ext::'.length).replaceAll('% ', ' '));
  else if (scpLike) git.call.connect(`ssh://${scpLike[1]}`);
  else if (/^(?!file:)[\w+]+:\/\//.test(address)) git.call.connect(address);
}

const branchOf = (refspec: string): string => shown(refspec).replace(/^\+?(.*:)?(refs\/heads\/)?/, '');

const MAX_FORMER_TIPS = 30;

interface Update {
  readonly source: string;
  readonly branch: string;
  /** Where the remote's branch was at the last fetch is kept under this name. */
  readonly tracking: string;
}

const currentBranch = (git: Git): string | undefined =>
  git.ask((repository) => repository.branch()?.replace('refs/heads/', ''));

function updateOf(refspec: string, remote: string, git: Git): Update {
  const current = selected(git.call).get('branch') ?? currentBranch(git);
  const [source = '', branch = ''] = [shown(refspec).replace(/^\+|:.*/g, ''), branchOf(refspec)].map((name) =>
    name === 'HEAD' ? (current ?? name) : name,
  );
  return { source, branch, tracking: `refs/remotes/${remote}/${branch}` };
}

const MAX_PACKED_REFS_BYTES = 16 * 2 ** 20;

/** Whether the remote is known not to have the branch. It reads git's files, so that a plain push starts no process. */
function isNewBranch({ branch, tracking }: Update, remote: string, git: Git): boolean {
  const gitDir = git.ask((repository) => repository.remoteUrl(remote) && repository.gitDir);
  if (!gitDir || /^(main|master|HEAD)$/.test(branch)) return false;
  const { files } = git.call.facts;
  const common = gitDir.replace(/\/worktrees\/[^/]+$/, '');
  if (files.kind(`${common}/reftable`) || files.kind(`${common}/${tracking}`)) return false;
  const packed = files.kind(`${common}/packed-refs`) ? files.text(`${common}/packed-refs`, MAX_PACKED_REFS_BYTES) : '';
  return packed !== undefined && !packed.includes(` ${tracking}\n`);
}

const tipOf = ({ tracking }: Update, git: Git): string | undefined =>
  git.ask((repository) => repository.refs().get(tracking));

/** Whether the remote's branch holds work that the local one does not, and never did. */
function dropsOthersWork(update: Update, git: Git): boolean {
  const { source } = update;
  const tip = tipOf(update, git);
  const drops = (repository: Repository): boolean => {
    const local = repository.commitOf(source);
    if (!tip || !local || repository.commitsOnlyIn([tip], [local]).versions.length === 0) return false;
    const former = [local];
    for (let back = 1; back <= MAX_FORMER_TIPS; back++) {
      const commit = repository.commitOf(`${source}@{${back}}`);
      if (commit === tip) return false;
      if (!commit) break;
      former.push(commit);
    }
    return repository.commitsOnlyIn([tip], former).versions.length > 0;
  };
  return git.ask(drops) ?? false;
}

const push = subcommand(
  `f|force force-with-lease=? force-if-includes d|delete n|dry-run mirror prune branches|all tags follow-tags repo= u|set-upstream
   ${TRANSPORT} push-option= recurse-submodules= signed=?`,
  (options, git) => {
    const [remote = options.value('repo') ?? 'origin', ...given] = options.operands;
    const configured = git.place.config.get(`remote.${remote}.push`);
    const refspecs = given.length === 0 && configured ? [configured] : given;
    const deleted = refspecs.filter((refspec) => options.has('delete') || /^\+?:./.test(refspec));
    const pushed = refspecs.filter((refspec) => !deleted.includes(refspec));
    const forced = options.has('force') ? pushed : pushed.filter((refspec) => refspec.startsWith('+'));
    const name = shown(remote);

    reach(remote, options, git);
    const updates = (refspecs.length > 0 ? pushed : ['HEAD']).map((refspec) => updateOf(refspec, name, git));
    const branches = updates.map(({ branch }) => branch).join(', ');
    const request = {
      target: git.call.target(git.place.cwd),
      layout: git.place.layout,
      remote: options.operands.length > 0 || options.has('repo') ? name : undefined,
      refspecs: given.map((refspec) => (isKnown(refspec) ? refspec : '*')),
      also: options.has('all', 'mirror') ? 'branches' : options.has('tags') ? 'tags' : undefined,
      withTags: options.has('tags', 'follow-tags', 'mirror') || !isFalse(git.place.config.get('push.followtags') ?? ''),
      config: Object.fromEntries(git.place.config),
    } as const;
    git.call.emit({ kind: 'share', what: `pushes commits to ${name}${branches && ` (${branches})`}`, push: request });
    const production = [name, ...updates.map(({ branch }) => branch).filter((one) => /^prod(uction)?$/.test(one))].find(
      (one) => !one.includes('/') && saysProduction(one),
    );
    if (production) git.call.emit(change('deploy', ['git push', name, branches], { kind: 'production', name: '' }));
    const site = remoteSite(
      name,
      git.ask((repository) => repository.root),
    );
    if (options.has('mirror', 'prune') || !isFalse(git.place.config.get(`remote.${remote}.mirror`) ?? '')) {
      git.destroy(`deletes the branches on ${name} that do not exist here`);
    } else if (forced.length > 0 || (options.has('force') && refspecs.length === 0)) {
      const what = forced.map(branchOf).join(', ') || 'the current branch';
      const mayBeOwn =
        !options.has('all', 'tags') && updates.every((update) => tipOf(update, git) && !dropsOthersWork(update, git));
      git.call.emit({
        kind: 'destroy',
        category: 'history',
        what: `force-pushes ${what} to ${name} without a lease, which erases whatever others have pushed there`,
        site,
        resources: mayBeOwn ? updates.map(({ branch }) => `branch ${branch}`) : [],
      });
    } else if (options.has('force-with-lease')) {
      // A fetch renews the lease, whether or not anyone looked at what it brought.
      const isChecked = options.has('force-if-includes') || selected(git.call).has('merged');
      for (const update of updates.filter((one) => !isChecked && dropsOthersWork(one, git)))
        git.destroy(`force-pushes over commits on ${name}/${update.branch} that were fetched and never merged`);
    } else {
      for (const { branch } of updates.filter((one) => isNewBranch(one, name, git)))
        git.call.emit({ kind: 'make', resource: `branch ${branch}`, site, regardless: true });
    }
    if (deleted.length > 0) git.discard({ what: 'remote-branches', remote: name, branches: deleted.map(branchOf) });
    for (const refspec of refspecs.length > 0 ? pushed : ['HEAD']) {
      git.keep({ what: 'commits', revision: shown(refspec).replace(/^\+|:.*/g, '') });
    }
  },
);

export const remoteSubcommands: SubcommandTable = {
  push,
  'fetch pull ls-remote': subcommand(`${TRANSPORT} ${SHALLOW} s|strategy= X|strategy-option= sort=`, (options, git) => {
    const [remote = 'origin', ...refspecs] = options.operands;
    reach(remote, options, git);
    if (git.subcommand === 'pull') noteMerged(git, refspecs);
    for (const refspec of refspecs) {
      const [, plus, from, to] = /^(\+?)([^:*]+):(?:refs\/heads\/)?(?!refs\/)([^*]+)$/.exec(refspec) ?? [];
      if (to && (plus || options.has('f', 'force')))
        git.discard({ what: 'refs', refs: [branchRef(to)], replacement: shown(`${remote}/${from}`) });
    }
  }),
  clone: subcommand(
    `b|branch= o|origin= c|config= u|upload-pack= template= reference= separate-git-dir= ${SHALLOW}`,
    (options, git) => {
      const [address, folder] = options.operands;
      if (address === undefined) return;
      reach(address, options, git);
      git.create(folder ?? basename(address, '.git').replace(/.*:/, ''));
    },
  ),
};
