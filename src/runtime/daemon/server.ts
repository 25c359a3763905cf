// Keeps the slots and takes messages from them. It decides nothing, so that it is always free to show that it is alive.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { constants, mkdirSync, openSync, readSync, renameSync, rmSync, writeSync } from 'node:fs';
import { Socket, type SocketConstructorOpts, type TcpNetConnectOpts } from 'node:net';
import { dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { attempt, codeOf } from '../../base/errors.js';
import { daemonFile, SILENCE_SECONDS } from '../../state/installation/daemon-files.js';
import { type Address, FIELD_COUNT, fifoPath, type Message, parseMessage, replyText, SLOTS } from './protocol.js';

const HEARTBEAT_MS = (SILENCE_SECONDS * 1000) / 5;
const MAX_SILENT_CALLER_MS = 10_000;
/** More than the shim ever sends. */
const MAX_MESSAGE_BYTES = 8 * 2 ** 20;

export interface IncomingCall {
  readonly id: string;
  readonly message: Message;
  /** The descriptor that its reply goes to. */
  readonly replies: number;
}

/** Resolves to whatever of the reply is still to be sent. Undefined declines the call. */
type Answer = (call: IncomingCall) => Promise<string | undefined>;

export interface Listener {
  readonly address: Address;
  /** Whether callers that were killed have leaked too many slots. Ask every second or so. */
  hasLeakedSlots(): boolean;
  /** Resolves once the calls in progress are answered. */
  close(): Promise<void>;
}

/** Call it while holding the daemon's lock. `searchPath` is where to look for `mkfifo`. */
export function listen(stateDir: string, searchPath: readonly string[], answer: Answer): Listener {
  const run = randomUUID();
  const free = fifoPath(stateDir, { run }, 'free');
  const slots = SLOTS.map((name) => ({
    name,
    calls: fifoPath(stateDir, { run }, `${name}.calls`),
    replies: fifoPath(stateDir, { run }, `${name}.replies`),
  }));
  discard(daemonFile(stateDir, 'lines'));
  mkdirSync(dirname(free), { recursive: true, mode: 0o700 });
  makeFifos([free, ...slots.flatMap(({ calls, replies }) => [calls, replies])], searchPath);

  const inProgress = new Set<Promise<void>>();
  const freeSlots = new FreeSlots(openBothEnds(free));
  let bufferSize = buffer.length;
  for (const slot of slots) {
    const calls = openBothEnds(slot.calls);
    const replies = openBothEnds(slot.replies);
    bufferSize = Math.min(bufferSize, bufferSizeOf(calls));
    const caller = new Socket({ fd: replies, readable: false }).on('error', () => {});
    caller.write('1\n');
    onMessages(calls, (message) => {
      freeSlots.noteUsed(slot.name);
      const id = `${run}-${slot.name}${message.number}`;
      const reply = respond(caller, message, answer({ id, message, replies }));
      inProgress.add(reply);
      reply.finally(() => inProgress.delete(reply));
    });
  }

  return {
    // The rest is for the other fields, and for writes that leave pages part full.
    address: { pid: process.pid, run, capacity: bufferSize / 2 },
    hasLeakedSlots: () => freeSlots.countLeaked() >= SLOTS.length / 2,
    async close() {
      discard(dirname(free));
      // The call that asked for this is not yet among them.
      await nextTurn();
      await Promise.all(inProgress);
    },
  };
}

/** `doctor` shows the first line of what this throws. */
function makeFifos(paths: readonly string[], searchPath: readonly string[]): void {
  const env = { PATH: ['/usr/bin', '/bin', ...searchPath].join(':') };
  const { status, error, stderr } = spawnSync('mkfifo', ['-m', '600', ...paths], { env, encoding: 'utf8' });
  if (status !== 0) throw new Error(error ? `mkfifo could not be run: ${codeOf(error)}` : stderr);
}

/** With both ends open, no caller waits to open a FIFO, and each hears at once when the daemon has gone. */
const openBothEnds = (fifo: string): number => openSync(fifo, constants.O_RDWR | constants.O_NONBLOCK);

/** Moved first: a shim that met only one FIFO of a slot would make a plain file in place of the other. */
function discard(folder: string): void {
  attempt(() => renameSync(folder, `${folder}.old`));
  attempt(() => rmSync(`${folder}.old`, { recursive: true, force: true }));
}

const buffer = Buffer.allocUnsafeSlow(2 ** 16);

/** Usually 64 KB on Linux, but as little as 4 KB for a user who has many pipes open. */
function bufferSizeOf(fd: number): number {
  writeSync(fd, buffer);
  return readSync(fd, buffer);
}

function onMessages(fd: number, take: (message: Message) => void): void {
  let chunks: Buffer[] = [];
  let bytes = 0;
  let fields = 0;
  let abandoned: NodeJS.Timeout | undefined;
  const callback = (size: number): boolean => {
    const chunk = buffer.subarray(0, size);
    for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0, end + 1)) fields++;
    bytes += size;
    clearTimeout(abandoned);
    if (fields >= FIELD_COUNT) {
      const whole = chunks.length === 0 ? chunk : Buffer.concat([...chunks, chunk]);
      chunks = [];
      bytes = 0;
      fields = 0;
      take(parseMessage(whole.toString()));
    } else if (bytes > MAX_MESSAGE_BYTES) hangUp();
    else {
      chunks.push(Buffer.from(chunk));
      abandoned = setTimeout(hangUp, MAX_SILENT_CALLER_MS);
    }
    return true;
  };
  // `onread` skips the stream machinery, which is slow when calls come seldom.
  const options: SocketConstructorOpts & Pick<TcpNetConnectOpts, 'onread'> = {
    fd,
    writable: false,
    onread: { buffer, callback },
  };
  const calls = new Socket(options).on('error', () => {});
  function hangUp(): void {
    chunks = [];
    calls.destroy();
  }
}

async function respond(caller: Socket, { number }: Message, answer: ReturnType<Answer>): Promise<void> {
  const heartbeat = setInterval(() => caller.write('\n'), HEARTBEAT_MS);
  const rest = (await answer.catch(() => undefined)) ?? replyText(number);
  clearInterval(heartbeat);
  if (!rest) return;
  // A caller that has gone reads no more.
  await new Promise((resolve) => {
    const timer = setTimeout(resolve, MAX_SILENT_CALLER_MS);
    caller.write(rest, () => resolve(clearTimeout(timer)));
  });
}

/** The FIFO that names the free slots. A caller that is killed never puts its slot back. */
class FreeSlots {
  /** Those that were out at the last count, and have not been used since. */
  private overdue = new Set<string>();
  private countsDue = 0;

  constructor(private readonly fd: number) {
    writeSync(fd, SLOTS.join(''));
  }

  noteUsed(slot: string): void {
    this.overdue.delete(slot);
    this.countsDue = 2;
  }

  /** A slot has leaked if it is out at two counts and unused between them. An idle daemon counts nothing. */
  countLeaked(): number {
    if (this.countsDue === 0) return 0;
    this.countsDue--;
    const free = this.peek();
    const out = SLOTS.filter((slot) => !free.includes(slot));
    const leaked = out.filter((slot) => this.overdue.has(slot));
    this.overdue = new Set(out);
    return leaked.length;
  }

  private peek(): Buffer {
    const names = Buffer.alloc(SLOTS.length);
    const free = names.subarray(0, attempt(() => readSync(this.fd, names)) ?? 0);
    writeSync(this.fd, free);
    return free;
  }
}
