// Runs inside the private network: serves the scripted model, runs the client, and prints what happened as JSON.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { CLIENTS } from './clients.js';
import { Script } from './script.js';

const server = createServer().listen(0, '127.0.0.1');
await once(server, 'listening');
const url = `http://127.0.0.1:${server.address().port}`;
const job = { ...JSON.parse((await text(process.stdin)).replaceAll('{{MOCK}}', url)), url };
const client = CLIENTS[job.client];
const script = new Script(job.prompt, job.turns, client.idPrefix);
const requests = [];

server.on('request', async (request, response) => {
  const path = request.url.split('?')[0];
  const raw = await text(request);
  requests.push(raw);
  if (path in job.pages) return response.writeHead(200, { 'content-type': 'text/plain' }).end(job.pages[path]);
  if (!client.wire.serves(path)) return response.writeHead(404).end();
  const body = JSON.parse(raw);
  const reply = client.wire.write(await script.next(client.wire.read(body)), body, path);
  if (!Array.isArray(reply))
    return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  const events = reply.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  );
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
});

for (const [path, settings] of Object.entries(client.files?.(job) ?? {})) {
  mkdirSync(dirname(join(job.env.HOME, path)), { recursive: true });
  writeFileSync(join(job.env.HOME, path), JSON.stringify(settings));
}
const [program, ...args] = [...job.wrap, job.executable, ...client.args(job)];
const child = spawn(program, args, {
  cwd: job.cwd,
  env: { SHELL: '/bin/bash', NO_COLOR: '1', ...client.env(job), ...job.env },
  stdio: ['ignore', 'pipe', 'pipe'],
  // A group of its own, so that a timeout ends its children too.
  detached: true,
});
const printed = { stdout: '', stderr: '' };
for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (printed[name] += chunk));
const timer = setTimeout(() => process.kill(-child.pid, 'SIGKILL'), job.timeoutMs);
const exitCode = await new Promise((resolve) => {
  child.on('close', resolve);
  // A grandchild may hold the pipes open.
  child.on('exit', (code) => setTimeout(resolve, 1000, code));
});
clearTimeout(timer);
const report = { exitCode, ...printed, ...script.report(), sentToModel: requests.join('\n') };
process.stdout.write(JSON.stringify(report), () => process.exit(0));
