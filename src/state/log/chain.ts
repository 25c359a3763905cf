// The line format, which is the same in the database, in exports and in sinks. See docs/log.md.

import { sha256 } from '../../base/hash.js';
import { printableJson } from '../../base/text.js';
import type { StoredEvent } from '../../core/model/event.js';

export const FORMAT = 1;
/** Stands for the hash before the first event. */
export const ORIGIN = '0'.repeat(64);

/** A place in the chain. */
export interface Mark {
  readonly seq: number;
  readonly hash: string;
}

const HASH_START = '{"hash":"'.length;
const BODY_START = HASH_START + '",'.length + 64;

export function chainedLine(fields: object): { hash: string; line: string } {
  const body = printableJson({ v: FORMAT, ...fields });
  const hash = sha256(body);
  return { hash, line: `{"hash":"${hash}",${body.slice(1)}` };
}

export const statedHash = (line: string): string => line.slice(HASH_START, HASH_START + 64);

export const matchesItsHash = (line: string): boolean =>
  line.startsWith(`{"hash":"${sha256(`{${line.slice(BODY_START)}`)}",`);

/** Undefined if the line is not an event. Says nothing about its hash. */
export function parseLine(line: string): StoredEvent | undefined {
  try {
    const event = JSON.parse(line);
    return Number.isInteger(event.seq) && typeof event.kind === 'string' ? event : undefined;
  } catch {
    return undefined;
  }
}
