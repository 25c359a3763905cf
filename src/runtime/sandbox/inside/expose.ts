// Carries connections from the outer loopback to servers in a sandbox that has a network of its own.
import { type StdioOptions, spawnSync } from 'node:child_process';
import { openSync } from 'node:fs';
import { createServer } from 'node:net';
import { bundlePath } from '../../../base/bundles.js';
import { close } from '../kernel/descriptors.js';
import { mustCall } from '../kernel/syscall.js';
import { connectToAny, join, LOCALHOST } from '../network/streams.js';
import { FIRST_EXPOSED_FD } from './plan.js';

const PR_SET_DUMPABLE = 4;
const FIRST_RELAY_FD = 3;

/** Through a shell that exits, so that the command does not inherit a child that it never started. */
export function startRelay(ports: readonly number[]): void {
  const listeners = ports.map((_, index) => FIRST_EXPOSED_FD + index);
  const relay = [process.execPath, bundlePath('run-expose.cjs'), ...ports.map(String)];
  // Its own session keeps the terminal's signals from it, and its output ends once it is out of the command's reach.
  const options = { stdio: ['ignore', 'pipe', 'ignore', ...listeners] satisfies StdioOptions, detached: true };
  spawnSync('/bin/sh', ['-c', '"$@" &', 'sh', ...relay], options);
  listeners.forEach(close);
}

export function relay(ports: readonly number[]): void {
  // It holds sockets of the outer network, which the command must not be able to take from it.
  mustCall('prctl', PR_SET_DUMPABLE, 0);
  ports.forEach((port, index) => {
    createServer({ allowHalfOpen: true }, (visitor) => join(visitor, connectToAny(LOCALHOST, port))).listen({
      fd: FIRST_RELAY_FD + index,
    });
  });
  close(1);
  // Node aborts if a socket is given that number.
  openSync('/dev/null', 'w');
}
