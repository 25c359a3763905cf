// Standard input and output without Node's streams, which take longer to load than a call takes to judge.
import { readSync, writeSync } from 'node:fs';
import { codeOf } from '../../base/errors.js';
import { MAX_PAYLOAD_BYTES } from './request.js';

/** Retries a transfer on a pipe that does not block, as an agent's may not. Past the timeout, it throws the EAGAIN. */
export function whenReady(transfer: () => number, timeoutSeconds = Number.POSITIVE_INFINITY): number {
  const deadline = process.uptime() + timeoutSeconds;
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN' || process.uptime() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Reads to the end. Undefined for an oversized payload, so that refusing it takes no more memory. */
export function readPayload(): string | undefined {
  const chunks: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(65_536);
  let total = 0;
  for (let read = -1; read !== 0; ) {
    read = whenReady(() => readSync(0, buffer));
    total += read;
    if (total <= MAX_PAYLOAD_BYTES) chunks.push(Buffer.from(buffer.subarray(0, read)));
  }
  return total <= MAX_PAYLOAD_BYTES ? Buffer.concat(chunks).toString() : undefined;
}

export function writeAll(descriptor: number, text: string, timeoutSeconds?: number): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; )
    written += whenReady(() => writeSync(descriptor, bytes, written), timeoutSeconds);
}
