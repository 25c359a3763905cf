// The seccomp program: which system calls go to the supervisor, and which are refused outright.
import { constants as files } from 'node:fs';
import { constants } from 'node:os';
import type { Architecture, SyscallName } from './numbers.js';

/** What is trapped beyond execs, sockets and changes to files. */
export interface Traps {
  readonly reads: boolean;
  readonly forks: boolean;
}

export const WRITE_FLAGS = files.O_WRONLY | files.O_RDWR | files.O_CREAT | files.O_TRUNC;

const CLONE_THREAD = 0x10000;
const CLONE_NEWUSER = 0x10000000;
const TIOCSTI = 0x5412;
const TIOCLINUX = 0x541c;
const AF_VSOCK = 40;
const X32_CALLS = 0x40000000;

type Instruction = readonly [code: number, ifTrue: number, ifFalse: number, value: number];
/** Instructions that end in a verdict whichever way they go. */
type Block = readonly Instruction[];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const loadNumber = load(0);
const loadArchitecture = load(4);
/** The low half, which is all that the kernel reads of flags and requests. */
const loadArgument = (index: number): Instruction => load(16 + 8 * index);

const when = (code: number) => (value: number, block: Block) => [[code, 0, block.length, value] as const, ...block];
const ifEqual = when(0x15);
const ifAtLeast = when(0x35);
const ifAnyBit = when(0x45);

const verdict = (value: number): Block => [[0x06, 0, 0, value]];
const ALLOW = verdict(0x7fff0000);
const NOTIFY = verdict(0x7fc00000);
const FORBIDDEN = verdict(0x50000 | constants.errno.EPERM);
/** Programs take this for an older kernel and fall back to a call that can be filtered. */
const ABSENT = verdict(0x50000 | constants.errno.ENOSYS);

// biome-ignore format: one family a line
const ALWAYS_TRAPPED: readonly SyscallName[] = [
  'execve', 'execveat',
  'connect', 'bind',
  'creat', 'openat2', 'truncate',
  'mkdir', 'mkdirat', 'mknod', 'mknodat', 'symlink', 'symlinkat', 'link', 'linkat',
  'unlink', 'unlinkat', 'rmdir', 'rename', 'renameat', 'renameat2',
];

function treatments({ reads, forks }: Traps): Partial<Record<SyscallName, Block>> {
  const open = (flags: number): Block =>
    reads ? NOTIFY : [loadArgument(flags), ...ifAnyBit(WRITE_FLAGS, NOTIFY), ...ALLOW];
  const fork = forks ? NOTIFY : ALLOW;
  // In a user namespace of its own, a process could change what its paths mean.
  const noUserNamespace = [loadArgument(0), ...ifAnyBit(CLONE_NEWUSER, FORBIDDEN)];
  return {
    openat: open(2),
    open: open(1),
    ...Object.fromEntries(ALWAYS_TRAPPED.map((name) => [name, NOTIFY])),
    fork,
    vfork: fork,
    clone: [...noUserNamespace, ...ifAnyBit(CLONE_THREAD, ALLOW), ...fork],
    unshare: [...noUserNamespace, ...ALLOW],
    // Its flags are in memory, where a filter cannot look.
    clone3: ABSENT,
    // It opens and connects without making the calls.
    io_uring_setup: ABSENT,
    // Both can type into the user's shell.
    ioctl: [loadArgument(1), ...ifEqual(TIOCSTI, FORBIDDEN), ...ifEqual(TIOCLINUX, FORBIDDEN), ...ALLOW],
    // A virtual machine's line to its host ignores network namespaces.
    socket: [loadArgument(0), ...ifEqual(AF_VSOCK, FORBIDDEN), ...ALLOW],
    // The kernel's key ring is a credential store.
    add_key: ABSENT,
    keyctl: ABSENT,
    request_key: ABSENT,
  };
}

/** Classic BPF, eight bytes an instruction. Calls through another ABI have other numbers, so all are refused. */
export function compileFilter({ audit, numbers }: Architecture, traps: Traps): Buffer {
  const cases = Object.entries(treatments(traps)).flatMap(([name, block]) => {
    const number = numbers[name as SyscallName];
    return number === undefined ? [] : ifEqual(number, block);
  });
  const program = [
    loadArchitecture,
    ...ifEqual(audit, [loadNumber, ...ifAtLeast(X32_CALLS, ABSENT), ...cases, ...ALLOW]),
    ...ABSENT,
  ];
  const bytes = Buffer.alloc(program.length * 8);
  program.forEach(([code, ifTrue, ifFalse, value], index) => {
    bytes.writeUInt16LE(code, index * 8);
    bytes.writeUInt8(ifTrue, index * 8 + 2);
    bytes.writeUInt8(ifFalse, index * 8 + 3);
    bytes.writeUInt32LE(value, index * 8 + 4);
  });
  return bytes;
}
