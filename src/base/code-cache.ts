// Runs a bundle from V8's cached bytecode. Node 20 has no compile cache of its own.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { writeAtomically } from './atomic-write.js';
import { attempt } from './errors.js';

/** The last line of every bundle, which scripts/build.mjs adds. */
export const BUNDLE_ENDING = '// End of bundle.';

/**
 * V8 caches only the functions that have run, so a cache of this age is saved again with those that have run since.
 * Each time there are fewer to add, so the age doubles: otherwise a command typed now and then would always pay for it.
 */
const REFRESH_MS = 60_000;

const CHECKSUM_BYTES = 20;

/** Throws if the file is cut short, or has a hole of zeros. What is left of it might run, do nothing and succeed. */
export function readBundle(path: string): Buffer {
  const bytes = readFileSync(path);
  const ending = `${BUNDLE_ENDING}\n`;
  if (bytes.subarray(-ending.length).toString() !== ending || bytes.includes(0)) throw new Error(`${path} is damaged`);
  return bytes;
}

/** Takes a CommonJS bundle that is all ASCII, and returns the function that runs it. A bad cache is replaced. */
export function compileBundle(
  bundle: string,
  cacheFile: string | undefined,
  isWorthSaving = (): boolean => true,
): (load: NodeJS.Require) => void {
  // V8 would accept the bytecode of any other source of the same length.
  const { ino, size, ctimeMs } = statSync(bundle);
  const stamp = Buffer.from(`3 ${process.version} ${process.arch} ${ino} ${size} ${ctimeMs}\n`);
  const cache = cacheFile === undefined ? undefined : attempt(() => readCache(cacheFile, stamp));
  const source = `(function (require, __filename, __dirname) {${readBundle(bundle).toString('latin1')}})`;
  const script = new Script(source, { filename: bundle, cachedData: cache?.bytecode });

  const { savedAt = 0, refreshes = -1 } = (!script.cachedDataRejected && cache) || {};
  if (cacheFile !== undefined && Date.now() - savedAt > REFRESH_MS * 2 ** refreshes)
    process.once('exit', () => {
      if (isWorthSaving()) attempt(() => writeCache(cacheFile, stamp, refreshes + 1, script.createCachedData()));
    });
  return (load) => script.runInThisContext()(load, bundle, dirname(bundle));
}

interface Cache {
  readonly bytecode: Buffer;
  readonly savedAt: number;
  readonly refreshes: number;
}

/** V8 does not check bytecode, and aborts the process when it runs any that is damaged. */
const checksumOf = (body: Buffer): Buffer => hash('sha1', body, 'buffer');

/** The file holds the stamp, the checksum of the rest, the bytecode, and a byte that counts the refreshes. */
function readCache(file: string, stamp: Buffer): Cache | undefined {
  const content = readFileSync(file);
  const body = content.subarray(stamp.length + CHECKSUM_BYTES);
  const header = Buffer.concat([stamp, checksumOf(body)]);
  if (!content.subarray(0, header.length).equals(header)) return undefined;
  return { bytecode: body.subarray(0, -1), savedAt: statSync(file).mtimeMs, refreshes: body.at(-1) ?? 0 };
}

function writeCache(file: string, stamp: Buffer, refreshes: number, bytecode: Buffer): void {
  const body = Buffer.concat([bytecode, Buffer.of(refreshes)]);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, Buffer.concat([stamp, checksumOf(body), body]), { flush: 'nothing' });
}
