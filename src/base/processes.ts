import { readFileSync } from 'node:fs';
import { attempt, codeOf } from './errors.js';

export function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Undefined if it has gone. Without /proc, an argument that holds a space comes apart. */
export function commandLineOf(pid: number | undefined): { argv: string[]; parent: number } | undefined {
  if (!pid) return undefined;
  return attempt(() => {
    if (process.platform === 'linux') {
      const parent = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
      return { argv: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0'), parent: Number(parent) };
    }
    const { execFileSync } = process.getBuiltinModule('node:child_process');
    const line = execFileSync('/bin/ps', ['-ww', '-o', 'ppid=', '-o', 'args=', '-p', String(pid)], {
      encoding: 'utf8',
    });
    const [parent, ...argv] = line.trim().split(/\s+/);
    return { argv, parent: Number(parent) };
  });
}
