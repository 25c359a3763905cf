// Asks the policy's plugins about a call. They run in a process of their own, because only a process can always be ended.

import { basename } from 'node:path';
import { BlockingProcess, type Outcome } from '../../base/blocking-process.js';
import { bundlePath } from '../../base/bundles.js';
import type { Environment } from '../../base/environment.js';
import type { Finding } from '../../core/model/decision.js';
import type { Policy } from '../../core/model/policy.js';
import { raise } from '../../core/rules/raise.js';
import { policyPlugin } from '../../core/rules/raised.js';
import type { PolicyEvent } from './policy-base.js';

/** What a host is started with. */
export interface HostSetup {
  readonly plugins: readonly string[];
  readonly taintedFolders?: readonly string[];
}

export interface PluginRequest {
  readonly plugin: string;
  /** A `PolicyEvent`, as JSON. */
  readonly event: string;
}

/** An empty one lets the call through. */
export interface PluginReply {
  readonly reason?: string;
  readonly failure?: string;
}

/** For all of a call's plugins together. */
const TIMEOUT_SECONDS = 5;
const MAX_HOSTS = 3;

/** One for each setup and environment, the least lately used first. */
const hosts = new Map<string, BlockingProcess<PluginRequest, PluginReply>>();

/** A repository can set these for a hook, and they would let it choose code to run. */
const hostEnvironment = (env: Environment): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !/^(NODE_(OPTIONS|PATH)$|LD_|DYLD_)/.test(name)));

function ask(request: PluginRequest, setup: HostSetup, env: Environment, deadline: number): Outcome<PluginReply> {
  const key = JSON.stringify([setup, env]);
  const known = hosts.get(key);
  const host =
    known ?? new BlockingProcess([bundlePath('plugin-host.mjs'), JSON.stringify(setup)], hostEnvironment(env));
  hosts.delete(key);
  const outcome = host.ask(request, deadline - performance.now());
  // A host ends by itself when it is idle, or when a file that it has loaded changes.
  if (outcome.ended !== undefined)
    return known && outcome.ended !== 'timeout' ? ask(request, setup, env, deadline) : outcome;
  hosts.set(key, host);
  for (const [oldest, unused] of [...hosts].slice(0, -MAX_HOSTS)) {
    unused.stop();
    hosts.delete(oldest);
  }
  return outcome;
}

/** One for each plugin, up to the first that gives none. */
function replies(event: PolicyEvent, { plugins, taintedFolders }: Policy, env: Environment): PluginReply[] {
  const deadline = performance.now() + TIMEOUT_SECONDS * 1000;
  const text = JSON.stringify(event, (_, value) => (typeof value === 'bigint' ? String(value) : value));
  const given: PluginReply[] = [];
  for (const plugin of plugins) {
    const outcome = ask({ plugin, event: text }, { plugins, taintedFolders }, env, deadline);
    if (outcome.ended === 'timeout') return [...given, { failure: `gave no answer within ${TIMEOUT_SECONDS} seconds` }];
    if (outcome.ended !== undefined) return [...given, { failure: `ended without an answer (${outcome.ended})` }];
    given.push(outcome.reply);
  }
  return given;
}

/** The plugins' refusals. Nothing they say can loosen a decision. */
export function askPlugins(event: PolicyEvent, policy: Policy, env: Environment): Finding[] {
  const { plugins } = policy;
  if (plugins.length === 0) return [];
  return replies(event, policy, env).flatMap(({ reason, failure }, index) => {
    if (reason === undefined && failure === undefined) return [];
    const said = failure ? `, which ${failure}` : reason && `: ${reason}`;
    const evidence = `is refused by the plugin ${basename(plugins[index] ?? '')}${said}`;
    const instead = failure && 'Tell the user that the plugin needs fixing.';
    return raise(policyPlugin, { evidence, instead }, policy);
  });
}
