import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { homeOf, stateDirOf } from '../../base/state.js';
import { injectionSignals, looksInjected } from '../../core/injection/index.js';
import type { Signal } from '../../core/injection/signal.js';
import { blocks, concerns, meets, reasonOf } from '../../core/match/parameters.js';
import type { Call } from '../../core/model/call.js';
import type { EventContext, EventDraft, JsonObject } from '../../core/model/event.js';
import type { ParameterRule, Parameters } from '../../core/model/restrictions.js';
import type { SessionFacts } from '../../core/model/session.js';
import { logPathIn } from '../../state/log/files.js';
import { LogReader } from '../../state/log/read/reader.js';
import { describeCall, fingerprintOf } from '../../state/log/write/describe.js';
import { ProjectSecrets } from '../../state/log/write/project-secrets.js';
import { absolutePath } from '../../state/policy/anchor.js';
import { errorText, explainedErrors } from '../../state/policy/resolve.js';
import { anyCall } from '../agents/any-call.js';
import { History } from '../hook/history.js';
import { type JudgeContext, judgeContext } from '../judge/context.js';
import { judge } from '../judge/index.js';
import { askPlugins } from '../judge/plugins.js';
import * as given from './arguments.js';
import { readResult } from './arguments.js';
import { judgementOf, protect, secretsOf } from './protect.js';
import { writerFor } from './shared.js';
import type {
  CheckResult,
  GuardOptions,
  Judgement,
  JudgeOptions,
  LogEntry,
  Protected,
  ProtectOptions,
  ToolCall,
} from './types.js';

/** Curfew for your own agent. It works offline, and every method but `protect` is synchronous. */
export class Guard {
  private readonly logPath: string;
  private readonly autoLog: boolean;
  private readonly config: string | undefined;
  private readonly cwd: string;
  private readonly context: EventContext;
  private readonly warned = new Set<string>();

  constructor(options: GuardOptions = {}) {
    const { dbPath, autoLog = true, config, cwd = '.' } = given.readOptions(options);
    const place = (path: string): string => absolutePath(path, process.cwd(), homeOf(process.env));
    this.logPath = dbPath ? place(dbPath) : logPathIn(stateDirOf(process.env));
    this.autoLog = autoLog;
    this.config = config && place(config);
    this.cwd = place(cwd);
    this.context = { session: randomUUID(), client: 'library', project: this.cwd };
  }

  /** Checks an action against `rules`, or else the policy's rules and plugins. Throws if a rule is malformed. */
  check(action: string, parameters?: object, rules?: readonly ParameterRule[]): CheckResult {
    const tool = given.readAction(action);
    const input = given.readParameters(parameters);
    const reason = rules === undefined ? this.objection(tool, input) : firstBlock(given.readRules(rules), tool, input);
    const result = { safe: reason === undefined, reason: reason ?? '' };
    this.record([{ kind: 'check', action, ...result, fingerprint: fingerprintOf(input) }]);
    return result;
  }

  /** Judges a shell command or a tool call with the built-in rules and the whole policy. Nothing is run. */
  judge(what: string | ToolCall, { cwd = '.' }: JudgeOptions = {}): Judgement {
    const call = this.callOf(what, cwd);
    const context = this.judgeContext();
    const decision = judge(call, context);
    const stopped = context.policy.mode === 'observe' ? 'observed' : 'refused';
    const outcome = decision.verdict === 'pass' ? 'passed' : stopped;
    if (this.autoLog) this.record([{ ...describeCall(call, decision), outcome }], secretsOf(call, decision, context));
    return judgementOf(decision, context);
  }

  /**
   * Judges a call and, if it may run, calls `run` between two checkpoints, so that `curfew diff`, `undo` and `report`
   * cover it. If `run` throws, its changes are recorded and the error is thrown on.
   */
  async protect<Result>(
    what: string | ToolCall,
    run: () => Result,
    options: ProtectOptions = {},
  ): Promise<Protected<Awaited<Result>>> {
    const { cwd = '.', onAsk } = given.readProtectOptions(options);
    given.readRun(run);
    const call = this.callOf(what, cwd);
    return protect(call, run, {
      onAsk,
      session: this.context.session,
      context: () => this.judgeContext(this.historyBefore(call)),
      record: (events, secrets) => this.record(events, secrets),
      warn: (message) => this.warn(message),
    });
  }

