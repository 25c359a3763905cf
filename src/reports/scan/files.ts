// Finds transcripts and streams their lines, in memory that does not grow with their size.
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

export interface TranscriptFile {
  readonly path: string;
  readonly bytes: number;
}

/** Far more than a model can write in one turn; longer lines are pictures and the like. */
const MAX_LINE_BYTES = 16 * 1024 * 1024;
const NEWLINE = 0x0a;

/** The file itself, or the `.jsonl` files below the folder. Links within a folder are not followed, so none loops. */
export function transcriptsAt(path: string, onError: (path: string, error: unknown) => void): TranscriptFile[] {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return [{ path, bytes: stats.size }];
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() || (entry.isFile() && entry.name.endsWith('.jsonl')))
      .flatMap(({ name }) => transcriptsAt(join(path, name), onError));
  } catch (error) {
    onError(path, error);
    return [];
  }
}

/** A line past the limit arrives cut short. `node:readline` would also split at a U+2028 inside a JSON string. */
export async function readLines(path: string, onLine: (line: Buffer) => void, onRead: (bytes: number) => void) {
  let held: Buffer[] = [];
  let heldBytes = 0;
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const piece = chunk.subarray(start, end);
      onLine(held.length > 0 ? Buffer.concat([...held, piece]) : piece);
      held = [];
      heldBytes = 0;
      start = end + 1;
    }
    if (heldBytes < MAX_LINE_BYTES) held.push(chunk.subarray(start));
    heldBytes += chunk.length - start;
    onRead(chunk.length);
  }
  if (heldBytes > 0) onLine(Buffer.concat(held));
}
