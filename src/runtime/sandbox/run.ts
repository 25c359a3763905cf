// One confined run, from the policy to the exit code.

import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import type { Worker } from 'node:worker_threads';
import { messageOf, UserError } from '../../base/errors.js';
import { shellQuoted } from '../../base/text.js';
import type { Policy } from '../../core/model/policy.js';
import { shimPathIn } from '../../state/installation/paths.js';
import { LimitKeeper } from '../limits/keeper.js';
import { signal } from '../limits/procfs.js';
import type { Breach } from '../limits/watch.js';
import type { HookService } from './hooks/service.js';
import { EXIT } from './inside/plan.js';
import { Journal, openLogFile } from './journal.js';
import { socketPair } from './kernel/descriptors.js';
import { Listener } from './kernel/seccomp.js';
import { errno } from './kernel/syscall.js';
import { LaterCode } from './later-code.js';
import { kernelLayers } from './layers.js';
import { isShown, say } from './messages.js';
import type { Redirect } from './network/redirect.js';
import { standInProxy } from './network/stand-in-proxy.js';
import { bubblewrapProblem } from './probe.js';
import { RunCheckpoint } from './run-checkpoint.js';
import { type Sandbox, startSandbox } from './sandbox.js';
import { arrange, prepare, type RunRequest, type Setup } from './setup.js';
import type { Assignment, Message } from './supervisor/protocol.js';
import { tellProcess } from './tell-process.js';
import { followSuspension, hasTerminal, passSignalsOn, reclaimTerminal } from './terminal.js';
import type { View } from './view/view.js';

const USAGE_MS = 60_000;

/** `supervisor` runs run-supervisor.cjs. Resolves to the command's exit code once nothing of it is left. */
export async function runConfined(request: RunRequest, supervisor: Worker): Promise<number> {
  const logFile = request.logFile === undefined ? undefined : openLogFile(request.logFile);
  const setup = prepare(request);
  const { policy, cwd, facts, ownNetwork } = setup;
  const hooks = existsSync(shimPathIn(setup.stateDir))
    ? new (await import('./hooks/service.js')).HookService(setup)
    : undefined;
  const { layout, view } = arrange(setup, hooks ? { [hooks.shim]: hooks.script } : {});
  for (const text of setup.warnings) say('warn', text, policy);
  for (const text of setup.notices) say('info', text, policy);
  if (isShown('debug', policy)) describe(view, policy);
  const sharedProxy = ownNetwork ? undefined : standInProxy(setup.environment);

  const [channel, launcherEnd] = socketPair();
  const sandbox = startSandbox(setup, layout, view, launcherEnd, sharedProxy?.variables);
  const checkpoint = new RunCheckpoint(setup);
  // An agent is sure to write, and no limit could be kept during a checkpoint. Any other command may need none.
  if (setup.agent || hasLimits(policy)) takeCheckpoint(checkpoint, policy);
  const laterCode = new LaterCode(layout, facts);
  supervisor.postMessage({
    channel,
    checkpointed: checkpoint.taken,
    policy,
    layout,
    cwd,
    ownNetwork,
    agent: setup.agent,
    withheldVariables: setup.environment.withheld,
    proxyPort: sharedProxy?.port,
    env: facts.env,
    stateDir: facts.stateDir,
    ownPaths: facts.ownPaths,
    hooks: hooks && { shim: hooks.shim, port: hooks.port, commandLines: hooks.commandLines },
  } satisfies Assignment);
  const journal = new Journal(setup, logFile);
  if (sharedProxy) void openNetwork(setup, view, journal).then((network) => network.serveProxy(sharedProxy));
  return new Run(setup, view, sandbox, journal, checkpoint, laterCode, hooks).attend(supervisor);
}

const hasLimits = ({ resources }: Policy): boolean => Object.values(resources).some((limit) => limit !== undefined);

function takeCheckpoint(checkpoint: RunCheckpoint, policy: Policy): void {
  for (const text of checkpoint.take()) say('warn', text, policy);
}

function describe({ places }: View, policy: Policy): void {
  for (const access of ['write', 'read'] as const) {
    const paths = [...places].filter(([path, place]) => place.access === access && existsSync(path));
    say('debug', `may ${access} ${paths.map(([path]) => path).join(' ')}`, policy);
  }
}

async function openNetwork(setup: Setup, view: View, journal: Journal) {
  const { Network } = await import('./network/index.js');
  return new Network(setup, view, (observation) => journal.observe(observation));
}

/** What there is once the launcher has done its work. */
interface Started {
  readonly pid: number;
  readonly calls: Listener;
  readonly limits: LimitKeeper;
  readonly redirect?: Promise<(redirect: Redirect) => Promise<void>>;
}

class Run {
  private started: Started | undefined;
  private failure: string | undefined;
  private recordedPeaks = '';

  constructor(
    private readonly setup: Setup,
    private readonly view: View,
    private readonly sandbox: Sandbox,
    private readonly journal: Journal,
    private readonly checkpoint: RunCheckpoint,
    private readonly laterCode: LaterCode,
    private readonly hooks: HookService | undefined,
  ) {}

