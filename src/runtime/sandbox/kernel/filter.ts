// The seccomp program: which system calls go to the supervisor, and which are refused outright.
import { constants as files } from 'node:fs';
import { constants } from 'node:os';
import type { Architecture, SyscallName } from './numbers.js';

/** What is trapped beyond execs, sockets and changes to files. */
export interface Traps {
  /** `direct` leaves out the reads that come in thousands: see `directReads`. */
  readonly reads: 'all' | 'direct' | 'none';
  readonly forks: boolean;
  readonly allocations: boolean;
  /** Where in its page the C library makes the call that opens its own files. */
  readonly libraryCallSite?: number;
}

export const WRITE_FLAGS = files.O_WRONLY | files.O_RDWR | files.O_CREAT | files.O_TRUNC;

const CLONE_THREAD = 0x10000;
const CLONE_NEWUSER = 0x10000000;
const TIOCSTI = 0x5412;
const TIOCLINUX = 0x541c;
const AF_VSOCK = 40;
const X32_CALLS = 0x40000000;
const AT_FDCWD = 0xffffff9c;
const O_CLOEXEC = 0o2000000;
export const PAGE_OFFSET = 0xfff;
/** More than the dynamic loader takes up, and less than lies between the C library's code and any heap. */
const LOADER_BYTES = 512 * 1024;

type Instruction = readonly [code: number, ifTrue: number, ifFalse: number, value: number];
/** Instructions that end in a verdict whichever way they go. */
type Block = readonly Instruction[];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const loadNumber = load(0);
const loadArchitecture = load(4);
/** The low half, which is all that the kernel reads of flags and requests. */
const loadArgument = (index: number): Instruction => load(16 + 8 * index);
const loadCallSite = load(8);
const keep: Instruction = [0x07, 0, 0, 0];
const subtractKept: Instruction = [0x1c, 0, 0, 0];
const add = (value: number): Instruction => [0x04, 0, 0, value];
const and = (value: number): Instruction => [0x54, 0, 0, value];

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
export const CHANGING_CALLS: readonly SyscallName[] = [
  'creat', 'openat2', 'truncate',
  'chmod', 'fchmod', 'fchmodat', 'fchmodat2',
  // An access control list sets the mode too, and `cp -p` goes that way.
  'setxattr', 'lsetxattr', 'fsetxattr',
  'mkdir', 'mkdirat', 'mknod', 'mknodat', 'symlink', 'symlinkat', 'link', 'linkat',
  'unlink', 'unlinkat', 'rmdir', 'rename', 'renameat', 'renameat2',
];
const ALWAYS_TRAPPED: readonly SyscallName[] = ['execve', 'execveat', 'connect', 'bind', ...CHANGING_CALLS];

/**
 * The mounts refuse a read whether or not it is trapped; trapping only lets Curfew say so. This spares the reads of a
 * walk through a tree, and those with which the loader and the C library start every program.
 */
function directReads(path: number, { libraryCallSite }: Traps): Block {
  const byLibrary =
    libraryCallSite === undefined ? [] : [loadCallSite, and(PAGE_OFFSET), ...ifEqual(libraryCallSite, ALLOW)];
  // The loader keeps the names of libraries beside its own code.
  const distance = [loadCallSite, keep, loadArgument(path), subtractKept, add(LOADER_BYTES)];
  const unlessStarting = [...byLibrary, ...distance, ...ifAtLeast(2 * LOADER_BYTES, NOTIFY), ...ALLOW];
  return [
    loadArgument(path + 1),
    ...ifAnyBit(files.O_DIRECTORY | files.O_NOFOLLOW, ALLOW),
    ...ifEqual(O_CLOEXEC, unlessStarting),
    ...NOTIFY,
  ];
}

function treatments(traps: Traps): Partial<Record<SyscallName, Block>> {
  const { reads, forks, allocations } = traps;
  const open = (path: number, direct: Block): Block =>
    reads === 'all'
      ? NOTIFY
      : [loadArgument(path + 1), ...ifAnyBit(WRITE_FLAGS, NOTIFY), ...(reads === 'direct' ? direct : ALLOW)];
  const fork = forks ? NOTIFY : ALLOW;
  // In a user namespace of its own, a process could change what its paths mean.
  const noUserNamespace = [loadArgument(0), ...ifAnyBit(CLONE_NEWUSER, FORBIDDEN)];
  return {
    openat: open(1, [loadArgument(0), ...ifEqual(AT_FDCWD, directReads(1, traps)), ...ALLOW]),
    open: open(0, directReads(0, traps)),
    fallocate: allocations ? NOTIFY : ALLOW,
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
