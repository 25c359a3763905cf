// What /proc says about one process. A process can end at any moment, so every answer may be missing.
import { closeSync, openSync, readdirSync, readSync } from 'node:fs';

const TICKS_PER_SECOND = 100;
const buffer = Buffer.alloc(8192);

export interface ProcessSample {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  readonly name: string;
  /** `T` is stopped and `Z` has ended. */
  readonly state: string;
  readonly hasTerminal: boolean;
  /** The process group that has its terminal. */
  readonly foreground: number;
  /** Its own, and that of the children it has waited for. */
  readonly cpuSeconds: number;
  /** In ticks since boot. */
  readonly started: number;
}

function read(pid: number, file: string): string {
  let fd: number | undefined;
  try {
    fd = openSync(`/proc/${pid}/${file}`, 'r');
    return buffer.toString('utf8', 0, readSync(fd, buffer));
  } catch {
    return '';
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

export const pidsIn = (procfs: string): number[] => readdirSync(procfs).map(Number).filter(Number.isInteger);

export function sampleProcess(pid: number): ProcessSample | undefined {
  const stat = read(pid, 'stat');
  if (!stat) return undefined;
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ');
  return {
    pid,
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
    state: fields[0] ?? '',
    parent: Number(fields[1]),
    group: Number(fields[2]),
    hasTerminal: fields[4] !== '0',
    foreground: Number(fields[5]),
    cpuSeconds: fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND,
    started: Number(fields[19]),
  };
}

const sumOf = (text: string, fields: RegExp): number =>
  [...text.matchAll(fields)].reduce((sum, match) => sum + Number(match[1]), 0);

/** Memory that no file backs. Pages that several processes share count for each. */
export const memoryBytes = (pid: number): number =>
  1024 * sumOf(read(pid, 'status'), /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm);

/** The same with shared pages divided among their users, which takes the kernel far longer to tell. */
export const memoryShareBytes = (pid: number): number =>
  1024 * sumOf(read(pid, 'smaps_rollup'), /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm) || memoryBytes(pid);

export function processOfThread(thread: number): Pick<ProcessSample, 'pid' | 'parent'> {
  const status = read(thread, 'status');
  return { pid: sumOf(status, /^Tgid:\s+(\d+)/gm) || thread, parent: sumOf(status, /^PPid:\s+(\d+)/gm) };
}

export const argumentsOf = (pid: number): string[] => read(pid, 'cmdline').split('\0');

export const commandOf = (pid: number): string => read(pid, 'cmdline').replaceAll('\0', ' ').trim();

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended already.
  }
}
