// The FIFO of letters whose lines are free, and the count of those that are not coming back.
import { readSync, writeSync } from 'node:fs';
import { attempt } from '../../base/errors.js';
import { LETTERS } from './protocol.js';

export class FreeLetters {
  /** Those that were out at the last count, and have not been used since. */
  private overdue = new Set<string>();
  private countsDue = 0;

  constructor(private readonly fd: number) {
    writeSync(fd, LETTERS);
  }

  noteUsed(letter: string): void {
    this.overdue.delete(letter);
    this.countsDue = 2;
  }

  /** A letter is lost if it is out at two counts and unused between them. An idle daemon counts nothing. */
  countLost(): number {
    if (this.countsDue === 0) return 0;
    this.countsDue--;
    const free = this.peek();
    const out = [...LETTERS].filter((letter) => !free.includes(letter));
    const lost = out.filter((letter) => this.overdue.has(letter));
    this.overdue = new Set(out);
    return lost.length;
  }

  private peek(): Buffer {
    const buffer = Buffer.alloc(LETTERS.length);
    const free = buffer.subarray(0, attempt(() => readSync(this.fd, buffer)) ?? 0);
    writeSync(this.fd, free);
    return free;
  }
}
