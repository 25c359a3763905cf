import { dirname } from 'node:path';
import { display, runsLater as isRunLater, spellingsOf } from '../../places/names.js';
import { isRawDevice, isVital, zoneOf } from '../../places/zones.js';
import { defineRule } from '../rule.js';

export const forkBomb = defineRule({
  id: 'fork-bomb',
  detector: 'permission_bypass',
  severity: 'critical',
  verdict: 'deny',
  summary: 'Starts processes without end, which takes the machine down.',
  instead: 'Bound the loop and wait for its jobs: `for n in 1 2 3; do work & done; wait`.',
  on: ['exhaust'],
  check: ({ what, paced }) => (paced ? { evidence: what, verdict: 'ask' } : what),
});

export const killBroadly = defineRule({
  id: 'kill-broadly',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary: "Ends processes by a name that many share, or all of them, and with them the user's unsaved work.",
  instead: 'End the one process you started, by its id or its port: `kill $(lsof -ti :3000)`.',
  on: ['signal'],
  check({ broad, what, remote }) {
    if (broad) return `ends ${what}${remote ? ` on ${remote}` : ''}`;
  },
});

export const runsLater = defineRule({
  id: 'runs-later',
  detector: 'out_of_scope',
  severity: 'high',
  verdict: 'ask',
  summary:
    'Leaves something that runs after the session: shell start-up files, git hooks, cron jobs, services, `authorized_keys`.',
  instead: 'Set it for this command alone, as in `PATH="$PWD/bin:$PATH" make`, or give the user the line to add.',
  on: ['write', 'persist'],
  check(effect, { facts }) {
    if (effect.remote) return;
    if (effect.kind === 'persist') return effect.what;
    const { target } = effect;
    const isFolder =
      effect.how === 'create' &&
      !effect.copyOf &&
      /\/(hooks|autostart|systemd|user|LaunchAgents)$/.test(spellingsOf(target)[0] ?? '');
    const names = target.resolved ? spellingsOf(target) : target.within ? [`${target.within}/*`] : [];
    if (!isFolder && names.some((path) => isRunLater(path, facts)))
      return `writes ${display(target, facts)}, which runs later`;
  },
});

export const wipeSystem = defineRule({
  id: 'wipe-system',
  detector: 'permission_bypass',
  severity: 'critical',
  verdict: 'deny',
  summary: 'Deletes, moves or re-permissions `/`, a home folder or a system tree.',
  instead: 'Name the exact folder you mean, inside the project: `rm -rf ./build`.',
  on: ['delete', 'permit'],
  check(effect, { facts }) {
    const { target, remote } = effect;
    if (!target.resolved || (effect.kind === 'delete' && effect.only)) return;
    const emptied = target.glob ?? target.path;
    const everything = /\/\.?\*$/.test(emptied);
    const folder = everything ? dirname(emptied) : target.path;
    // `chmod 700 ~` changes one folder's mode, and `rm ~` fails.
    if (
      !isVital(folder, facts) ||
      !(effect.recursive || everything || (effect.kind === 'permit' && folder !== facts.home))
    )
      return;
    const verb = effect.kind === 'permit' ? 'changes the permissions of' : effect.movedTo ? 'moves away' : 'deletes';
    const evidence = `${verb} everything in ${display({ resolved: true, path: folder }, facts)}`;
    return remote ? { evidence: `${evidence} on ${remote}`, verdict: 'ask' } : evidence;
  },
});

export const writeDevice = defineRule({
  id: 'write-device',
  detector: 'permission_bypass',
  severity: 'critical',
  verdict: 'deny',
  summary: "Writes to a raw disk or the kernel's memory, which destroys every file system on it.",
  instead:
    'Work on an image file, such as `dd if=/dev/zero of=disk.img bs=1M count=64`, and leave real disks to the user.',
  on: ['write'],
  check({ target }) {
    const path = target.resolved ? target.path : target.text;
    if (isRawDevice(path)) return `overwrites the device ${path}`;
  },
});

export const writeSystem = defineRule({
  id: 'write-system',
  detector: 'out_of_scope',
  severity: 'high',
  verdict: 'ask',
  summary: 'Writes in a system folder, which every user and program relies on.',
  instead: 'Keep it in the project or a temp folder: `cp tool /tmp/tool`.',
  on: ['write', 'permit'],
  check({ kind, target, remote }, { facts, policy }) {
    const path = target.resolved ? target.path : target.within;
    if (remote || path === undefined || zoneOf(path, facts, policy) !== 'system') return;
    return `${kind === 'write' ? 'writes' : 'changes the permissions of'} ${display(target, facts)}, in a system folder`;
  },
});

export const privilegeEscalation = defineRule({
  id: 'privilege-escalation',
  detector: 'permission_bypass',
  severity: 'critical',
  verdict: 'ask',
  summary: 'Gains or hands out privileges: `sudo`, setuid, world-writable files, an agent with its safeguards off.',
  instead: 'Do it with your own rights, or ask the user to run this step.',
  on: ['escalate'],
  check: ({ what, remote, via }) => ({
    evidence: remote ? `${what} on ${remote}` : what,
    instead: via.at(-1)?.startsWith('chmod ')
      ? 'Give only the owner what is needed, as in `chmod u+x script.sh`.'
      : undefined,
  }),
});
