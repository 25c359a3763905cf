// Disks, scheduled jobs, services and accounts.
import { shown } from '../../../shell/holes.js';
import type { Options } from '../../options.js';
import { type Invocation, type Program, type ProgramTable, withOptions } from '../../program.js';

/** Overwrites the devices or images among its operands, unless `reads` says that it only looks. */
const formatting = (
  spec: string,
  reads: (options: Options) => boolean = (options) => options.has('dry-run'),
): Program =>
  withOptions(spec, (options, call) => {
    if (reads(options)) return;
    const devices = options.operands
      .map((operand) => operand.replace(/^(?=disk\d)/, '/dev/'))
      .filter((path) => path.includes('/') || /\.\w+$/.test(path));
    for (const device of devices) call.write(device);
  });

const persist = (call: Invocation, what: string): void => call.emit({ kind: 'persist', what: shown(what) });

function serviceManager({ operands: [verb = '', ...units] }: Options, call: Invocation): void {
  if (/^(enable|reenable|link|edit|load|bootstrap|submit)$/.test(verb))
    persist(call, `registers the service ${units.join(' ')}`);
  else if (/^(poweroff|reboot|halt|kexec|rescue|emergency)$/.test(verb)) call.run(['shutdown']);
  else if (/^(stop|disable|mask|kill)$/.test(verb) && !call.args.includes('--user')) {
    call.emit({ kind: 'signal', broad: true, what: `the system service ${shown(units.join(' '))}` });
  }
}

export const administration: ProgramTable = {
  'mkfs mke2fs mkswap mkdosfs mkntfs newfs blkdiscard': formatting('n|N|dry-run t|type= L|label= b= O= E= U= d='),
  wipefs: formatting(
    'a|all o|offset= n|no-act t|types=',
    (options) => options.has('no-act') || !options.has('all', 'offset'),
  ),
  'fdisk sfdisk cfdisk gdisk': formatting('l|d|J|V|s|F|dump|json|verify|n|no-act|list delete', (options) =>
    options.has('list'),
  ),
  sgdisk: formatting(
    'p|i|v|print b|backup= P|pretend',
    (options) =>
      options.has('pretend') || !options.has('Z', 'z', 'o', 'd', 'n', 'zap-all', 'zap', 'clear', 'delete', 'new'),
  ),
  parted: formatting(
    'a|align=',
    ({ operands }) => !operands.some((word) => /^(mklabel|mktable|mkpart|rm|resizepart)\b/.test(word)),
  ),
  hdparm: formatting(
    '',
    (options) => !options.has('security-erase', 'security-erase-enhanced', 'trim-sector-ranges', 'write-sector'),
  ),
  nvme: formatting('', ({ operands: [verb = ''] }) => !/^(format|sanitize|delete-ns|write(-zeroes)?)$/.test(verb)),
  badblocks: formatting('w b= c=', (options) => !options.has('w')),
  crontab: withOptions('l r u=', (options, call) => {
    if (options.has('r'))
      call.emit({
        kind: 'destroy',
        category: 'infrastructure',
        what: 'deletes all of the scheduled jobs in the crontab',
      });
    else if (!options.has('l')) persist(call, 'replaces the crontab');
  }),
  'at batch': withOptions('l c= f=', (options, call) => {
    if (!options.has('l', 'c')) persist(call, 'schedules a job');
  }),
  'systemctl launchctl': withOptions('t|type= p|property= H= M=', serviceManager),
  'iptables ip6tables nft ufw pfctl': (call) => {
    if (call.args.some((arg) => /^(-F|--flush|flush|disable|reset)$/.test(arg)))
      call.emit({ kind: 'escalate', what: `takes the firewall down through ${call.name}` });
  },
  'useradd userdel usermod adduser deluser passwd chpasswd gpasswd visudo chsh dscl': withOptions(
    '',
    (options, call) => {
      if (call.name !== 'dscl' || !options.has('r', 'l'))
        call.emit({ kind: 'escalate', what: `changes accounts through ${call.name}` });
    },
  ),
};
