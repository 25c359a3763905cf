// A Node process whose answers synchronous code can wait for. A relay thread does the talking, and wakes the caller.
import type { MessagePort } from 'node:worker_threads';
import type { Environment } from './environment.js';

/** Text, so that it survives whatever bundles the library. */
const RELAY = `
const { port, answered, args, env } = process.getBuiltinModule('node:worker_threads').workerData;
const child = process.getBuiltinModule('node:child_process').spawn(process.execPath, args, {
  stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  serialization: 'advanced',
  cwd: '/',
  env,
  // Ctrl-C is for whoever is asking.
  detached: true,
});
let ended;
function answer(outcome) {
  port.postMessage(outcome);
  Atomics.add(answered, 0, 1);
  Atomics.notify(answered, 0);
}
function end(cause) {
  if (ended === undefined) answer({ ended: (ended = String(cause)) });
  port.close();
}
child.on('message', (reply) => answer({ reply }));
child.on('error', ({ code }) => end(code)).on('close', (status, signal) => end(signal ?? status));
port.on('message', (request) => (request === null ? child.kill('SIGKILL') : child.send(request, () => {})));`;

/** `ended` is the signal or exit status, or `timeout`. */
export type Outcome<Reply> = { readonly reply: Reply; readonly ended?: undefined } | { readonly ended: string };

/** The program answers each `message` event with one `process.send`. It does not keep this process alive. */
export class BlockingProcess<Request extends object, Reply> {
  private readonly port: MessagePort;
  private readonly answered = new Int32Array(new SharedArrayBuffer(4));
  private taken = 0;
  private ended: string | undefined;

  constructor(args: readonly string[], env: Environment) {
    const { MessageChannel, Worker } = process.getBuiltinModule('node:worker_threads');
    const { port1, port2 } = new MessageChannel();
    const workerData = { port: port2, answered: this.answered, args, env };
    new Worker(RELAY, { eval: true, workerData, transferList: [port2], execArgv: [], env: {} }).unref();
    this.port = port1;
  }

  /** A process that does not answer in time is ended. */
  ask(request: Request, timeoutMs = Number.POSITIVE_INFINITY): Outcome<Reply> {
    if (this.ended !== undefined) return { ended: this.ended };
    this.port.postMessage(request);
    const outcome = this.next(timeoutMs);
    if (!outcome) this.stop();
    this.ended = outcome ? outcome.ended : 'timeout';
    return outcome ?? { ended: 'timeout' };
  }

  /** Waits for the end, since the relay would not outlive this process to see to it. */
  stop(): void {
    this.port.postMessage(null);
    while (this.ended === undefined) this.ended = (this.next(1000) ?? { ended: 'timeout' }).ended;
  }

  private next(timeoutMs: number): Outcome<Reply> | undefined {
    if (Atomics.wait(this.answered, 0, this.taken, timeoutMs) === 'timed-out') return undefined;
    this.taken++;
    return process.getBuiltinModule('node:worker_threads').receiveMessageOnPort(this.port)?.message;
  }
}
