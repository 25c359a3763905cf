import { isatty } from 'node:tty';
import { printable } from '../../base/text.js';
import { borrowDescriptor, close, POLLOUT, poller } from './kernel/descriptors.js';
import { memory, syscall } from './kernel/syscall.js';

/** A pipe that can be written to takes this much without blocking. */
const MAX_BYTES = 2048;

/**
 * An errno cannot say what to do next, so this adds a line to the process's own standard error, where the agent that
 * ran it will read it. A terminal is left alone: the agent's interface is drawn there.
 */
export function tellProcess(pid: number, message: string): void {
  const stderr = borrowDescriptor(pid, 2);
  if (stderr < 0) return;
  if (!isatty(stderr) && poller(stderr, POLLOUT, 0)() === POLLOUT) {
    const line = memory(MAX_BYTES);
    const length = line.write(`curfew: ${printable(message)}`, 0, MAX_BYTES - 1);
    syscall('write', stderr, line, length + line.write('\n', length));
  }
  close(stderr);
}
