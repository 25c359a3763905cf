import { fstatSync } from 'node:fs';
import { printable } from '../../base/text.js';
import { borrowDescriptor, close, POLLOUT, poller } from './kernel/descriptors.js';
import { memory, syscall } from './kernel/syscall.js';

/** A pipe that can be written to takes this much without blocking. */
const MAX_BYTES = 2048;

function isOurStderr(fd: number): boolean {
  const [theirs, ours] = [fstatSync(fd), fstatSync(2)];
  return theirs.dev === ours.dev && theirs.ino === ours.ino;
}

/**
 * An errno cannot say what to do next, so this adds a line to the process's own standard error, where the agent that
 * ran it will read it. Where that is the run's own, the user reads it: there the line is added only with `toUser`, and
 * never on a terminal, on which the agent's interface is drawn.
 */
export function tellProcess(pid: number, message: string, toUser: boolean): void {
  const stderr = borrowDescriptor(pid, 2);
  if (stderr < 0) return;
  const isWanted = !isOurStderr(stderr) || (toUser && !process.getBuiltinModule('node:tty').isatty(stderr));
  if (isWanted && poller(stderr, POLLOUT, 0)() === POLLOUT) {
    const line = memory(MAX_BYTES);
    const length = line.write(`curfew: ${printable(message)}`, 0, MAX_BYTES - 1);
    syscall('write', stderr, line, length + line.write('\n', length));
  }
  close(stderr);
}
