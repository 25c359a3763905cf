import type { NewEvent } from '../../../core/model/event.js';
import { LogWriter } from './writer.js';

/** For a process that writes once. Never throws; returns what to tell the user if the log could not be written. */
export function record(path: string, events: readonly NewEvent[]): string | undefined {
  const writer = new LogWriter(path);
  try {
    return writer.record(events);
  } finally {
    writer.close();
  }
}
