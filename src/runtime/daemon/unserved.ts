import type { Environment } from '../../base/state.js';
import type { Policy, SinkConfig } from '../../core/model/policy.js';
import { secretFor } from '../../reports/sinks/background/secrets.js';
import { readState } from '../../reports/sinks/state.js';

/** A sink that only keeps to its rate limit is not failing. */
export function failureOf(stateDir: string, sink: SinkConfig): string | undefined {
  const { failure } = readState(stateDir, sink);
  if (!failure || failure.throttled) return undefined;
  return `The sink "${sink.name}" is failing: ${failure.message.replace(/\.$/, '')}. See \`curfew sink status\`.`;
}

/** What the policy asks for and the daemon will not do for a hook with this environment, each as a sentence. */
export function unserved(stateDir: string, { sinks, resources }: Policy, env: Environment): string[] {
  const valuesOf = (name: string): string[] => (env[name] ? [env[name]] : []);
  const isBlind = process.platform !== 'linux' && Object.keys(resources).length > 0;
  return [
    ...sinks.flatMap((sink) => secretFor(stateDir, sink, valuesOf).note ?? failureOf(stateDir, sink) ?? []),
    ...(isBlind ? ["The policy's `resources` are watched only on Linux."] : []),
  ];
}
