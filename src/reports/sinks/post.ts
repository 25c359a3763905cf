// One HTTP request. No message from here holds the address, a header or the reply, since any of them may be a secret.
import type { Response } from 'undici';
import { isLoopback } from '../../base/addresses.js';
import type { Environment } from '../../base/environment.js';
import { codeOf } from '../../base/errors.js';
import { fetchFrom } from '../../base/fetch.js';
import type { Batch } from './local-log.js';
import { SinkError } from './sink.js';

const TIMEOUT_MS = 15_000;
const LONGEST_REPLY = 65_536;

export interface Reply {
  readonly status: number;
  readonly ok: boolean;
  readonly body: string;
  /** From `Retry-After`. */
  readonly waitMs?: number;
}

/** `source` names where the address came from. */
export function checkedUrl(address: string, source: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== 'https:' && !(url?.protocol === 'http:' && isLoopback(url.hostname))) {
    throw new SinkError(`${source} must start with https://; clear text is only for this machine`);
  }
  if (url.username || url.password) throw new SinkError(`${source} must not hold a user name or password`);
  return url;
}

export function checkedHeader(name: string, value: string, variable: string): [string, string] {
  if (/^[\w!#$%&'*+.^`|~-]+$/.test(name) && /^[ -~]*$/.test(value)) return [name, value];
  throw new SinkError(`${variable} holds a character that cannot go in an HTTP header`);
}

export async function post(
  url: URL,
  headers: readonly [string, string][],
  body: string,
  env: Environment,
): Promise<Reply> {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetchFrom(url, { method: 'POST', headers: [...headers], body, signal }, env);
    const { status, ok } = response;
    return { status, ok, body: await startOf(response), waitMs: waitIn(response.headers.get('retry-after')) };
  } catch (error) {
    const isLate = error instanceof Error && error.name === 'TimeoutError';
    const cause = codeOf(error instanceof Error ? error.cause : undefined) ?? 'the request failed';
    throw new SinkError(isLate ? `no answer in ${TIMEOUT_MS / 1000} seconds` : `cannot reach the server (${cause})`);
  }
}

async function startOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  const reader = body?.getReader();
  for (let bytes = 0; reader && bytes < LONGEST_REPLY; ) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    bytes += value.length;
  }
  await reader?.cancel();
  return Buffer.concat(chunks).toString();
}

function waitIn(retryAfter: string | null): number | undefined {
  if (!retryAfter) return undefined;
  const waitMs = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return waitMs > 0 ? waitMs : undefined;
}

/** `credentials` names the variable to check if the server wants others. */
export function refusalIn({ status }: Reply, credentials: string): string {
  const answer = `the server answered ${status}`;
  if (status >= 300 && status < 400) return `${answer}, and redirects are not followed: give the final address`;
  return status === 401 || status === 403 ? `${answer}: check ${credentials}` : answer;
}

/** Posts a batch, in halves for as long as the server finds it too large. */
export async function* postInParts(
  batch: Batch,
  send: (part: Batch) => Promise<Reply>,
): AsyncGenerator<{ part: Batch; reply: Reply }> {
  const reply = await send(batch);
  if (reply.status !== 413 || batch.length === 1) return yield { part: batch, reply };
  const middle = batch.length >> 1;
  for (const [first, ...rest] of [batch.slice(0, middle), batch.slice(middle)]) {
    if (first) yield* postInParts([first, ...rest], send);
  }
}
