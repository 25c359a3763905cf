// Object stores, backup tools and volume managers.

import type { ProgramTable } from '../../program.js';
import { siteOf } from '../../sites/index.js';
import { packed } from '../files/packed.js';
import { change } from './changes.js';
import { destroys, type Handler, only, service } from './service.js';

const REMOTE = /^[\w-]+:/;
const hostOf = (address: string): string => address.replace(/^[\w-]+:\/\//, '').replace(/[:/].*/s, '');

/** `cp SOURCE… DESTINATION`, where either side may be in a store: what leaves this machine is an upload. */
export const copies: Handler = (call, command, after) => {
  const paths = after.filter(({ text, doubtful }) => !doubtful || REMOTE.test(text) || /^[.~/]/.test(text));
  const destination = paths.at(-1)?.text ?? '';
  if (!REMOTE.test(destination)) return;
  // Where the copy comes from says nothing about where it lands.
  const sources = paths.slice(0, -1).map(({ text }) => text);
  const site = siteOf(call.with(call.args.filter((arg) => !sources.includes(arg))));
  call.emit(change('write', [call.name, 'copies to', destination], site));
  for (const { text } of paths.slice(0, -1)) {
    if (REMOTE.test(text)) continue;
    call.upload(hostOf(destination), text === '-' ? (call.piped ?? '') : packed(call, text, command.values('exclude')));
  }
};

const lvm = only({
  storage: 'lvremove|vgremove|pvremove|lvreduce, lvconvert --merge',
  special: {
    lvresize: (call, command, after) => {
      if (!call.args.some((arg) => /^(-[lL]|--\w+=)?\+/.test(arg))) destroys('storage')(call, command, after);
    },
  },
  dryRun: 'test t h',
});

export const objectStores: ProgramTable = {
  gsutil: service('storage', {
    storage: 'rb',
    mirror: 'rsync -d',
    special: { 'cp|mv|rsync': copies },
    dryRun: 'n',
    depth: 2,
  }),
  's3cmd s4cmd s5cmd ossutil coscli': service('storage', {
    storage: 'rb|expire',
    mirror: 'sync --delete|--delete-removed',
    special: { 'put|cp|sync': copies },
    dryRun: 'n',
    depth: 1,
  }),
  'mc mcli': service('storage', { storage: 'rb', mirror: 'mirror --remove', harmless: 'alias', dryRun: 'fake' }),
  azcopy: service('storage', { mirror: 'sync --delete-destination', special: { 'copy|cp': copies }, depth: 1 }),
  'b2 rados rbd radosgw-admin ceph gluster hdfs hadoop lakectl': service('storage', {
    storage: 'dfs|fs -rm|-rmr|-expunge, namenode -format, rmpool',
    mirror: 'sync --delete',

    depth: 4,
  }),
  rclone: service('storage', {
    storage: 'deletefile|rmdirs|cleanup|dedupe|move|moveto',
    mirror: 'sync|bisync',
    reveals: 'config show|dump',
    special: { 'copy|copyto': copies },
    dryRun: 'n',
    depth: 2,
  }),

  'restic rustic autorestic resticprofile': service('storage', {
    storage: 'forget, rewrite --forget',
    mirror: 'restore --delete',
    harmless: 'backup, tag, mount',
    dryRun: 'n',
    depth: 2,
  }),
  'borg borgmatic': service('storage', {
    storage: 'rdelete|compact|recreate, check --repair',
    harmless: 'extract, mount',
    dryRun: 'n',
    depth: 1,
  }),
  'velero kopia duplicity duplicacy pgbackrest wal-g barman tmutil timeshift snapper bup': service('storage', {
    storage:
      'expire|cleanup|deletelocalsnapshots|thinlocalsnapshots|disable|disablelocal|removedestination|uninstall, snapshot expire --delete, --delete|--delete-all',
  }),
  dvc: only({ storage: 'gc|destroy', dryRun: 'dry' }),
  tarsnap: only({ storage: '-d|--nuke' }),

  lvm,
  'lvremove vgremove pvremove lvreduce lvresize lvconvert': (call) => lvm(call.with([call.name, ...call.args], 'lvm')),
  zfs: only({ storage: 'destroy|rollback, receive|recv -F', dryRun: 'n' }),
  zpool: only({ storage: 'destroy|labelclear, create -f', dryRun: 'n' }),
  btrfs: only({ storage: 'subvolume|subvol|sub|su delete|del|d, device|dev delete|remove, check --repair' }),
  mdadm: only({ storage: '--zero-superblock|--create|-C|--remove|--fail|--stop' }),
  cryptsetup: only({ storage: 'luksFormat|luksErase|erase|luksKillSlot|luksRemoveKey' }),
  dmsetup: only({ storage: 'remove|remove_all|wipe_table' }),
  stratis: service('storage'),
};