  /** Whether the text looks like a prompt injection. */
  injectDetect(text: string): boolean {
    return looksInjected(given.readText(text));
  }

  /** The evidence behind `injectDetect`, with offsets into the text. Empty when it is clean. */
  injectSignals(text: string): Signal[] {
    return injectionSignals(given.readText(text));
  }

  /**
   * Adds a row to the log and returns its id. `result` is a decision, such as `check` gives, or whatever the action
   * returned. Secrets in it and in `metadata` are redacted.
   */
  log(action: string, result: unknown, metadata?: object): number {
    const { kept, ...decision } = readResult(result);
    const details = given.readMetadata(metadata);
    const event = {
      action: given.readAction(action),
      ...decision,
      metadata: (kept === undefined ? details : { result: kept, ...details }) as JsonObject | undefined,
    };
    const [id] = writerFor(this.logPath).append([{ ...this.context, kind: 'check', ...event }]);
    return Number(id);
  }

  /** Checks and hook decisions, newest first. */
  recentLogs(limit = 50): LogEntry[] {
    const count = given.readLimit(limit);
    const rows = this.read((log) => log.recentChecks(count)) ?? [];
    return rows.map((row) => ({ ...row, safe: row.safe === 1, metadata: JSON.parse(row.metadata) }));
  }

  /** How many rows are not safe: of one action, or of all. */
  blockedCount(action?: string): number {
    const name = action === undefined ? undefined : given.readAction(action);
    return this.read((log) => log.blockedCount(name)) ?? 0;
  }

  /** Flushes the log, so that its file can be copied or removed. Nothing is lost without it, and the guard stays usable. */
  close(): void {
    writerFor(this.logPath).flush();
  }

  private callOf(what: string | ToolCall, cwd: string): Call {
    const { tool, input } = typeof what === 'string' ? { tool: 'Bash', input: { command: what } } : what;
    return anyCall(given.readAction(tool), input, resolve(this.cwd, cwd));
  }

  private objection(tool: string, input: Parameters): string | undefined {
    const { policy } = this.judgeContext();
    const call = { tool, input, cwd: this.cwd, actions: [] };
    const byPlugin = (): string | undefined => {
      const [refusal] = askPlugins({ ...call, verdict: 'pass', effects: [] }, policy, process.env).filter(
        ({ verdict }) => verdict !== 'pass',
      );
      return refusal && `This call ${refusal.evidence}`;
    };
    return firstBlock(policy.rules, tool, input) ?? byPlugin();
  }

  /** The log says what earlier calls made, such as a database that is then the agent's own to drop. */
  private historyBefore(call: Call): SessionFacts | undefined {
    if (!this.autoLog) return undefined;
    const secrets = new ProjectSecrets(this.logPath, this.cwd);
    return new History(this.context.session, writerFor(this.logPath), secrets, call);
  }

  /** A running agent outlives a typo in the policy, on the last valid one. With none, there is nothing to go by. */
  private judgeContext(session?: SessionFacts): JudgeContext {
    const loaded = judgeContext({ env: process.env, startDir: this.cwd, config: this.config, refresh: false, session });
    if (loaded.policy.incomplete) throw new Error(errorText(loaded));
    for (const message of [...explainedErrors(loaded), ...loaded.notices]) this.warn(message);
    return loaded;
  }

  private record(drafts: readonly EventDraft[], secrets?: readonly string[]): void {
    const problem =
      this.autoLog &&
      writerFor(this.logPath).record(
        drafts.map((draft) => ({ ...this.context, ...draft })),
        secrets,
      );
    if (problem) this.warn(problem);
  }

  private warn(message: string): void {
    if (!this.warned.has(message)) process.emitWarning(message, 'CurfewWarning');
    this.warned.add(message);
  }

  private read<Result>(query: (log: LogReader) => Result): Result | undefined {
    // A connection's files stay open until it is garbage, so a new one is opened only to find out what is wrong.
    const known = existsSync(this.logPath) ? writerFor(this.logPath).read(query) : undefined;
    if (known !== undefined) return known;
    const log = LogReader.open(this.logPath);
    try {
      return log && query(log);
    } finally {
      log?.close();
    }
  }
}

function firstBlock(rules: readonly ParameterRule[], tool: string, input: Parameters): string | undefined {
  const rule = rules.find((rule) => blocks(rule) && concerns(rule, tool) && meets(rule, input));
  return rule && reasonOf(rule);
}
