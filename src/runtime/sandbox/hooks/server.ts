// Answers the hooks of a confined agent. A payload is the confined program's word, so this runs in a sandbox of its
// own that sees what that program sees plus the state folder, and nothing in a payload chooses the session, the
// project, the policy or the environment.

import { timingSafeEqual } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { type HookRequest, handleHook } from '../../../guard/hook/index.js';
import { MAX_PAYLOAD_BYTES } from '../../../guard/hook/request.js';
import { logPathIn } from '../../../state/log/files.js';
import { LogWriter } from '../../../state/log/write/writer.js';
import type { Place } from '../view/view.js';
import { withExplanation } from './file-tools.js';

const SETTINGS_FD = 3;
const LISTENER_FD = 4;
const FIELDS = 4;
const MAX_REQUEST_BYTES = MAX_PAYLOAD_BYTES + 1024;
const MAX_CONNECTIONS = 64;
const IDLE_MS = 30_000;

export interface HookSettings extends Pick<HookRequest, 'env' | 'stateDir' | 'pinned'> {
  /** Other users can reach the port. */
  readonly secret: string;
  /** What the confined program sees. */
  readonly places: readonly (readonly [string, Place])[];
}

export function serveHooks(): void {
  const { secret, places, ...fixed }: HookSettings = JSON.parse(readFileSync(SETTINGS_FD, 'utf8'));
  const expected = Buffer.from(`${secret}\0`);
  const log = new LogWriter(logPathIn(fixed.stateDir));
  const view = new Map(places);

  function respond(client: Socket, request: Buffer): void {
    const given = request.subarray(0, expected.length);
    if (given.length < expected.length || !timingSafeEqual(given, expected)) return void client.destroy();
    const [, agent = '', event = '', payload = ''] = request.toString().split('\0');
    const hook = { ...fixed, agent, event, payload };
    const { exitCode, stdout, stderr } = withExplanation(handleHook(hook, log), hook, view);
    client.end([exitCode, stdout, stderr, ''].join('\0'));
  }

  const server = createServer((client) => {
    const chunks: Buffer[] = [];
    let fields = 0;
    client.setTimeout(IDLE_MS, () => client.destroy()).on('error', () => client.destroy());
    client.on('data', (chunk) => {
      if (fields >= FIELDS || client.bytesRead > MAX_REQUEST_BYTES) return void client.destroy();
      chunks.push(chunk);
      for (let end = chunk.indexOf(0); end >= 0 && fields < FIELDS; end = chunk.indexOf(0, end + 1)) fields++;
      if (fields === FIELDS) respond(client, Buffer.concat(chunks));
    });
  });
  server.maxConnections = MAX_CONNECTIONS;
  server.listen({ fd: LISTENER_FD });
}