  async attend(supervisor: Worker): Promise<number> {
    const { bubblewrap, cgroup } = this.sandbox;
    passSignalsOn((name) => (this.started ? signal(this.started.pid, name) : bubblewrap.kill('SIGKILL')));
    supervisor.on('message', (message: Message) => this.handle(message));
    supervisor.on('error', (error) => this.abort(error));
    process.on('uncaughtException', (error) => this.abort(error));
    setInterval(() => this.recordUsage(), USAGE_MS).unref();

    // A supervisor that fails says nothing, and its thread ends.
    const supervised = new Promise((resolve) =>
      supervisor.on('exit', resolve).on('message', ({ kind }: Message) => kind === 'ended' && resolve(0)),
    );
    const [[code, killedBy]] = await Promise.all([once(bubblewrap, 'exit'), supervised]);
    const ownCode = this.failure === undefined ? undefined : EXIT.cannotConfine;
    const exitCode: number = ownCode ?? code ?? 128 + constants.signals[killedBy as NodeJS.Signals];

    this.started?.limits.stop();
    await cgroup?.remove();
    reclaimTerminal();
    const { event, warning } = this.checkpoint.end();
    if (event) this.journal.add(event);
    if (warning) this.journal.mention(warning.replace(/^Curfew: /, ''));
    if (!this.started && code === 1)
      throw new UserError(bubblewrapProblem() ?? 'Bubblewrap could not set up the sandbox.', EXIT.cannotConfine);
    // An agent's exit code says nothing about the commands that it ran.
    if (code > 0 && code < 128 && !this.setup.agent) this.journal.blameMissedReads();
    this.journal.recordLaterChanges(this.laterCode.changes());
    this.recordUsage();
    if (this.started) this.journal.add({ kind: 'session', phase: 'end', exitCode });
    this.journal.close();
    return exitCode;
  }

  private handle(message: Message): void {
    const { journal, started } = this;
    switch (message.kind) {
      case 'started':
        this.started = this.begin(message);
        break;
      case 'checkpoint':
        takeCheckpoint(this.checkpoint, this.setup.policy);
        break;
      case 'seen':
        for (const { at, ...observation } of message.observations) journal.observe(observation, at);
        this.checkpoint.note(message.observations, message.changed);
        for (const written of message.written) started?.limits.watch.disk.note(written);
        break;
      case 'hook':
        // So that the log has what led to the hook before what the hook records.
        journal.flush();
        this.checkpoint.hasHooks = true;
        this.hooks?.start(this.view);
        break;
      case 'redirect':
        void started?.redirect?.then((serve) => serve(message));
        break;
      case 'crowded':
        started?.calls.answer(message.id, started.limits.makeRoom(message.pid) ? 'continue' : errno.EAGAIN);
        break;
      case 'allocate':
        started?.calls.answer(
          message.id,
          started.limits.watch.mayAllocate(message.pid, message.bytes) ? 'continue' : errno.ENOSPC,
        );
        break;
      case 'missed':
        journal.noteMissed(message.observation);
        break;
      case 'touched':
        this.laterCode.note(message.path, message.by);
        break;
      case 'history':
        this.laterCode.tips = message.tips;
        break;
      case 'mention':
        journal.mention(message.text, message.level);
        break;
      case 'fault':
        journal.add({ kind: 'fault', message: message.message });
        journal.mention(message.message, 'error');
    }
  }

  private begin({ pid, proxy, redirects, ...message }: Extract<Message, { kind: 'started' }>): Started {
    const { argv, policy, ownNetwork } = this.setup;
    const calls = new Listener(message.calls);
    const limits = new LimitKeeper(
      pid,
      policy,
      (breach) => this.recordBreach(breach),
      (victim, reason) =>
        tellProcess(
          victim,
          `this run ${reason}. Use less at a time, or ask the user to raise it under resources.`,
          false,
        ),
    );
    if (hasTerminal()) followSuspension(pid, limits.watch);
    const layers = {
      ...Object.fromEntries(kernelLayers().map(({ name, strength }) => [name, strength])),
      network: ownNetwork ? 'boundary (network namespace)' : 'open, logged',
      limits: limits.strength,
    };
    const command = argv.map(shellQuoted).join(' ');
    this.journal.add({
      kind: 'session',
      phase: 'start',
      command,
      layers: policy.mode === 'enforce' ? layers : { mode: 'observe' },
    });
    // While the command starts, this thread has nothing else to do.
    this.journal.flush();
    if (proxy === undefined || redirects === undefined) return { pid, calls, limits };
    const redirect = openNetwork(this.setup, this.view, this.journal).then((network) =>
      network.serveSandbox({ proxy, redirects, calls }),
    );
    return { pid, calls, limits, redirect };
  }

  private recordBreach({ limit, reason, pid, ended }: Breach): void {
    const refused = ended || (limit === 'max_processes' && this.setup.policy.mode === 'enforce');
    this.journal.observe({ act: 'limit', target: limit, reason, pid, refused });
  }

  private recordUsage(): void {
    const peaks = this.started?.limits.peaks;
    if (!peaks || JSON.stringify(peaks) === this.recordedPeaks) return;
    this.recordedPeaks = JSON.stringify(peaks);
    this.journal.add({ kind: 'usage', ...peaks });
  }

  /** Nothing goes on running unwatched. */
  private abort(error: unknown): void {
    this.failure = `The supervisor failed, so the command was ended: ${messageOf(error)}`;
    this.journal.add({ kind: 'fault', message: this.failure });
    this.journal.mention(this.failure, 'error');
    this.sandbox.bubblewrap.kill('SIGKILL');
  }
}
