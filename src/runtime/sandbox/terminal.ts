// Makes `curfew run` behave as the bare command would, towards signals and the shell's job control.
import { isatty } from 'node:tty';
import { codeOf } from '../../base/errors.js';
import { sampleProcess, signal } from '../limits/procfs.js';
import { Pause } from '../limits/throttle.js';
import type { LimitWatch } from '../limits/watch.js';
import { memory, struct, syscall } from './kernel/syscall.js';

/** The terminal sends these to its whole foreground group, the command included. */
const FROM_KEYS: readonly NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];
const PASSED_ON: readonly NodeJS.Signals[] = [...FROM_KEYS, 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'];
const STOP_POLL_MS = 100;
const TIOCSPGRP = 0x5410;
const SIG_BLOCK = 0;
const SIGTTOU = 22;

/** Bubblewrap would die of these, and take the sandbox with it. The launcher gives the command their defaults back. */
export const IGNORING_SIGNALS = ['/bin/sh', '-c', 'trap "" INT QUIT TERM HUP USR1 USR2; exec "$@"', 'sh'];

export const hasTerminal = (): boolean => sampleProcess(process.pid)?.hasTerminal ?? false;

function isInForeground(): boolean {
  const self = sampleProcess(process.pid);
  return self !== undefined && self.group === self.foreground;
}

export function passSignalsOn(deliver: (name: NodeJS.Signals) => void): void {
  for (const name of PASSED_ON) {
    process.on(name, () => {
      if (!(FROM_KEYS.includes(name) && isInForeground())) deliver(name);
    });
  }
}

/**
 * The shell waits for us, not for the command, so we stop when the command does: after Ctrl-Z, or when it suspends
 * itself. No limit is kept while we are stopped, so the rest of the tree stops too.
 */
export function followSuspension(command: number, watch: LimitWatch): void {
  process.on('SIGTSTP', () => {
    // Ending a pause for the CPU limit would discard the keypress.
    if (!watch.pause.has(command)) return;
    watch.pause.resume();
    signal(command, 'SIGTSTP');
  });
  setInterval(() => {
    if (sampleProcess(command)?.state !== 'T' || watch.pause.has(command)) return;
    const rest = new Pause();
    watch.check();
    rest.stop(watch.processes);
    suspendOwnGroup();
    rest.resume();
    signal(command, 'SIGCONT');
  }, STOP_POLL_MS).unref();
}

/** Returns once the shell lets the job go on. */
function suspendOwnGroup(): void {
  const listeners = process.listeners('SIGTSTP');
  process.removeAllListeners('SIGTSTP');
  process.kill(0, 'SIGTSTP');
  for (const listener of listeners) process.on('SIGTSTP', listener);
}

/** A shell inside takes the terminal, and cannot hand it back to a group that it cannot see. */
export function reclaimTerminal(): void {
  const self = sampleProcess(process.pid);
  const terminal = [0, 1, 2].find(isatty);
  if (!self?.hasTerminal || terminal === undefined || self.group === self.foreground || isAlive(self.foreground))
    return;
  const blocked = memory(8);
  blocked.writeUInt32LE(1 << (SIGTTOU - 1));
  syscall('rt_sigprocmask', SIG_BLOCK, blocked, 0, blocked.length);
  syscall('ioctl', terminal, TIOCSPGRP, struct(self.group));
}

function isAlive(group: number): boolean {
  try {
    return process.kill(-group, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}
