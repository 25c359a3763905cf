// The environment's say in the policy, other than CURFEW_CONFIG.
import type { Environment } from '../../base/environment.js';
import type { LogLevel } from '../../core/model/policy.js';
import type { Source } from './layer.js';

const SETTINGS = {
  CURFEW_ALLOW_NETWORK: (items: string[]) => ({ network: { allow_hosts: items } }),
  CURFEW_DENY_FILES: (items: string[]) => ({ filesystem: { deny_paths: items } }),
};

/** A comma-separated variable as a small policy of its own. Commas inside a glob's braces do not separate. */
export function variableSource(name: keyof typeof SETTINGS, env: Environment): Source | undefined {
  const items = (env[name]?.match(/(\{[^{}]*\}|[^,])+/g) ?? []).map((item) => item.trim()).filter(Boolean);
  if (items.length === 0) return undefined;
  return { name, kind: 'variable', bytes: Buffer.from(JSON.stringify(SETTINGS[name](items))) };
}

export const LOG_LEVELS: readonly LogLevel[] = ['debug', 'info', 'warn', 'error', 'silent'];

/** Undefined if CURFEW_LOG_LEVEL is not a level. */
export function logLevelOf(env: Environment): LogLevel | undefined {
  const given = env.CURFEW_LOG_LEVEL?.trim().toLowerCase() || 'info';
  return LOG_LEVELS.find((level) => level === (given === 'warning' ? 'warn' : given));
}
