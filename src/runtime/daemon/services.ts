// What a hook asks of the daemon besides a verdict: watching limits, and word of sinks that fail.

import { existsSync } from 'node:fs';
import type { Environment } from '../../base/environment.js';
import { attempt } from '../../base/errors.js';
import type { Policy, SinkConfig } from '../../core/model/policy.js';
import type { DaemonServices } from '../../guard/hook/request.js';
import { secretFor } from '../../reports/sinks/background/secrets.js';
import { readState } from '../../reports/sinks/state.js';
import { daemonFile } from '../../state/installation/daemon-files.js';
import { enrol, takeNews } from './limits/enrolment.js';

/** A sink that only keeps to its rate limit is not failing. */
export function failureOf(stateDir: string, sink: SinkConfig): string | undefined {
  const { failure } = readState(stateDir, sink);
  if (!failure || failure.throttled) return undefined;
  return `The sink "${sink.name}" is failing: ${failure.message.replace(/\.$/, '')}. See \`curfew sink status\`.`;
}

function unserved(stateDir: string, { sinks, resources }: Policy, env: Environment): string[] {
  const valuesOf = (name: string): string[] => (env[name] ? [env[name]] : []);
  const isBlind = process.platform !== 'linux' && Object.keys(resources).length > 0;
  return [
    ...sinks.flatMap((sink) => secretFor(stateDir, sink, valuesOf).note ?? failureOf(stateDir, sink) ?? []),
    ...(isBlind ? ["The policy's `resources` are watched only on Linux."] : []),
  ];
}

/** `caller` is the process that ran the hook. */
export function daemonServices(caller: number): DaemonServices {
  return {
    unserved: ({ stateDir, policy, env }) => unserved(stateDir, policy, env),
    // A limit that cannot be watched must not cost a call its verdict.
    watchLimits({ stateDir, policy, eventContext, event }) {
      if (Object.keys(policy.resources).length === 0 && !existsSync(daemonFile(stateDir, 'watched'))) return undefined;
      attempt(() => enrol(stateDir, caller, policy, eventContext));
      // Agents read a hook's words after a call, and not all of them at other times.
      return event.kind === 'result' ? attempt(() => takeNews(stateDir, eventContext.session)) : undefined;
    },
  };
}
