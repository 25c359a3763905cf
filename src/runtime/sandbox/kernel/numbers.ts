/** System call numbers: x86-64, then arm64, which lacks the calls that predate the `…at` family. */
const NUMBERS = {
  add_key: [248, 217],
  bind: [49, 200],
  chmod: [90],
  clone: [56, 220],
  clone3: [435, 435],
  close: [3, 57],
  connect: [42, 203],
  creat: [85],
  execve: [59, 221],
  execveat: [322, 281],
  fallocate: [285, 47],
  fchmod: [91, 52],
  fchmodat: [268, 53],
  fchmodat2: [452, 452],
  fcntl: [72, 25],
  fork: [57],
  fsetxattr: [190, 7],
  getsockname: [51, 204],
  getsockopt: [55, 209],
  io_uring_setup: [425, 425],
  ioctl: [16, 29],
  keyctl: [250, 219],
  landlock_add_rule: [445, 445],
  landlock_create_ruleset: [444, 444],
  landlock_restrict_self: [446, 446],
  link: [86],
  linkat: [265, 37],
  listen: [50, 201],
  lsetxattr: [189, 6],
  memfd_create: [319, 279],
  mkdir: [83],
  mkdirat: [258, 34],
  mknod: [133],
  mknodat: [259, 33],
  open: [2],
  openat: [257, 56],
  openat2: [437, 437],
  pidfd_getfd: [438, 438],
  pidfd_open: [434, 434],
  ppoll: [271, 73],
  prctl: [157, 167],
  process_vm_readv: [310, 270],
  readlinkat: [267, 78],
  recvmsg: [47, 212],
  rename: [82],
  renameat: [264, 38],
  renameat2: [316, 276],
  request_key: [249, 218],
  rmdir: [84],
  rt_sigaction: [13, 134],
  rt_sigprocmask: [14, 135],
  seccomp: [317, 277],
  sendmsg: [46, 211],
  setsockopt: [54, 208],
  setxattr: [188, 5],
  socket: [41, 198],
  socketpair: [53, 199],
  symlink: [88],
  symlinkat: [266, 36],
  tgkill: [234, 131],
  truncate: [76, 45],
  unlink: [87],
  unlinkat: [263, 35],
  unshare: [272, 97],
  vfork: [58],
  write: [1, 64],
} satisfies Record<string, [number, number?]>;

export type SyscallName = keyof typeof NUMBERS;

export interface Architecture {
  /** What seccomp reports for calls made through this architecture's own ABI. */
  readonly audit: number;
  readonly numbers: Readonly<Partial<Record<SyscallName, number>>>;
}

const column = (index: number): Architecture['numbers'] =>
  Object.fromEntries(Object.entries(NUMBERS).map(([name, numbers]) => [name, numbers[index]]));

/** Keyed as `process.arch` is. */
export const ARCHITECTURES = {
  x64: { audit: 0xc000003e, numbers: column(0) },
  arm64: { audit: 0xc00000b7, numbers: column(1) },
} satisfies Record<string, Architecture>;

export const native: Architecture = process.arch === 'arm64' ? ARCHITECTURES.arm64 : ARCHITECTURES.x64;
