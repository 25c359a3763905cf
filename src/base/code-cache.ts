// Runs a bundle from V8's cached bytecode. Node 20 has no compile cache of its own.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { writeAtomically } from './atomic-write.js';
import { attempt } from './errors.js';

/** The last line of every bundle, which scripts/build.mjs adds. */
export const BUNDLE_ENDING = '// End of bundle.';

/** V8 caches only the functions that have run, so a cache of this age is saved again with those that have run since. */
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
export function compileBundle(bundle: string, cacheFile: string): (load: NodeJS.Require) => void {
  // V8 would accept the bytecode of any other source of the same length.
  const { ino, size, ctimeMs } = statSync(bundle);
  const stamp = Buffer.from(`2 ${process.version} ${process.arch} ${ino} ${size} ${ctimeMs}\n`);
  const cachedData = attempt(() => readCache(cacheFile, stamp));
  const source = `(function (require, __filename, __dirname) {${readBundle(bundle).toString('latin1')}})`;
  const script = new Script(source, { filename: bundle, cachedData });

  const savedAt = cachedData && !script.cachedDataRejected ? (attempt(() => statSync(cacheFile).mtimeMs) ?? 0) : 0;
  if (Date.now() - savedAt > REFRESH_MS)
    process.once('exit', () => attempt(() => writeCache(cacheFile, stamp, script.createCachedData())));
  return (load) => script.runInThisContext()(load, bundle, dirname(bundle));
}

/** V8 does not check bytecode, and aborts the process when it runs any that is damaged. */
const checksumOf = (bytecode: Buffer): Buffer => hash('sha1', bytecode, 'buffer');

function readCache(file: string, stamp: Buffer): Buffer | undefined {
  const content = readFileSync(file);
  const bytecode = content.subarray(stamp.length + CHECKSUM_BYTES);
  const header = Buffer.concat([stamp, checksumOf(bytecode)]);
  return content.subarray(0, header.length).equals(header) ? bytecode : undefined;
}

function writeCache(file: string, stamp: Buffer, bytecode: Buffer): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, Buffer.concat([stamp, checksumOf(bytecode), bytecode]), { flush: 'nothing' });
}
