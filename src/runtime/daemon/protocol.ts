// What the shim and the daemon say to each other. The shim's half is in src/runtime/install/relay.sh.
//
// Bash can open a FIFO but cannot make one, so the daemon makes a fixed number of slots. A slot is a pair of FIFOs,
// one for calls and one for replies. A caller reads a slot's name from the FIFO `free`, and then has it to itself:
//
//   daemon  NUMBER \n, which was left there for the next caller
//   shim    the FIELDS, each ending with a NUL
//   daemon  \n any number of times, to show that it is alive
//   daemon  NUMBER CODE SIZE \n STDERR \0 STDOUT \0, where SIZE counts the bytes of STDOUT
//           or NUMBER CODE \n if both are empty, or NUMBER \n to decline the call
//
// Only a caller that has heard all of that puts the slot back, so nobody meets what another has left unread.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../base/atomic-write.js';
import { attempt } from '../../base/errors.js';
import type { HookOutput } from '../../guard/agents/adapter.js';
import { daemonFile, PROTOCOL } from '../../state/installation/daemon-files.js';

/** A slot's name is one byte, so that callers who read `free` at the same time each get a whole one. */
export const SLOTS = [...'abcdefghijklmnopqrstuvwxyz'];

const FIELDS = ['number', 'agent', 'event', 'dist', 'policyFile', 'pid', 'parent', 'exports', 'payload'] as const;
export const FIELD_COUNT = FIELDS.length;

/** With no `dist`, the `event` is a command for the daemon itself. */
export type Message = Readonly<Record<(typeof FIELDS)[number], string>>;

export const messageText = (message: Partial<Message>): string =>
  FIELDS.map((field) => `${message[field] ?? ''}\0`).join('');

export function parseMessage(text: string): Message {
  const values = text.split('\0');
  return Object.fromEntries(FIELDS.map((field, index) => [field, values[index] ?? ''])) as Message;
}

/** The reply to a call, and the number of the next one. No `output` declines the call. */
export function replyText(number: string, output?: HookOutput): string {
  const next = `${Number(number) + 1}\n`;
  if (!output) return `${number}\n${next}`;
  const { exitCode, stdout, stderr } = output;
  return stdout || stderr
    ? `${number} ${exitCode} ${Buffer.byteLength(stdout)}\n${stderr}\0${stdout}\0${next}`
    : `${number} ${exitCode}\n${next}`;
}

export interface Address {
  readonly pid: number;
  /** New at each start. It names the folder of FIFOs, and begins the id of each call. */
  readonly run: string;
  /** A payload of fewer bytes fits in a FIFO's buffer, so sending it cannot block, even if nobody is reading. */
  readonly capacity: number;
}

export const fifoPath = (
  stateDir: string,
  { run }: Pick<Address, 'run'>,
  name: 'free' | `${string}.${'calls' | 'replies'}`,
): string => join(daemonFile(stateDir, 'lines'), run, name);

export function writeAddress(stateDir: string, { pid, run, capacity }: Address): void {
  writeAtomically(daemonFile(stateDir, 'address'), `${PROTOCOL} ${pid} ${run} ${capacity}\n`);
}

/** A daemon that was killed leaves its address behind. */
export function readAddress(stateDir: string): Address | undefined {
  const text = attempt(() => readFileSync(daemonFile(stateDir, 'address'), 'utf8')) ?? '';
  const [version, pid, run, capacity] = text.trim().split(' ');
  return Number(version) === PROTOCOL && run ? { pid: Number(pid), run, capacity: Number(capacity) } : undefined;
}
