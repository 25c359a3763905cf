// The resident process, from taking the lock to retiring. Nothing depends on it: a hook that it fails decides alone.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { version } from '../../../package.json';
import type { Environment } from '../../base/environment.js';
import { attempt } from '../../base/errors.js';
import { stampOf } from '../../base/file-identity.js';
import { type Lock, tryLockFile } from '../../base/lock.js';
import type { HookOutput } from '../../guard/agents/adapter.js';
import { Forwarder } from '../../reports/sinks/background/forwarder.js';
import { daemonFile } from '../../state/installation/daemon-files.js';
import { installationPathIn, readInstallation } from '../../state/installation/record.js';
import { headPathOf, logPathIn } from '../../state/log/files.js';
import { renewScripts } from '../install/scripts.js';
import { askOrKill, type Status } from './client.js';
import { environmentIn, environmentTextOf } from './environment.js';
import { LimitWatcher } from './limits/watcher.js';
import { Pool } from './pool.js';
import { type Message, replyText, writeAddress } from './protocol.js';
import { type IncomingCall, type Listener, listen } from './server.js';

const TICK_MS = 1000;
const LOCK_TRIES = 10;
/** Longer than any call may take. */
const RETIRING_MS = 30_000;

export interface DaemonOptions {
  readonly stateDir: string;
  /** The folder of bundles that it runs from. */
  readonly dist: string;
  readonly idleSeconds: number;
  /** Of whatever started it, for the sinks' secrets alone. */
  readonly offered: Environment;
}

export async function runDaemon(options: DaemonOptions): Promise<void> {
  const lock = await takeLock(options.stateDir);
  if (lock) await new Daemon(options, lock).start();
}

/** Undefined if another daemon has it and answers. One that is starting or retiring gets a moment. */
async function takeLock(stateDir: string): Promise<Lock | undefined> {
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    const lock = tryLockFile(daemonFile(stateDir, 'daemon.lock'));
    if (lock) return lock;
    if (typeof askOrKill(stateDir, 'status') === 'object') break;
    await pause(100);
  }
  return undefined;
}

class Daemon {
  private readonly startedAt = new Date().toISOString();
  private readonly workerBundle: string;
  /** The files whose change makes this daemon out of date, as they were at its start. */
  private readonly stamps = new Map<string, string>();
  private readonly pool: Pool;
  private readonly watcher: LimitWatcher;
  private readonly forwarder: Forwarder;
  private readonly counts = { answered: 0, declined: 0 };
  private listener: Listener | undefined;
  private logStamp = '';
  private lastBusy = performance.now();
  private retiring = false;

  constructor(
    private readonly options: DaemonOptions,
    private readonly lock: Lock,
  ) {
    const { stateDir, dist } = options;
    this.workerBundle = join(dist, 'daemon-worker.cjs');
    for (const file of [this.workerBundle, installationPathIn(stateDir)]) this.stamps.set(file, stampOf(file));
    this.pool = new Pool(this.workerBundle, stateDir, console.error);
    this.watcher = new LimitWatcher(stateDir);
    this.forwarder = new Forwarder(stateDir, join(dist, 'daemon-sinks.cjs'));
  }

  async start(): Promise<void> {
    const { stateDir, dist } = this.options;
    const installation = readInstallation(stateDir);
    if (installation)
      attempt(() => renewScripts(stateDir, installation, { node: process.execPath, dist, home: installation.home }));
    const address = daemonFile(stateDir, 'address');
    rmSync(address, { force: true });
    for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(name, () => this.retire());
    await this.pool.open();
    if (this.retiring) return;
    this.listener = listen(stateDir, installation?.searchPath ?? [], (call) => this.answer(call));
    writeAddress(stateDir, this.listener.address);
    this.stamps.set(address, stampOf(address));
    rmSync(daemonFile(stateDir, 'starting'), { force: true });
    this.forwarder.offer(this.options.offered);
    setInterval(() => this.tick(), TICK_MS);
    this.tick();
  }

  private async answer(call: IncomingCall): Promise<string | undefined> {
    const { message } = call;
    if (!message.dist) return replyText(message.number, this.runCommand(message));
    if (message.dist !== this.options.dist || this.hasChanged(this.workerBundle)) this.retire();
    if (this.retiring) return undefined;

    const environmentText = environmentTextOf(message);
    const rest = await this.pool.judge({ ...call, environmentText });
    this.counts[rest === undefined ? 'declined' : 'answered']++;
    this.lastBusy = performance.now();
    setImmediate(() => {
      this.watcher.refresh();
      this.forwarder.offer(environmentIn(environmentText));
      this.forwarder.pushSoon();
    });
    return rest;
  }

  private runCommand({ event, payload }: Message): HookOutput {
    if (event === 'stop') this.retire();
    else this.forwarder.offer(JSON.parse(payload), { fromUser: true });
    const status: Status = {
      pid: process.pid,
      version,
      startedAt: this.startedAt,
      ...this.counts,
      memoryMb: Math.round(process.memoryUsage.rss() / 2 ** 20),
      watching: this.watcher.agents,
      notes: this.forwarder.progress.notes,
    };
    return { exitCode: 0, stdout: JSON.stringify(status), stderr: '' };
  }

  private hasChanged(file: string): boolean {
    return stampOf(file) !== this.stamps.get(file);
  }

  private tick(): void {
    const { stateDir, idleSeconds } = this.options;
    // A call keeps its deadline while the daemon retires.
    this.pool.tidy();
    if (this.retiring) return;
    const isOutOfDate = [...this.stamps.keys()].some((file) => this.hasChanged(file));
    if (isOutOfDate || this.listener?.hasLeakedSlots()) return void this.retire();
    this.watcher.refresh({ thorough: true });

    // The head moves whoever appends: a hook's own process, `curfew run`, the library.
    const logStamp = stampOf(headPathOf(logPathIn(stateDir)));
    const hasGrown = logStamp !== this.logStamp;
    this.logStamp = logStamp;
    if (hasGrown) this.forwarder.push();
    if (hasGrown || this.watcher.agents.length > 0 || this.forwarder.progress.isPending)
      this.lastBusy = performance.now();
    if (performance.now() - this.lastBusy > idleSeconds * 1000) this.retire();
  }

  /** Makes way for a successor at once, and then finishes the calls that it has taken. */
  private async retire(): Promise<void> {
    if (this.retiring) return;
    this.retiring = true;
    // `exit` would wait for a thread that is stuck in the system.
    setTimeout(() => process.kill(process.pid, 'SIGKILL'), RETIRING_MS).unref();
    const address = daemonFile(this.options.stateDir, 'address');
    if (!this.hasChanged(address)) rmSync(address, { force: true });
    this.watcher.close();
    this.forwarder.close();
    this.lock.close();
    await this.listener?.close();
    await this.pool.close();
    process.exit();
  }
}
