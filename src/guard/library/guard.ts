import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { homeOf, stateDirOf } from '../../base/state.js';
import { injectionSignals, looksInjected } from '../../core/injection/index.js';
import type { Signal } from '../../core/injection/signal.js';
import { blocks, concerns, meets, reasonOf } from '../../core/match/parameters.js';
import type { EventContext, JsonObject, NewEvent } from '../../core/model/event.js';
import type { ParameterRule, Parameters } from '../../core/model/restrictions.js';
import { logPathIn } from '../../state/log/files.js';
import { LogReader } from '../../state/log/read/reader.js';
import { describeCall, fingerprintOf } from '../../state/log/write/describe.js';
import { LogWriter } from '../../state/log/write/writer.js';
import { absolutePath } from '../../state/policy/anchor.js';
import { errorText, explainedErrors } from '../../state/policy/resolve.js';
import { claudeCall } from '../agents/claude/tools.js';
import { type JudgeContext, judge, judgeContext } from '../judge/index.js';
import { askPlugins } from '../judge/plugins.js';
import * as given from './arguments.js';
import { readResult } from './arguments.js';
import type { CheckResult, GuardOptions, Judgement, JudgeOptions, LogEntry, ToolCall } from './types.js';

/** Curfew for your own agent. Every method is synchronous and works offline. */
export class Guard {
  private readonly logPath: string;
  private readonly autoLog: boolean;
  private readonly config: string | undefined;
  private readonly cwd: string;
  private readonly writer: LogWriter;
  private readonly context: EventContext;
  private readonly warned = new Set<string>();

  constructor(options: GuardOptions = {}) {
    const { dbPath, autoLog = true, config, cwd = '.' } = given.readOptions(options);
    const place = (path: string): string => absolutePath(path, process.cwd(), homeOf(process.env));
    this.logPath = dbPath ? place(dbPath) : logPathIn(stateDirOf(process.env));
    this.autoLog = autoLog;
    this.config = config && place(config);
    this.cwd = place(cwd);
    this.writer = new LogWriter(this.logPath, { resident: true });
    this.context = { session: randomUUID(), client: 'library', project: this.cwd };
  }

  /** Checks an action against `rules`, or else the policy's rules and plugins. Throws if a rule is malformed. */
  check(action: string, parameters?: object, rules?: readonly ParameterRule[]): CheckResult {
    const tool = given.readAction(action);
    const input = given.readParameters(parameters);
    const reason = rules === undefined ? this.objection(tool, input) : firstBlock(given.readRules(rules), tool, input);
    const result = { safe: reason === undefined, reason: reason ?? '' };
    this.record({ ...this.context, kind: 'check', action, ...result, fingerprint: fingerprintOf(input) });
    return result;
  }

  /** Judges a shell command or a tool call with the built-in rules and the whole policy. Nothing is run. */
  judge(what: string | ToolCall, { cwd = '.' }: JudgeOptions = {}): Judgement {
    const { tool, input } = typeof what === 'string' ? { tool: 'Bash', input: { command: what } } : what;
    const call = claudeCall(given.readAction(tool), input, resolve(this.cwd, cwd));
    const context = this.judgeContext();
    const { policy } = context;
    const decision = judge(call, context);
    const safe = decision.verdict === 'pass';
    const stopped = policy.mode === 'observe' ? 'observed' : 'refused';
    this.record({ ...this.context, ...describeCall(call, decision), outcome: safe ? 'passed' : stopped });
    const reasons = decision.findings
      .filter(({ verdict }) => verdict !== 'pass')
      .map(({ evidence, instead }) => `This call ${evidence}. ${instead}`);
    return { ...decision, safe, reason: reasons.join('\n'), mode: policy.mode };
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
    const [id] = this.writer.append([{ ...this.context, kind: 'check', ...event }]);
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

  /** Releases the log's file. Optional: nothing is lost without it, and the next call opens it again. */
  close(): void {
    this.writer.close();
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

  /** A running agent outlives a typo in the policy, on the last valid one. With none, there is nothing to go by. */
  private judgeContext(): JudgeContext {
    const loaded = judgeContext({ env: process.env, startDir: this.cwd, config: this.config, refresh: false });
    if (loaded.policy.incomplete) throw new Error(errorText(loaded));
    for (const message of [...explainedErrors(loaded), ...loaded.notices]) this.warn(message);
    return loaded;
  }

  private record(event: NewEvent): void {
    const problem = this.autoLog && this.writer.record([event]);
    if (problem) this.warn(problem);
  }

  private warn(message: string): void {
    if (!this.warned.has(message)) process.emitWarning(message, 'CurfewWarning');
    this.warned.add(message);
  }

  private read<Result>(query: (log: LogReader) => Result): Result | undefined {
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
