import type { WriteStream } from 'node:tty';

const REDRAW_MS = 100;
const MAX_WIDTH = 30;

/** One line that is redrawn in a terminal, and absent anywhere else. */
export class ProgressBar {
  private drawnAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly stream: WriteStream) {}

  show(fraction: number, label: string): void {
    if (!this.stream.isTTY || performance.now() - this.drawnAt < REDRAW_MS) return;
    this.drawnAt = performance.now();
    const room = (this.stream.columns || 80) - 1;
    const text = ` ${Math.floor(fraction * 100)}%  ${label}`;
    const width = Math.max(0, Math.min(MAX_WIDTH, room - text.length));
    const bar = '█'.repeat(Math.round(fraction * width)).padEnd(width, '░');
    this.stream.write(`\r${(bar + text).slice(0, room)}\x1b[K`);
  }

  clear(): void {
    if (this.stream.isTTY) this.stream.write('\r\x1b[K');
  }
}
