// Commands to a running daemon, from the command line or from another daemon that is starting.
import { spawnSync } from 'node:child_process';
import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { Environment } from '../../base/environment.js';
import { attempt, codeOf } from '../../base/errors.js';
import { SILENCE_SECONDS } from '../../state/installation/daemon-files.js';
import { commandOf, signal } from '../limits/procfs.js';
import { type Address, fifoPath, messageText, readAddress } from './protocol.js';

export interface Status {
  readonly pid: number;
  readonly version: string;
  readonly startedAt: string;
  readonly answered: number;
  /** Calls that it left to the hook's own process. */
  readonly declined: number;
  readonly memoryMb: number;
  /** The agents that it holds to the policy's `resources`. */
  readonly watching: readonly number[];
  /** Sinks that wait for the user, each as a sentence. */
  readonly notes: readonly string[];
}

/** `hung`: it holds its lines and says nothing, or has none left. */
export type Standing = Status | 'absent' | 'hung';

const POLL_MS = 2;

class Silence extends Error {}

/** `offer` carries variables for the sinks. */
export async function ask(stateDir: string, command: 'status' | 'stop', offer: Environment = {}): Promise<Standing> {
  const address = readAddress(stateDir);
  if (!address) return 'absent';
  const opened: number[] = [];
  const open = (name: Parameters<typeof fifoPath>[2], access: number): number => {
    const fd = openSync(fifoPath(stateDir, address, name), access | constants.O_NONBLOCK);
    opened.push(fd);
    return fd;
  };
  try {
    const letter = await readUntil(open('free', constants.O_RDONLY), /./);
    const replies = open(`${letter}.replies`, constants.O_RDONLY);
    const number = (await readUntil(replies, /\d\n/)).trim();
    const message = messageText({ number, event: command, payload: JSON.stringify(offer) });
    await writeAll(open(`${letter}.calls`, constants.O_WRONLY), Buffer.from(message));
    const [, stdout = ''] = (await readUntil(replies, /\0.*\0/s)).split('\0');
    attempt(() => writeSync(open('free', constants.O_WRONLY), letter));
    return JSON.parse(stdout);
  } catch (error) {
    return error instanceof Silence && isDaemon(address, stateDir) ? 'hung' : 'absent';
  } finally {
    for (const fd of opened) closeSync(fd);
  }
}

/** A byte at a time, because what follows is the next caller's. Throws if the daemon has gone. */
async function readUntil(fd: number, end: RegExp): Promise<string> {
  const [byte, heard] = [Buffer.alloc(1), [] as number[]];
  while (!end.test(Buffer.from(heard).toString())) {
    if ((await whenReady(() => readSync(fd, byte))) === 0) throw new Error('the daemon has gone');
    heard.push(...byte);
  }
  return Buffer.from(heard).toString();
}

async function writeAll(fd: number, bytes: Buffer): Promise<void> {
  for (let sent = 0; sent < bytes.length; ) sent += await whenReady(() => writeSync(fd, bytes, sent));
}

async function whenReady(transfer: () => number): Promise<number> {
  for (const deadline = performance.now() + SILENCE_SECONDS * 1000; ; await pause(POLL_MS)) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
      if (performance.now() > deadline) throw new Silence();
    }
  }
}

/** The number in an old address may by now be another program's. */
function isDaemon({ pid }: Address, stateDir: string): boolean {
  const command =
    process.platform === 'linux'
      ? commandOf(pid)
      : spawnSync('/bin/ps', ['-ww', '-o', 'command=', '-p', `${pid}`], { encoding: 'utf8' }).stdout;
  return `${command.trim()} `.includes(`/daemon.cjs ${stateDir} `);
}

/** Like `ask`, but a daemon that hangs is killed. */
export async function askOrKill(stateDir: string, command: 'status' | 'stop'): Promise<Standing> {
  const address = readAddress(stateDir);
  const standing = await ask(stateDir, command);
  if (standing === 'hung' && address && isDaemon(address, stateDir)) signal(address.pid, 'SIGKILL');
  return standing;
}
