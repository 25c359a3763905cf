// A folder with one append-only file a session. Names carry the log's id, so that machines can share a folder.

import { constants } from 'node:fs';
import { type FileHandle, mkdir, open, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { syncToDisk, writeAtomically } from '../../base/atomic-write.js';
import { codeOf } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { addTo } from '../../base/lists.js';
import { refuseNewerFormat } from '../../base/state-file.js';
import { FORMAT, type Mark, matchesItsHash, parseLine, statedHash } from '../../state/log/chain.js';
import { NO_SESSION } from '../../state/log/derived.js';
import { linesInFile } from '../../state/log/read/line-file.js';
import type { LogLine } from '../../state/log/read/reader.js';
import type { Batch } from './local-log.js';
import { type ConfigOf, eachBatch, endOf, type Sink, type SinkContext } from './sink.js';

const TAIL_BYTES = 65_536;
const APPEND = constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW;

/** A session's id comes from the agent's client, and is not trusted as a file name. */
function stemOf(session: string): string {
  if (session === NO_SESSION) return '_log';
  return /^[a-z\d][\w-]{0,99}$/i.test(session) ? session : `_${sha256(session).slice(0, 32)}`;
}

export function fileSink({ path: folder }: ConfigOf<'file'>, { log }: SinkContext): Sink {
  const tag = log.id.slice(0, 12);
  const ownHead = `${log.origin.slice(0, 12)}.${tag}.head`;
  const hashesByFile = new Map<string, Set<string>>();

  async function send(batch: Batch): Promise<void> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const byFile = new Map<string, LogLine[]>();
    for (const line of batch) addTo(byFile, join(folder, `${stemOf(line.session)}.${tag}.jsonl`), line);
    for (const [path, lines] of byFile) await appendNew(path, lines, hashesByFile);
    syncToDisk(folder);
    const end = endOf(batch);
    const head = await readHead(join(folder, ownHead));
    if (end.seq > (head?.seq ?? 0))
      writeAtomically(join(folder, ownHead), `${JSON.stringify({ v: FORMAT, ...end })}\n`);
  }

  const names = () => readdir(folder).catch((error) => (codeOf(error) === 'ENOENT' ? [] : Promise.reject(error)));

  return {
    deliver: eachBatch(send),
    archive: {
      async holdings() {
        let last: Mark | undefined;
        let orphans = 0;
        for (const name of await names()) {
          const isOwn = name.endsWith(`.${tag}.head`);
          if (!isOwn && !(name.startsWith(log.origin.slice(0, 12)) && name.endsWith('.head'))) continue;
          const head = await readHead(join(folder, name));
          if (!isOwn) orphans += head?.seq ?? 0;
          else if (head && head.seq > (last?.seq ?? 0)) last = head;
        }
        return { last, orphans };
      },
      async *marks() {
        for (const name of (await names()).filter((name) => name.endsWith(`.${tag}.jsonl`))) {
          for await (const line of linesInFile(join(folder, name))) {
            yield { seq: parseLine(line)?.seq ?? 0, hash: matchesItsHash(line) ? statedHash(line) : undefined };
          }
        }
      },
    },
  };
}

/** The highest event that is safely in the folder. */
async function readHead(path: string): Promise<Mark | undefined> {
  try {
    const { v, seq, hash } = JSON.parse(await readFile(path, 'utf8')) ?? {};
    refuseNewerFormat(v, FORMAT, path);
    return Number.isInteger(seq) ? { seq, hash } : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

async function tailOf(file: FileHandle, bytes: number): Promise<Buffer> {
  const { size } = await file.stat();
  const length = Math.min(size, bytes);
  return (await file.read(Buffer.alloc(length), 0, length, size - length)).buffer;
}

/** Lines that an interrupted push already wrote are not written again, and one that it left half written is finished. */
async function appendNew(path: string, lines: readonly LogLine[], hashesByFile: Map<string, Set<string>>) {
  const file = await open(path, APPEND, 0o600);
  try {
    const tail = (await tailOf(file, TAIL_BYTES)).toString();
    const lastLine = tail.slice(tail.lastIndexOf('\n', tail.length - 2) + 1);
    const isTorn = tail !== '' && !tail.endsWith('\n');
    const follows = tail === '' || (!isTorn && statedHash(lastLine) === parseLine(lines[0]?.line ?? '')?.sessionPrev);
    if (!follows && !hashesByFile.has(path)) hashesByFile.set(path, await hashesIn(path));

    const known = hashesByFile.get(path);
    const fresh = lines.filter(({ hash }) => !known?.has(hash));
    let bytes = Buffer.from(fresh.map(({ line }) => `${line}\n`).join(''));
    if (isTorn) {
      const end = await tailOf(file, bytes.length + 1);
      const stump = end.subarray(end.lastIndexOf('\n') + 1);
      const isItsStart = bytes.subarray(0, stump.length).equals(stump);
      bytes = isItsStart ? bytes.subarray(stump.length) : Buffer.concat([Buffer.from('\n'), bytes]);
    }
    await file.appendFile(bytes);
    await file.sync();
    for (const { hash } of fresh) known?.add(hash);
  } finally {
    await file.close();
  }
}

async function hashesIn(path: string): Promise<Set<string>> {
  const hashes = new Set<string>();
  for await (const line of linesInFile(path)) if (matchesItsHash(line)) hashes.add(statedHash(line));
  return hashes;
}
