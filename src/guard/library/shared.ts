// What all the guards of a thread share, so that making many and closing none uses nothing up.
import { isMainThread } from 'node:worker_threads';
import { useBinding } from '../../base/sqlite.js';
import { inOwnProcess } from '../../base/sqlite-process.js';
import { Watcher } from '../../state/checkpoints/watcher.js';
import { LogWriter } from '../../state/log/write/writer.js';

const MAX_OPEN_LOGS = 8;

// The program may terminate its worker at any moment.
if (!isMainThread) useBinding(inOwnProcess);

/** Least lately used first. */
const writers = new Map<string, LogWriter>();
const watchers = new Map<string, Watcher>();

export function writerFor(path: string): LogWriter {
  const writer = writers.get(path) ?? new LogWriter(path, { resident: true });
  writers.delete(path);
  writers.set(path, writer);
  for (const [oldest, unused] of [...writers].slice(0, -MAX_OPEN_LOGS)) {
    unused.close();
    writers.delete(oldest);
  }
  return writer;
}

export function watcherFor(stateDir: string): Watcher {
  const watcher = watchers.get(stateDir) ?? new Watcher(stateDir);
  watchers.set(stateDir, watcher);
  return watcher;
}
