// Asks the policy's plugins about a call. They run in a process of their own, because only a process can always be ended.

import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { bundlePath } from '../../base/bundles.js';
import type { Environment } from '../../base/environment.js';
import { codeOf } from '../../base/errors.js';
import type { Finding } from '../../core/model/decision.js';
import type { Policy } from '../../core/model/policy.js';
import { raise } from '../../core/rules/raise.js';
import { policyPlugin } from '../../core/rules/raised.js';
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
export const TIMEOUT_SECONDS = 5;

/** One line, whatever the reader takes for the end of one. */
export const requestLine = (request: PluginRequest): string =>
  `${JSON.stringify(request, (_, value) => (typeof value === 'bigint' ? String(value) : value)).replace(/[\u2028\u2029]/g, (end) => `\\u${end.charCodeAt(0).toString(16)}`)}\n`;

/** A repository can set these for a hook, and they would let it choose code to run. */
export const hostEnvironment = (env: Environment): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !/^(NODE_(OPTIONS|PATH)$|LD_|DYLD_)/.test(name)));

function ask(request: PluginRequest, env: Environment): PluginReply[] {
  if (request.plugins.length === 0) return [];
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { output, error, status, signal } = spawnSync(process.execPath, [bundlePath('plugin-host.mjs')], {
    // The same wherever the call is judged.
    cwd: existsSync(request.event.cwd) ? request.event.cwd : '/',
    input: requestLine(request),
    env: hostEnvironment(env),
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

/** The plugins' refusals. Nothing they say can loosen a decision. */
export function askPlugins(event: PolicyEvent, policy: Policy, env: Environment, host = ask): Finding[] {
  const { plugins, taintedFolders } = policy;
  return host({ plugins, taintedFolders, event }, env).flatMap(({ reason, failure }, index) => {
    if (reason === undefined && failure === undefined) return [];
    const said = failure ? `, which ${failure}` : reason && `: ${reason}`;
    const evidence = `is refused by the plugin ${basename(plugins[index] ?? '')}${said}`;
    const instead = failure && 'Tell the user that the plugin needs fixing.';
    return raise(policyPlugin, { evidence, instead }, policy);
  });
}
