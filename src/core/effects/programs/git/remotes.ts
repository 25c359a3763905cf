// Subcommands that talk to another repository.
import { basename } from 'node:path';
import { shown } from '../../../shell/holes.js';
import type { Options } from '../../options.js';
import { branchRef, type Git, isFalse, type SubcommandTable, subcommand } from './git.js';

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

const push = subcommand(
  `f|force force-with-lease=? force-if-includes d|delete n|dry-run mirror prune all tags repo= u|set-upstream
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
    git.call.emit({ kind: 'share', what: `pushes commits to ${name}` });
    if (options.has('mirror', 'prune') || !isFalse(git.place.config.get(`remote.${remote}.mirror`) ?? '')) {
      git.destroy(`deletes the branches on ${name} that do not exist here`);
    } else if (forced.length > 0 || (options.has('force') && refspecs.length === 0)) {
      const what = forced.map(branchOf).join(', ') || 'the current branch';
      git.destroy(`force-pushes ${what} to ${name} without a lease, which erases whatever others have pushed there`);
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
