// A machine with a log to push, and a loopback server to push it to.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pushPending } from '../../src/reports/sinks/push.ts';
import { LogReader } from '../../src/state/log/read/reader.ts';
import { LogWriter } from '../../src/state/log/write/writer.ts';
import { CLI, makeWorld } from './world.js';

/** The command is only ever recorded as text. */
export const callEvent = (command, fields) => ({
  kind: 'call',
  session: 'one',
  client: 'claude',
  project: '/work/shop',
  tool: 'Bash',
  input: { command },
  fingerprint: command,
  cwd: '/work/shop',
  verdict: 'pass',
  outcome: 'passed',
  findings: [],
  effects: [],
  ...fields,
});

export const denialEvent = (evidence, { rule = 'wipe-home', severity = 'critical', ...fields } = {}) =>
  callEvent('made-up command', {
    verdict: 'deny',
    outcome: 'refused',
    findings: [{ rule, detector: 'permission_bypass', severity, verdict: 'deny', evidence, instead: 'Do not.' }],
    ...fields,
  });

export const callEvents = (count, fields) => Array.from({ length: count }, (_, n) => callEvent(`echo ${n}`, fields));

/** Call `remove` when done. */
export function makeMachine() {
  const world = makeWorld();
  const stateDir = join(world.home, '.curfew');
  const logPath = join(stateDir, 'audit.db');
  const logFiles = ['audit.db', 'audit.db-wal', 'audit.db-shm', 'audit.chain.head'];
  return {
    ...world,
    stateDir,
    logPath,
    record(events) {
      const writer = new LogWriter(logPath);
      writer.append(events);
      writer.close();
    },
    lines() {
      const reader = LogReader.open(logPath);
      const lines = reader.linesAfter(0, -1).map(({ line }) => line);
      reader.close();
      return lines;
    },
    /** Returns a function that puts the log and its head back as they are now, which `verify` alone cannot notice. */
    backUp() {
      const copy = join(world.root, 'backup');
      cpSync(stateDir, copy, { recursive: true });
      return () => {
        for (const file of logFiles) rmSync(join(stateDir, file), { force: true });
        const filter = (path) => path === copy || logFiles.some((file) => path === join(copy, file));
        cpSync(copy, stateDir, { recursive: true, filter });
      };
    },
    push: async (sink, options) =>
      (await pushPending({ stateDir, sinks: [sink], env: {}, manual: true, ...options }))[0],
    configure: (...sinks) => world.put({ '.curfew/policy.yaml': JSON.stringify({ sinks }) }),
    /** Runs the built command without blocking this process, whose servers must go on answering. */
    run: (args, env) =>
      new Promise((resolve) => {
        const options = { cwd: world.project, env: { ...world.env, ...env } };
        execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
          resolve({ status: error?.code ?? 0, stdout, stderr }),
        );
      }),
  };
}

/** `answer(request)` returns `{ status, headers, body }`, nothing for 200, or `'hang up'`. It may be replaced. */
export async function startServer(answer = () => undefined) {
  const server = createServer(async (incoming, response) => {
    const request = {
      path: incoming.url,
      headers: incoming.headers,
      body: Buffer.concat(await incoming.toArray()).toString(),
    };
    handle.requests.push(request);
    const reply = await handle.answer(request);
    if (reply === 'hang up') return response.destroy();
    const { status = 200, headers, body } = reply ?? {};
    if (status < 300) handle.accepted.push(request);
    response.writeHead(status, headers).end(typeof body === 'object' ? JSON.stringify(body) : body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const handle = { url, answer, requests: [], accepted: [], close: () => server.close().closeAllConnections() };
  return handle;
}
