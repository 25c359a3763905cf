// ssh and the programs that copy over it.

import { posix } from 'node:path';
import { holdsData, isBackup, isRemoteScratch } from '../../../model/remote-files.js';
import { isVital, zoneOf } from '../../../places/zones.js';
import { fill, hole, shown } from '../../../shell/holes.js';
import { type Options, parseOptions } from '../../options.js';
import { type Invocation, type ProgramTable, withOptions } from '../../program.js';
import { siteAt } from '../../sites/hosts.js';
import { copy, inside } from '../files/copying.js';
import { packed } from '../files/packed.js';
import { change } from '../services/changes.js';
import { destroy, destroyBy } from '../services/destroy.js';

/** `host:path`, `user@host:path` or a URL. */
const hostIn = (operand: string): string | undefined =>
  /^(?:(?:rsync|scp|sftp):\/\/([^/]+)|((?:[^/:@]*@)?(?:\[[^\]]+\]|[^/:]+)):)/.exec(operand)?.slice(1).find(Boolean);

function useSshOptions(options: Options, call: Invocation): void {
  for (const path of [...options.values('i'), ...options.values('F')]) call.read(path, { takes: 'use' });
  for (const option of options.values('o')) {
    const command = /^(?:Proxy|Local|KnownHosts)Command[= ]\s*(.*)/is.exec(option)?.[1];
    if (command) call.shell(command, { stdin: '' });
  }
}

const SSH_OPTIONS = 'B= b= c= D= E= e= F= I= i= J= L= l= m= O= o= p= Q= R= S= W= w= G V';

function ssh(call: Invocation): void {
  // Options may come on either side of the destination.
  const before = parseOptions(call.args, SSH_OPTIONS, { stopAtOperand: true });
  const [destination, ...rest] = before.operands;
  const after = parseOptions(rest, SSH_OPTIONS, { stopAtOperand: true });
  if (destination === undefined || before.has('G', 'V')) return;
  for (const options of [before, after]) useSshOptions(options, call);
  const address = destination.includes('://')
    ? destination
    : `${destination}:${after.value('p') ?? before.value('p') ?? 22}`;
  const reply = call.connect(address);
  const command = after.operands.join(' ');
  // A secret variable that is fed to a command there logs it in, as for `docker login --password-stdin`.
  if (call.piped)
    call.upload(
      address,
      fill(call.piped, ({ kind }) => (kind === 'secret' ? '' : undefined)),
    );
  // What is fed to a remote shell is the agent's own script, so it is not foreign there.
  call.shell(command || (call.stdin ?? ''), {
    remote: destination,
    cwd: call.facts.home,
    stdin: command ? undefined : '',
  });
  call.print(reply);
}

function transfer(call: Invocation, options: Options, port: string): void {
  const destination = options.operands.at(-1) ?? '';
  const sources = options.operands.slice(0, -1);
  const to = hostIn(destination);
  for (const source of sources) {
    const from = hostIn(source);
    const content = from ? call.connect(`${from}:${port}`) : packed(call, source, options.values('exclude'));
    const enters =
      !source.endsWith('/') &&
      (sources.length > 1 || destination.endsWith('/') || call.isFolder(destination) || call.isFolder(source));
    const path = enters ? inside(destination, from ? source.slice(source.indexOf(':') + 1) : source) : destination;
    if (to) {
      call.connect(`${to}:${port}`);
      call.upload(`${to}:${port}`, content);
      noteArrival(call, options, to, source, path);
    } else if (from) call.write(path, content, { how: call.isFolder(path) ? 'create' : 'replace' });
    else copy(call, source, path);
    if (options.has('remove-source-files')) removeSource(call, source, to ? undefined : path);
    if (options.has('delete')) mirror(call, source, path, to !== undefined);
  }
}

