import { isRawDevice } from '../../places/zones.js';
import { defineRule } from '../rule.js';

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
