// Asks the policy's plugins about a call. They run in a process of their own, because only a process can always be ended.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { bundlePath } from '../../base/bundles.js';
import { codeOf } from '../../base/errors.js';
import type { Environment } from '../../base/state.js';
import type { Call } from '../../core/model/call.js';
import type { Decision, Finding } from '../../core/model/decision.js';
import type { Policy } from '../../core/model/policy.js';
import type { PolicyEvent } from './policy-base.js';

export interface PluginRequest {
  readonly plugins: readonly string[];
  readonly taintedFolders?: readonly string[];
  readonly event: PolicyEvent;
}

/** One line for each plugin, in order. An empty one lets the call through. */
export interface PluginReply {
  readonly reason?: string;
  readonly failure?: string;
}

/** For all of a call's plugins together. */
const TIMEOUT_SECONDS = 5;

function ask(request: PluginRequest, env: Environment): PluginReply[] {
  const { spawnSync } = createRequire(import.meta.url)('node:child_process') as typeof import('node:child_process');
  const { output, error, status, signal } = spawnSync(process.execPath, [bundlePath('plugin-host.mjs')], {
    // The same wherever the call is judged.
    cwd: existsSync(request.event.cwd) ? request.event.cwd : '/',
    input: JSON.stringify(request, (_, value) => (typeof value === 'bigint' ? String(value) : value)),
    // A repository can set these for a hook, and they would let it choose code to run.
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !/^(NODE_(OPTIONS|PATH)$|LD_|DYLD_)/.test(name))),
    stdio: ['pipe', 'ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    timeout: TIMEOUT_SECONDS * 1000,
    killSignal: 'SIGKILL',
  });
  const lines = (output?.[3] ?? '').split('\n').slice(0, -1);
  const replies: PluginReply[] = lines.slice(0, request.plugins.length).map((line) => JSON.parse(line));
  if (replies.length === request.plugins.length) return replies;
  const failure =
    codeOf(error) === 'ETIMEDOUT'
      ? `gave no answer within ${TIMEOUT_SECONDS} seconds`
      : `ended without an answer (${signal ?? status ?? codeOf(error)})`;
  return [...replies, { failure }];
}

/** The decision with the plugins' refusals added. Nothing they say can loosen it. */
export function applyPlugins(call: Call, decision: Decision, policy: Policy, env: Environment = process.env): Decision {
  const { plugins, taintedFolders } = policy;
  if (plugins.length === 0) return decision;
  const event = { ...call, effects: decision.effects, verdict: decision.verdict };
  const refusals = ask({ plugins, taintedFolders, event }, env).flatMap(({ reason, failure }, index): Finding[] => {
    if (reason === undefined && failure === undefined) return [];
    const name = basename(plugins[index] ?? '');
    const said = failure ? `, which ${failure}` : reason && `: ${reason}`;
    return [
      {
        rule: 'policy-plugin',
        detector: 'policy',
        severity: policy.detectors.policy?.severity ?? 'high',
        verdict: 'deny',
        evidence: `is refused by the plugin ${name}${said}`,
        instead: failure ? 'Tell the user that the plugin needs fixing.' : 'Keep to that rule, or ask the user.',
      },
    ];
  });
  return refusals.length === 0
    ? decision
    : { ...decision, verdict: 'deny', findings: [...refusals, ...decision.findings] };
}
