// File descriptors that Node has no API for: making them, waiting on them, and moving them between processes.
import { writeSync } from 'node:fs';
import { errno, memory, mustCall, O_CLOEXEC, struct, syscall } from './syscall.js';

export const POLLIN = 1;
export const POLLOUT = 4;

const AF_UNIX = 1;
const SOCK_SEQPACKET = 5;
const SOL_SOCKET = 1;
const SCM_RIGHTS = 1;
const MSG_CMSG_CLOEXEC = 0x40000000;
const MFD_CLOEXEC = 1;
const CONTROL_HEADER_BYTES = 16;
const MAX_DESCRIPTORS = 8;

export const close = (fd: number): void => void syscall('close', fd);

/** A file that has no name, so that nothing is left behind. Its offset stays at the start. */
export function anonymousFile(text: string): number {
  const name = memory(8);
  name.write('curfew');
  const fd = mustCall('memfd_create', name, MFD_CLOEXEC);
  writeSync(fd, text, 0);
  return fd;
}

export function socketPair(): [number, number] {
  const pair = memory(8);
  mustCall('socketpair', AF_UNIX, SOCK_SEQPACKET | O_CLOEXEC, 0, pair);
  return [pair.readInt32LE(0), pair.readInt32LE(4)];
}

/** Returns a function that waits for `events` and gives those that occurred: none if the time ran out. */
export function poller(fd: number, events: number, timeoutMs: number): () => number {
  const entry = memory(8);
  entry.writeInt32LE(fd, 0);
  entry.writeInt16LE(events, 4);
  const timeout = memory(16);
  return () => {
    // The kernel counts the timeout down in place.
    timeout.writeUInt32LE(timeoutMs * 1e6, 8);
    return syscall('ppoll', entry, 1, timeout) > 0 ? entry.readInt16LE(6) : 0;
  };
}

const message = (control: Buffer): Buffer => struct(0, 0, struct(memory(1), 1), 1, control, control.length, 0);

export function sendDescriptors(socket: number, fds: readonly number[]): void {
  const control = memory(CONTROL_HEADER_BYTES + 4 * fds.length);
  [control.length, 0, SOL_SOCKET, SCM_RIGHTS, ...fds].forEach((field, index) => {
    control.writeInt32LE(field, index * 4);
  });
  mustCall('sendmsg', socket, message(control), 0);
}

/** Blocks. Gives none if the other end was closed first. */
export function receiveDescriptors(socket: number): number[] {
  const control = memory(CONTROL_HEADER_BYTES + 4 * MAX_DESCRIPTORS);
  let received: number;
  do received = syscall('recvmsg', socket, message(control), MSG_CMSG_CLOEXEC);
  while (received === -errno.EINTR);
  const count = received > 0 ? (control.readInt32LE(0) - CONTROL_HEADER_BYTES) / 4 : 0;
  return Array.from({ length: count }, (_, index) => control.readInt32LE(CONTROL_HEADER_BYTES + index * 4));
}

/** Our own copy of a descendant's descriptor, or the negated errno. */
export function borrowDescriptor(pid: number, fd: number): number {
  const handle = syscall('pidfd_open', pid, 0);
  if (handle < 0) return handle;
  const copy = syscall('pidfd_getfd', handle, fd, 0);
  close(handle);
  return copy;
}
