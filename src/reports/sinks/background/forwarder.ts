// Keeps the sinks up to date from a process of its own, so that no backlog or slow server holds up a call.
import { type ChildProcess, fork } from 'node:child_process';
import type { Environment } from '../../../base/environment.js';
import type { SinkConfig } from '../../../core/model/policy.js';
import { usersPolicy } from '../../../state/policy/resolve.js';
import type { Progress, PushRequest } from './pusher.js';
import { readConfirmed, variablesOf } from './secrets.js';

/** For each variable, so that a project that keeps changing it cannot fill memory. */
const MAX_VALUES = 8;
/** Lets a burst of events go out together. */
const GATHER_MS = 200;
const AT_REST: Progress = { notes: [], isPending: false };

export class Forwarder {
  progress = AT_REST;
  private sinks: readonly SinkConfig[] = [];
  private readonly offered = new Map<string, readonly string[]>();
  /** The next policy may name a variable that it has. */
  private latest: Environment = {};
  private pusher: { readonly child: ChildProcess; readonly certificates?: string } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly stateDir: string,
    private readonly bundle: string,
  ) {}

  /** Any environment may hold a sink's secret. The pusher tells which values are the user's. */
  offer(env: Environment, { fromUser = false } = {}): void {
    if (env === this.latest || Object.keys(env).length === 0) return;
    this.latest = env;
    if (this.collect() || fromUser) this.push();
  }

  pushSoon(): void {
    if (this.sinks.length > 0) this.timer ??= setTimeout(() => this.push(), GATHER_MS);
  }

  push(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.closed) return;
    try {
      this.sinks = usersPolicy(this.stateDir).sinks;
      this.collect();
      const orders: PushRequest = { sinks: this.sinks, offered: Object.fromEntries(this.offered) };
      if (this.sinks.length === 0) this.dismiss();
      else this.running().send(orders, () => {});
    } catch (error) {
      console.error(error);
    }
  }

  close(): void {
    this.closed = true;
    this.dismiss();
  }

  /** Returns whether the latest environment held anything new. */
  private collect(): boolean {
    const news = variablesOf(this.sinks).flatMap((name) => {
      const [value, known = []] = [this.latest[name], this.offered.get(name)];
      return value && !known.includes(value) ? [[name, [value, ...known].slice(0, MAX_VALUES)] as const] : [];
    });
    for (const [name, values] of news) this.offered.set(name, values);
    return news.length > 0;
  }

  private running(): ChildProcess {
    // Node reads the certificates only when it starts.
    const certificates = readConfirmed(this.stateDir)?.certificates;
    if (this.pusher?.child.connected && this.pusher.certificates === certificates) return this.pusher.child;
    this.dismiss();
    const child = fork(this.bundle, [this.stateDir], { env: { ...process.env, NODE_EXTRA_CA_CERTS: certificates } })
      .on('error', console.error)
      .on('message', (progress: Progress) => {
        this.progress = progress;
      });
    this.pusher = { child, certificates };
    return child;
  }

  private dismiss(): void {
    if (this.pusher?.child.connected) this.pusher.child.disconnect();
    this.pusher = undefined;
    this.progress = AT_REST;
  }
}
