export type { Signal, SignalKind } from './core/injection/signal.js';
export type { Action, Call } from './core/model/call.js';
export type { Decision, Detector, Finding, Severity, Verdict } from './core/model/decision.js';
export type { Effect } from './core/model/effect.js';
export type { Condition, ParameterRule as Rule } from './core/model/restrictions.js';
export { type PolicyAnswer, PolicyBase, type PolicyEvent } from './guard/judge/policy-base.js';
export { Guard } from './guard/library/guard.js';
export type {
  CheckResult,
  GuardOptions,
  Judgement,
  JudgeOptions,
  LogEntry,
  Protected,
  ProtectOptions,
  ToolCall,
} from './guard/library/types.js';
