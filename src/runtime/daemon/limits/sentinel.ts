// A shell that waits beside the daemon while it watches limits. A runaway blocks its agent, so no hook would come to
// replace a daemon that was killed, and whatever that daemon had paused would stay paused.
import { spawn } from 'node:child_process';

const SCRIPT = `
while read -r line; do paused=$line; done
[ "$paused" = dismissed ] && exit
kill -CONT $paused 2>/dev/null
sleep 0.2
exec "$0" "$@"`;

export class Sentinel {
  private readonly shell = spawn(
    '/bin/sh',
    ['-c', SCRIPT, process.execPath, ...process.execArgv, ...process.argv.slice(1)],
    {
      detached: true,
      stdio: ['pipe', 'ignore', 'inherit'],
    },
  ).on('error', console.error);
  private latest = '';

  constructor() {
    this.shell.stdin.on('error', () => {});
  }

  notePaused(pids: readonly number[]): void {
    const line = pids.join(' ');
    if (line !== this.latest) this.shell.stdin.write(`${line}\n`);
    this.latest = line;
  }

  /** With `handOver`, it starts the next daemon. */
  close({ handOver }: { readonly handOver: boolean }): void {
    this.shell.stdin.end(handOver ? '\n' : 'dismissed\n');
  }
}
