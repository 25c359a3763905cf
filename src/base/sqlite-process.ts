// SQLite in a process of its own, for a thread that may be terminated: the binding aborts its whole process if that
// happens in the middle of a call.
import { BlockingProcess } from './blocking-process.js';

type Request = readonly [connection: number, method: string, ...values: unknown[]];

interface Answer {
  readonly value?: unknown;
  readonly error?: { readonly message: string; readonly code?: string };
  readonly isTransaction?: boolean;
}

/** Text, so that it survives whatever bundles the library. */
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

/** A class like the binding's own. `binding` is the file that the other process loads. */
export function inOwnProcess(binding: string) {
  const server = new BlockingProcess<Request, Answer>(['-e', SERVER, binding], {});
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
      const outcome = server.ask([this.id, method, ...values]);
      if (outcome.ended !== undefined) throw new Error(`SQLite's process has ended (${outcome.ended})`);
      const { value, error, isTransaction = false } = outcome.reply;
      this.isTransaction = isTransaction;
      if (error) throw Object.assign(new Error(error.message), { code: error.code });
      return value;
    }
  };
}
