import { pathOf } from '../../../base/file-names.js';
import { processOfThread } from '../../limits/procfs.js';
import { errno, memory, struct, syscall } from '../kernel/syscall.js';

export const AT_FDCWD = -100;

const PAGE_BYTES = 4096;
const PAGE_MASK = BigInt(PAGE_BYTES - 1);
const MAX_LINKS = 40;
/** More than the kernel accepts for arguments and environment together. */
const MAX_BYTES_PER_CALL = 16 * 2 ** 20;

function newPage(): { bytes: Buffer; vector: Buffer } {
  const bytes = memory(PAGE_BYTES);
  return { bytes, vector: struct(bytes, PAGE_BYTES) };
}

const scratch = memory(PAGE_BYTES);
const pathIn = memory(2 * PAGE_BYTES);
/** Most calls need no more pages than these, which each call fills anew. */
const reusedPages = Array.from({ length: 4 }, newPage);
const remoteVector = struct(0, PAGE_BYTES);

/** The call cannot be looked at. It fails as the kernel would fail it. */
export class BadCall extends Error {
  constructor(readonly errno: number) {
    super('unreadable system call');
  }
}

export interface Resolved {
  /** Absolute and free of symlinks, or the kernel's name for something without a path, such as `pipe:[7]`. */
  readonly path: string;
  readonly exists: boolean;
}

/** Paths are kept as one character a byte while they are walked, since a name need not be UTF-8. */
const decoded = (bytes: string): string => (/^[ -~]*$/.test(bytes) ? bytes : pathOf(Buffer.from(bytes, 'latin1')));

export class Caller {
  private readonly pages = new Map<bigint, Buffer>();
  private bytesRead = 0;
  private known: ReturnType<typeof processOfThread> | undefined;

  /** `root` is a descriptor of the sandbox's `/`. */
  constructor(
    readonly thread: number,
    private readonly root: number,
  ) {}

  get process(): ReturnType<typeof processOfThread> {
    this.known ??= processOfThread(this.thread);
    return this.known;
  }

  get pid(): number {
    // This succeeds only for a process's first thread, and costs a tenth of a look in /proc.
    return syscall('tgkill', this.thread, this.thread, 0) === 0 ? this.thread : this.process.pid;
  }

  bytes(address: bigint, length: number): Buffer {
    const first = this.restOfPage(address);
    if (first.length >= length) return first.subarray(0, length);
    return Buffer.concat([first, this.bytes(address + BigInt(first.length), length - first.length)]);
  }

  string(address: bigint): Buffer {
    const parts: Buffer[] = [];
    for (let next = address; ; ) {
      const part = this.restOfPage(next);
      const end = part.indexOf(0);
      this.bytesRead += end < 0 ? part.length : end + 1;
      if (this.bytesRead > MAX_BYTES_PER_CALL) throw new BadCall(errno.E2BIG);
      if (end >= 0) return parts.length > 0 ? Buffer.concat([...parts, part.subarray(0, end)]) : part.subarray(0, end);
      parts.push(part);
      next += BigInt(part.length);
    }
  }

  /** An array such as `argv`. */
  strings(address: bigint): string[] {
    const strings: string[] = [];
    for (let next = address; next !== 0n; next += 8n) {
      const pointer = this.bytes(next, 8).readBigUInt64LE();
      if (pointer === 0n) break;
      strings.push(this.string(pointer).toString());
    }
    return strings;
  }

  get cwd(): string {
    return decoded(this.folder(AT_FDCWD));
  }

  /** Walks the path as the kernel will for the caller: from its root, with `/proc/self` meaning the caller. */
  resolve(folderFd: number, name: Buffer, followLast: boolean): Resolved {
    const given = name.toString('latin1');
    let current = given.startsWith('/') ? '' : this.folder(folderFd).replace(/^\/$/, '');
    const pending = given.split('/').reverse();
    let exists = true;
    let links = 0;
    for (let step = pending.pop(); step !== undefined; step = pending.pop()) {
      if (step === '' || step === '.') continue;
      const next = step === '..' ? current.slice(0, Math.max(0, current.lastIndexOf('/'))) : `${current}/${step}`;
      const found: string | boolean = exists && this.lookUp(next);
      exists = found !== false;
      if (typeof found !== 'string' || (pending.length === 0 && !followLast)) current = next;
      else {
        if (++links > MAX_LINKS) throw new BadCall(errno.ELOOP);
        if (found.startsWith('/')) current = '';
        else if (next.startsWith('/proc/') && /^\w+:/.test(found)) return { path: found, exists };
        pending.push(...found.split('/').reverse());
      }
    }
    return { path: decoded(current) || '/', exists };
  }

  /** A symlink's destination, or else whether the path exists. */
  private lookUp(path: string): string | boolean {
    if (path.length > PAGE_BYTES) throw new BadCall(errno.ENAMETOOLONG);
    const own = /^\/proc\/(?:thread-)?self(\/.*|)$/.exec(path);
    pathIn.write(own ? `/proc/${this.thread}${own[1]}\0` : `.${path}\0`, 'latin1');
    const length = syscall('readlinkat', this.root, pathIn, scratch, PAGE_BYTES);
    return length > 0 ? scratch.toString('latin1', 0, length) : length === -errno.EINVAL;
  }

  private folder(fd: number): string {
    pathIn.write(`/proc/${this.thread}/${fd === AT_FDCWD ? 'cwd' : `fd/${fd}`}\0`, 'latin1');
    const length = syscall('readlinkat', AT_FDCWD, pathIn, scratch, PAGE_BYTES);
    if (length < 0) throw new BadCall(errno.EBADF);
    return scratch.toString('latin1', 0, length);
  }

  private restOfPage(address: bigint): Buffer {
    const start = address & ~PAGE_MASK;
    let page = this.pages.get(start);
    if (!page) {
      const { bytes, vector } = reusedPages[this.pages.size] ?? newPage();
      remoteVector.writeBigUInt64LE(start);
      if (syscall('process_vm_readv', this.thread, vector, 1, remoteVector, 1) < PAGE_BYTES)
        throw new BadCall(errno.EFAULT);
      page = bytes;
      this.pages.set(start, page);
    }
    return page.subarray(Number(address & PAGE_MASK));
  }
}
