// Commands to a running daemon, from the command line or from another daemon that is starting.

import { spawnSync } from 'node:child_process';
import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import type { Environment } from '../../base/environment.js';
import { attempt, codeOf } from '../../base/errors.js';
import { whenReady, writeAll } from '../../guard/hook/stdio.js';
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

/** `hung`: it is alive and says nothing, or has no free slot. */
export type DaemonState = Status | 'absent' | 'hung';

/** `offer` carries variables for the sinks. */
export function ask(stateDir: string, command: 'status' | 'stop', offer: Environment = {}): DaemonState {
  const address = readAddress(stateDir);
  if (!address) return 'absent';
  const opened: number[] = [];
  const open = (name: Parameters<typeof fifoPath>[2], access: number): number => {
    const fd = openSync(fifoPath(stateDir, address, name), access | constants.O_NONBLOCK);
    opened.push(fd);
    return fd;
  };
  try {
    const slot = readUntil(open('free', constants.O_RDONLY), /./);
    const replies = open(`${slot}.replies`, constants.O_RDONLY);
    const number = readUntil(replies, /\d\n/).trim();
    const message = messageText({ number, event: command, payload: JSON.stringify(offer) });
    writeAll(open(`${slot}.calls`, constants.O_WRONLY), message, SILENCE_SECONDS);
    const [, stdout = ''] = readUntil(replies, /\0.*\0/s).split('\0');
    attempt(() => writeSync(open('free', constants.O_WRONLY), slot));
    return JSON.parse(stdout);
  } catch (error) {
    return codeOf(error) === 'EAGAIN' && isDaemon(address, stateDir) ? 'hung' : 'absent';
  } finally {
    for (const fd of opened) closeSync(fd);
  }
}

/** A byte at a time, because what follows is the next caller's. Throws if the daemon has gone. */
function readUntil(fd: number, end: RegExp): string {
  const byte = Buffer.alloc(1);
  const heard: number[] = [];
  while (!end.test(Buffer.from(heard).toString())) {
    if (whenReady(() => readSync(fd, byte), SILENCE_SECONDS) === 0) throw new Error('the daemon has gone');
    heard.push(...byte);
  }
  return Buffer.from(heard).toString();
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
export function askOrKill(stateDir: string, command: 'status' | 'stop'): DaemonState {
  const address = readAddress(stateDir);
  const state = ask(stateDir, command);
  if (state === 'hung' && address && isDaemon(address, stateDir)) signal(address.pid, 'SIGKILL');
  return state;
}
