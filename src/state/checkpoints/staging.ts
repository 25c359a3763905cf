// Content on its way into the store. It is hashed after it is copied, so that its name is true even if the file changes.
import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { syncToDisk } from '../../base/atomic-write.js';
import { codeOf } from '../../base/errors.js';
import { assertSafeToOpen } from '../../base/locked-files.js';
import type { DiskEntry } from '../../core/model/work.js';

/** Below this, one read is quicker than a clone. */
const CHUNK_BYTES = 2 ** 20;
const BLOCK_BYTES = 4096;
/** Files are flushed one by one. Past this the system is left to do it, which takes about half a minute. */
const MAX_FLUSH_MS = 2000;

/** What a content takes up on disk, which is what the caps count. */
export const footprint = (bytes: number): number => Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;

const sha256 = () => process.getBuiltinModule('node:crypto').createHash('sha256');

export class Staging {
  private readonly folder: string;
  /** Each content's hash and footprint. */
  readonly sizes = new Map<string, number>();

  constructor(parent: string) {
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(parent)) {
      if (!isRunning(Number.parseInt(name, 10))) rmSync(join(parent, name), { recursive: true, force: true });
    }
    this.folder = mkdtempSync(join(parent, `${process.pid}-`));
  }

  addBytes(bytes: Buffer): string {
    const hash = sha256().update(bytes).digest('hex');
    if (!this.sizes.has(hash)) writeFileSync(this.pathOf(hash), bytes, { mode: 0o600 });
    this.sizes.set(hash, footprint(bytes.length));
    return hash;
  }

  addFile({ path, size }: DiskEntry): string {
    if (size <= CHUNK_BYTES) return this.addBytes(readFileSync(assertSafeToOpen(path)));
    const copy = this.pathOf('incoming');
    copyFileSync(assertSafeToOpen(path), copy, constants.COPYFILE_FICLONE);
    chmodSync(copy, 0o600);
    const hash = hashOfFile(copy);
    renameSync(copy, this.pathOf(hash));
    this.sizes.set(hash, footprint(size));
    return hash;
  }

  /** Moves objects into `folder`, and waits for the `lasting` ones to reach the disk. */
  deliver(objects: Iterable<string>, lasting: readonly string[], folder: string): void {
    for (const hash of objects) {
      // One that has reached the disk must not be replaced by a copy that has not.
      const path = join(folder, hash);
      if (!existsSync(path) || hashOfFile(path) !== hash) renameSync(this.pathOf(hash), path);
    }
    const deadline = performance.now() + MAX_FLUSH_MS;
    for (const hash of new Set(lasting)) if (performance.now() < deadline) syncToDisk(join(folder, hash));
    if (lasting.length > 0) syncToDisk(folder);
  }

  pathOf(hash: string): string {
    return join(this.folder, hash);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

export function hashOfFile(path: string): string {
  const hash = sha256();
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const file = openSync(path, 'r');
  try {
    for (let read = readSync(file, chunk); read > 0; read = readSync(file, chunk)) hash.update(chunk.subarray(0, read));
  } finally {
    closeSync(file);
  }
  return hash.digest('hex');
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
