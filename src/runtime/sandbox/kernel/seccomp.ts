// Both ends of seccomp's user notification: installing the filter, and answering the calls that it traps.
import { compileFilter, type Traps } from './filter.js';
import { native, type SyscallName } from './numbers.js';
import { memory, mustCall, struct, syscall } from './syscall.js';

const SET_MODE_FILTER = 1;
const NEW_LISTENER = 1 << 3;
const WAIT_KILLABLE_RECV = 1 << 5;
const IOCTL = { receive: 0xc0502100, send: 0xc0182101, isValid: 0x40082102, setFlags: 0x40082104 };
const SYNC_WAKE_UP = 1;
const FLAG_CONTINUE = 1;

const NAMES = new Map(Object.entries(native.numbers).map(([name, number]) => [number, name as SyscallName]));

/** Filters the calling thread and whatever it starts. Returns the descriptor that trapped calls arrive on. */
export function installFilter(traps: Traps): number {
  const code = compileFilter(native, traps);
  const program = struct(code.length / 8, code);
  // Since Linux 5.19 a signal need not interrupt a call that is being looked at.
  const listener = syscall('seccomp', SET_MODE_FILTER, NEW_LISTENER | WAIT_KILLABLE_RECV, program);
  return listener >= 0 ? listener : mustCall('seccomp', SET_MODE_FILTER, NEW_LISTENER, program);
}

export interface TrappedCall {
  readonly id: bigint;
  /** As numbered outside the sandbox. */
  readonly thread: number;
  readonly name: SyscallName | undefined;
  pointer(index: number): bigint;
  integer(index: number): number;
}

/** Let the kernel carry the call out, or end it with this errno; 0 reports success. */
export type Answer = 'continue' | number;

export class Listener {
  private readonly request = memory(80);
  private readonly response = memory(24);

  constructor(readonly fd: number) {
    // Hands the CPU straight to the other side, on kernels that can.
    syscall('ioctl', fd, IOCTL.setFlags, SYNC_WAKE_UP);
  }

  /** Undefined if the caller died meanwhile. The arguments hold until the next call is received. */
  receive(): TrappedCall | undefined {
    const request = this.request.fill(0);
    if (syscall('ioctl', this.fd, IOCTL.receive, request) < 0) return undefined;
    return {
      id: request.readBigUInt64LE(0),
      thread: request.readUInt32LE(8),
      name: NAMES.get(request.readInt32LE(16)),
      pointer: (index) => request.readBigUInt64LE(32 + 8 * index),
      integer: (index) => request.readInt32LE(32 + 8 * index),
    };
  }

  /** Whether the caller still waits, and so whether its thread id still names it. */
  isWaiting(id: bigint): boolean {
    return syscall('ioctl', this.fd, IOCTL.isValid, struct(id)) === 0;
  }

  answer(id: bigint, answer: Answer): void {
    this.response.writeBigUInt64LE(id, 0);
    this.response.writeInt32LE(answer === 'continue' ? 0 : -answer, 16);
    this.response.writeUInt32LE(answer === 'continue' ? FLAG_CONTINUE : 0, 20);
    syscall('ioctl', this.fd, IOCTL.send, this.response);
  }
}
