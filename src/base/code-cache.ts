// Node 20 has no compile cache of its own.
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { writeAtomically } from './atomic-write.js';

/** V8 caches only the functions that have run, so the cache is saved again after 4 seconds, 16, 64 and so on. */
const GENERATIONS = 9;

interface Cache {
  readonly data: Buffer;
  readonly generation: number;
  readonly isDue: boolean;
}

/** Runs a CommonJS bundle that is all ASCII. The cache only ever saves time: any trouble with it is ignored. */
export function runCached(bundle: string, cacheFile: string, load: NodeJS.Require): void {
  // V8 would accept the bytecode of any other source of the same length.
  const { ino, size, ctimeMs } = statSync(bundle);
  const stamp = Buffer.from(`1 ${process.version} ${process.arch} ${ino} ${size} ${ctimeMs}\n`);
  const cache = readCache(cacheFile, stamp);
  const source = `(function (require, __filename, __dirname) {${readFileSync(bundle, 'latin1')}\n})`;
  const script = new Script(source, { filename: bundle, cachedData: cache?.data });
  script.runInThisContext()(load, bundle, dirname(bundle));

  if (cache && !cache.isDue && !script.cachedDataRejected) return;
  process.once('exit', () => {
    try {
      const generation = Buffer.of(cache && !script.cachedDataRejected ? cache.generation + 1 : 1);
      mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o700 });
      writeAtomically(cacheFile, Buffer.concat([stamp, generation, script.createCachedData()]));
    } catch {
      // The next run compiles again.
    }
  });
}

function readCache(file: string, stamp: Buffer): Cache | undefined {
  try {
    const content = readFileSync(file);
    if (!content.subarray(0, stamp.length).equals(stamp)) return undefined;
    const generation = content.readUint8(stamp.length);
    const isDue = generation < GENERATIONS && Date.now() - statSync(file).mtimeMs > 1000 * 4 ** generation;
    return { data: content.subarray(stamp.length + 1), generation, isDue };
  } catch {
    return undefined;
  }
}