/** A copy to another machine is a deploy, unless it lands on data. */
function noteArrival(call: Invocation, options: Options, host: string, source: string, address: string): void {
  const site = siteAt({ host: host.replace(/.*@/, '') });
  const path = shown(address.replace(/^[^/]*:/, ''));
  if (isRemoteScratch(path) || isBackup(path)) return;
  const keepsOld = options.has('ignore-existing', 'backup', 'backup-dir');
  const landing = path === '' || path.endsWith('/') ? `${path}${posix.basename(shown(source))}` : path;
  if (holdsData(landing) && !keepsOld) call.emit(destroy('storage', `overwrites ${landing}`, { site }));
  else call.emit(change('deploy', [call.name, 'copies to', landing], site));
  if (!call.isFolder(source) && !holdsData(landing))
    call.emit({ kind: 'make', resource: `file ${landing}`, site, regardless: true });
}

/** Only within the project is it a move that a checkpoint follows. `path` is absent if it is on another machine. */
function removeSource(call: Invocation, source: string, path: string | undefined): void {
  const host = hostIn(source);
  if (host) {
    const site = siteAt({ host: host.replace(/.*@/, '') });
    if (!isRemoteScratch(source.replace(/^[^/]*:/, '')))
      call.emit(destroyBy('storage', [call.name, '--remove-source-files', source], { site }));
    return;
  }
  const from = call.target(source);
  const to = path === undefined ? undefined : call.target(path);
  const isMove = from.resolved && zoneOf(from.path, call.facts) !== 'outside';
  call.remove(source, { recursive: true, movedTo: isMove ? to : undefined });
}

/** Whatever the destination has and the source lacks goes. */
function mirror(call: Invocation, source: string, path: string, isRemote: boolean): void {
  const target = isRemote ? undefined : call.target(path);
  if (target?.resolved && zoneOf(target.path, call.facts) !== 'outside' && !isVital(target.path, call.facts)) {
    call.remove(`${path}/`, { recursive: true, only: {} });
  } else if (target?.resolved && isVital(target.path, call.facts)) call.remove(`${path}/`, { recursive: true });
  else call.emit(destroyBy('mirror', [call.name, '--delete', source, path]));
}

const RSYNC_OPTIONS = `e|rsh= n|dry-run list-only exclude= include= f|filter= exclude-from= include-from= files-from= port= chmod=
  del|delete-before|delete-during|delete-delay|delete-after|delete-excluded|delete remove-source-files rsync-path= chown=
  bwlimit= timeout= link-dest= backup-dir= log-file= password-file= max-size= min-size= T|temp-dir= B= M=`;

export const remote: ProgramTable = {
  'ssh autossh': ssh,
  sshpass: withOptions('p= f= d= P=', ({ operands }, call) => call.run(operands), { stopAtOperand: true }),
  scp: withOptions('c= F= i= J= l= o= P= S= D= X=', (options, call) => {
    useSshOptions(options, call);
    transfer(call, options, options.value('P') ?? '22');
  }),
  sftp: withOptions('B= b= c= D= F= i= J= l= o= P= R= S= s=', (options, call) => {
    const address = `${options.operands[0]?.replace(/:.*/s, '') ?? hole('a host')}:${options.value('P') ?? 22}`;
    useSshOptions(options, call);
    call.connect(address);
    const batch = call.source(options.value('b') ?? '-') ?? '';
    for (const [, path = ''] of batch.matchAll(/^m?put\s+(?:-\w+\s+)*(\S+)/gm))
      call.upload(address, packed(call, path));
    for (const [, path = ''] of batch.matchAll(/^-?rm\s+(\S+)/gm))
      call.run(['rm', '--', path], { remote: address.replace(/:\d+$/, '') });
  }),
  rsync: withOptions(
    RSYNC_OPTIONS,
    (options, call) => {
      for (const command of options.values('rsh')) call.shell(command, { stdin: '' });
      if (!options.has('dry-run', 'list-only')) transfer(call, options, options.value('port') ?? '22');
    },
    { exact: true },
  ),
  'ssh-add ssh-copy-id': withOptions('i= t= p= o=', (options, call) => {
    for (const path of call.name === 'ssh-add' ? options.operands : options.values('i'))
      call.read(path, { takes: 'use' });
  }),
  'ssh-keygen': withOptions('f= t= b= C= N= P= E= m= a= F|R|Y|H|l|y|e|query', (options, call) => {
    const path = options.value('f') ?? `${call.facts.home}/.ssh/id_${options.value('t') ?? 'ed25519'}`;
    if (options.has('query')) call.read(path, { takes: 'use' });
    else call.write(path);
  }),
};
