// Keeps the lines and takes messages from them. It decides nothing, so that it is always free to show that it is alive.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { constants, mkdirSync, openSync, readSync, renameSync, rmSync, writeSync } from 'node:fs';
import { Socket, type SocketConstructorOpts, type TcpNetConnectOpts } from 'node:net';
import { dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { attempt, codeOf } from '../../base/errors.js';
import { daemonFile, SILENCE_SECONDS } from '../../state/installation/daemon-files.js';
import { FreeLetters } from './letters.js';
import { type Address, FIELD_COUNT, fifoPath, framed, LETTERS, type Message, parseMessage } from './protocol.js';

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

/** Resolves to whatever of the framed reply is still to be sent. Undefined declines the call. */
type Answer = (call: IncomingCall) => Promise<string | undefined>;

export interface Listener {
  readonly address: Address;
  /** Whether callers that were killed have taken too many lines with them. Ask every second or so. */
  isWornOut(): boolean;
  /** Resolves once the calls in progress are answered. */
  close(): Promise<void>;
}

/** Call it while holding the daemon's lock. `searchPath` is where to look for `mkfifo`. */
export function listen(stateDir: string, searchPath: readonly string[], answer: Answer): Listener {
  const run = randomUUID();
  const free = fifoPath(stateDir, { run }, 'free');
  const lines = [...LETTERS].map((letter) => ({
    letter,
    calls: fifoPath(stateDir, { run }, `${letter}.calls`),
    replies: fifoPath(stateDir, { run }, `${letter}.replies`),
  }));
  discard(daemonFile(stateDir, 'lines'));
  mkdirSync(dirname(free), { recursive: true, mode: 0o700 });
  makeFifos([free, ...lines.flatMap(({ calls, replies }) => [calls, replies])], searchPath);

  const inProgress = new Set<Promise<void>>();
  const letters = new FreeLetters(hold(free));
  let capacity = buffer.length;
  for (const line of lines) {
    const [calls, replies] = [hold(line.calls), hold(line.replies)];
    capacity = Math.min(capacity, capacityOf(calls));
    const caller = new Socket({ fd: replies, readable: false }).on('error', () => {});
    caller.write('1\n');
    onMessages(calls, (message) => {
      letters.noteUsed(line.letter);
      const id = `${run}-${line.letter}${message.number}`;
      const reply = respond(caller, message, answer({ id, message, replies }));
      inProgress.add(reply);
      reply.finally(() => inProgress.delete(reply));
    });
  }

  return {
    // The rest is for the other fields, and for writes that leave pages part full.
    address: { pid: process.pid, run, room: capacity / 2 },
    isWornOut: () => letters.countLost() >= LETTERS.length / 2,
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
const hold = (fifo: string): number => openSync(fifo, constants.O_RDWR | constants.O_NONBLOCK);

/** Moved first: a shim that met only some of a line would make a plain file in place of the rest. */
function discard(folder: string): void {
  attempt(() => renameSync(folder, `${folder}.old`));
  attempt(() => rmSync(`${folder}.old`, { recursive: true, force: true }));
}

const buffer = Buffer.allocUnsafeSlow(2 ** 16);

/** Usually 64 KB on Linux, but as little as 4 KB for a user who has many pipes open. */
function capacityOf(fd: number): number {
  writeSync(fd, buffer);
  return readSync(fd, buffer);
}

function onMessages(fd: number, take: (message: Message) => void): void {
  let [chunks, bytes, fields]: [Buffer[], number, number] = [[], 0, 0];
  let abandoned: NodeJS.Timeout | undefined;
  const callback = (size: number): boolean => {
    const chunk = buffer.subarray(0, size);
    for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0, end + 1)) fields++;
    bytes += size;
    clearTimeout(abandoned);
    if (fields >= FIELD_COUNT) {
      const whole = chunks.length === 0 ? chunk : Buffer.concat([...chunks, chunk]);
      [chunks, bytes, fields] = [[], 0, 0];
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
  const rest = (await answer.catch(() => undefined)) ?? framed(number);
  clearInterval(heartbeat);
  if (!rest) return;
  // A caller that has gone reads no more.
  await new Promise((resolve) => {
    const timer = setTimeout(resolve, MAX_SILENT_CALLER_MS);
    caller.write(rest, () => resolve(clearTimeout(timer)));
  });
}
