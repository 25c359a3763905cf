// SQLite in a process of its own, for a thread that may be terminated: the binding aborts its whole process if that
// happens in the middle of a call. A relay thread, which runs only JavaScript, lets the caller wait for each answer.
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';

type Request = readonly [connection: number, method: string, ...values: unknown[]];

interface Answer {
  readonly value?: unknown;
  readonly error?: { readonly message: string; readonly code?: string };
  readonly isTransaction?: boolean;
}

// Both programs are text, so that they survive whatever bundles the library.
const SERVER = `
const { DatabaseSync } = require(process.argv[1]);
const connections = new Map();
function act(id, method, ...values) {
  if (method === 'open') return void connections.set(id, { db: new DatabaseSync(...values), statements: new Map() });
  const { db, statements } = connections.get(id);
  if (method === 'close') connections.delete(id);
  if (method !== 'run' && method !== 'all') return db[method](...values);
  const [sql, ...parameters] = values;
  if (!statements.has(sql)) statements.set(sql, db.prepare(sql));
  return statements.get(sql)[method](...parameters);
}
process.on('message', (request) => {
  const answer = {};
  try {
    answer.value = act(...request);
  } catch ({ message, code }) {
    answer.error = { message, code };
  }
  process.send({ ...answer, isTransaction: connections.get(request[0])?.db.isTransaction }, () => {});
});`;

const RELAY = `
const { port, answered, args } = process.getBuiltinModule('node:worker_threads').workerData;
const server = process.getBuiltinModule('node:child_process').spawn(process.execPath, args, {
  stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  serialization: 'advanced',
  env: {},
  detached: true,
});
let isAwaited = false;
function answer(message) {
  if (!isAwaited) return;
  isAwaited = false;
  port.postMessage(message);
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}
const fail = () => answer({ error: { message: "SQLite's process has ended" } });
server.on('message', answer).on('error', fail).on('exit', fail);
port.on('message', (request) => {
  isAwaited = true;
  if (server.connected) server.send(request);
  else fail();
});`;

/** A class like the binding's own. `binding` is the file that the other process loads. */
export function inOwnProcess(binding: string) {
  const { port1: port, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { port: port2 satisfies MessagePort, answered, args: ['-e', SERVER, binding] };
  new Worker(RELAY, { eval: true, workerData, transferList: [port2], execArgv: [] }).unref();
  let connections = 0;

  return class Connection {
    isOpen = true;
    isTransaction = false;
    private readonly id = connections++;

    constructor(path: string, options: object) {
      this.ask('open', path, options);
    }

    exec(sql: string): void {
      this.ask('exec', sql);
    }

    prepare(sql: string) {
      return {
        run: (...values: unknown[]) => this.ask('run', sql, ...values) as { changes: number },
        all: (...values: unknown[]) => this.ask('all', sql, ...values) as unknown[],
      };
    }

    location(): string | null {
      return this.ask('location') as string | null;
    }

    close(): void {
      this.isOpen = false;
      this.ask('close');
    }

    private ask(method: string, ...values: unknown[]): unknown {
      Atomics.store(answered, 0, 0);
      port.postMessage([this.id, method, ...values] satisfies Request);
      Atomics.wait(answered, 0, 0);
      const { value, error, isTransaction = false }: Answer = receiveMessageOnPort(port)?.message ?? {};
      this.isTransaction = isTransaction;
      if (error) throw Object.assign(new Error(error.message), { code: error.code });
      return value;
    }
  };
}
