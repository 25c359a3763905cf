import { constants } from 'node:os';
import { getSystemErrorName } from 'node:util';
import type Koffi from 'koffi';
import { loadNative, packageRoot } from '../../../base/native-packages.js';
import { native, type SyscallName } from './numbers.js';

type Word = number | bigint | Buffer;

export const { errno } = constants;
export const O_CLOEXEC = 0o2000000;
export const O_PATH = 0o10000000;

const ADDON = `../@koromix/koffi-linux-${process.arch}/linux_${process.arch}/koffi.node`;
const koffi = loadNative<typeof Koffi>(packageRoot('koffi'), ADDON);
const libc = koffi.load(null);
const enter = libc.func('long syscall(long, long, long, long, long, long, long)');

/** Zeroed memory outside the JavaScript heap, so that its address holds. */
export const memory = (bytes: number): Buffer => Buffer.from(new ArrayBuffer(bytes));

const toWord = (value: Word = 0): number | bigint => (typeof value === 'object' ? koffi.address(value) : value);

/** A struct of 64-bit fields, in which a buffer stands for a pointer to it. */
export function struct(...fields: Word[]): Buffer {
  const packed = memory(fields.length * 8);
  fields.forEach((field, index) => {
    packed.writeBigUInt64LE(BigInt(toWord(field)), index * 8);
  });
  // What it points to must not be collected before it is.
  return Object.assign(packed, { fields });
}

/** The result, or the negated errno. */
export function syscall(name: SyscallName, a?: Word, b?: Word, c?: Word, d?: Word, e?: Word): number {
  const result = Number(enter(native.numbers[name], toWord(a), toWord(b), toWord(c), toWord(d), toWord(e), 0));
  return result < 0 ? -koffi.errno() : result;
}

/** For calls that have no reason to fail. */
export function mustCall(name: SyscallName, ...args: Word[]): number {
  const result = syscall(name, ...args);
  if (result >= 0) return result;
  const code = getSystemErrorName(result);
  throw Object.assign(new Error(`${name} failed with ${code}`), { code });
}

/** Replaces this process, searching PATH as a shell does. Returns the errno if it cannot. */
export function execute(argv: readonly string[], environment: readonly string[]): number {
  libc.func('int execvpe(const char *, const char **, const char **)')(
    argv[0],
    [...argv, null],
    [...environment, null],
  );
  return koffi.errno();
}

/** The instruction that enters the kernel. */
const SYSTEM_CALL = Buffer.from(process.arch === 'arm64' ? '010000d4' : '0f05', 'hex');
const FUNCTION_BYTES = 160;

/** The address that the kernel sees when a function of the C library calls it. Undefined if there is no such function. */
export function callSiteIn(name: string): number | undefined {
  const start = Number(libc.func('uintptr_t dlsym(uintptr_t, const char *)')(0, name));
  if (start === 0) return undefined;
  const code = memory(FUNCTION_BYTES);
  libc.func('uintptr_t memcpy(uintptr_t, uintptr_t, size_t)')(koffi.address(code), start, code.length);
  const at = code.indexOf(SYSTEM_CALL);
  return at < 0 ? undefined : start + at + SYSTEM_CALL.length;
}
