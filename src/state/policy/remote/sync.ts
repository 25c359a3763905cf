// Fetches a remote policy, and keeps it only if it matches its pin, is not older than the last, and is valid.

import type { ReadableStream } from 'node:stream/web';
import { messageOf, UserError } from '../../../base/errors.js';
import { fetchFrom } from '../../../base/fetch.js';
import { sha256 } from '../../../base/hash.js';
import { compile } from '../compile/index.js';
import type { Remote } from '../compile/schema.js';
import { MAX_POLICY_BYTES } from '../layer.js';
import { verifiedSerial } from '../signature.js';
import { copyOf, keepCopy, noteAttempt } from './copy.js';

const TIMEOUT_MS = 20_000;

async function download(url: string): Promise<Buffer> {
  const response = await fetchFrom(new URL(url), { signal: AbortSignal.timeout(TIMEOUT_MS) }, process.env);
  const moved = response.headers.get('location');
  if (!response.ok) throw new Error(`the server answered ${response.status}${moved ? `, pointing to ${moved}` : ''}`);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body as ReadableStream<Uint8Array> | null) ?? []) {
    size += chunk.length;
    if (size > MAX_POLICY_BYTES) throw new Error('it is larger than 1 MB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Throws a `UserError` if the copy in force had to stay. */
export async function sync(stateDir: string, remote: Remote): Promise<'updated' | 'unchanged'> {
  try {
    const bytes = await download(remote.url);
    if (remote.sha256 && sha256(bytes) !== remote.sha256) throw new Error('it does not match the pinned sha256');
    const serial = remote.publicKey ? verifiedSerial(bytes, remote.publicKey) : undefined;
    compile({ name: remote.url, kind: 'remote', bytes });
    const held = copyOf(stateDir, remote);
    if (serial !== undefined && serial < (held?.serial ?? 0))
      throw new Error(`it is older (serial ${serial}) than the copy in force (${held?.serial})`);
    const text = bytes.toString();
    if (text !== held?.text) keepCopy(stateDir, remote, { text, serial });
    noteAttempt(stateDir, remote);
    return text === held?.text ? 'unchanged' : 'updated';
  } catch (error) {
    // fetch says only "fetch failed"; the reason is its cause.
    const failure = `${remote.url} was not updated: ${messageOf((error instanceof Error && error.cause) || error)}`;
    noteAttempt(stateDir, remote, failure);
    throw new UserError(failure, 1);
  }
}
