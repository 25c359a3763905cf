// Runs inside the private network: serves the scripted model, types into the client, and prints the screens as JSON.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { CLI } from '../../support/world.js';
import { CLIENTS } from './clients.js';
import { Script } from './script.js';

const PATIENCE_MS = 40_000;

const server = createServer().listen(0, '127.0.0.1');
await once(server, 'listening');
const job = { ...JSON.parse(await text(process.stdin)), url: `http://127.0.0.1:${server.address().port}` };
const client = CLIENTS[job.client];
const script = new Script(job.steps.find(({ say }) => say).say, job.turns, client.idPrefix);

server.on('request', async (request, response) => {
  const path = request.url.split('?')[0];
  const raw = await text(request);
  if (!client.wire.serves(path)) return response.writeHead(404).end();
  const body = JSON.parse(raw);
  // Codex asks for the session's title with all of its tools, but in a fixed format.
  const turn = body.text?.format ? [{ text: '{"title":"Test"}' }] : await script.next(client.wire.read(body));
  const reply = client.wire.write(turn, body, path);
  if (!Array.isArray(reply))
    return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  const events = reply.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
});

const env = { SHELL: '/bin/bash', NO_COLOR: '1', ...client.env(job), ...job.env };
const socket = join(job.env.TMPDIR, 'tmux');
const tmux = async (...args) =>
  (await promisify(execFile)('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], { env })).stdout;
const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-');

async function waitFor(isThere, look = screen) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(400)) if (isThere(await look())) return true;
  return false;
}

const log = async () => (await promisify(execFile)(process.execPath, [CLI, 'export'], { env })).stdout;

async function play({ afterLogged, say, press, until }) {
  if (afterLogged && !(await waitFor((now) => now.includes(afterLogged), log))) return false;
  if (press) await tmux('send-keys', press);
  if (say) {
    const before = await screen();
    const message = say.replace('{{ID}}', [...before.matchAll(/approve\s+([\da-f]{8})/g)].at(-1)?.[1]);
    await tmux('send-keys', '-l', message);
    await waitFor((now) => now.split(message).length > before.split(message).length);
    // An Enter that comes with the text is taken for part of a paste.
    await sleep(600);
    await tmux('send-keys', 'Enter');
  }
  return waitFor((now) => new RegExp(until ?? '').test(now));
}

// The headless arguments, less the subcommand and the prompt, name the model for Codex.
const settings = job.client === 'codex' ? client.args({ ...job, args: [] }).slice(2, -1) : [];
const command = [...job.wrap, job.executable, ...settings, ...job.args];
await tmux(
  'new-session',
  '-d',
  '-x',
  '200',
  '-y',
  '100',
  '-c',
  job.cwd,
  'env',
  ...command,
  ';',
  'set',
  'remain-on-exit',
);
const screens = [];
try {
  for (const step of job.steps) {
    const isDone = await play(step);
    screens.push((await screen()).replace(/\n{3,}/g, '\n\n'));
    if (!isDone) break;
  }
} finally {
  await tmux('kill-server');
}
process.stdout.write(JSON.stringify({ screens, ...script.report() }), () => process.exit(0));
