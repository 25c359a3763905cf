// A sink's secret reaches the daemon in a hook's environment, which a project's settings can set. With a token or an
// address of its own, a project would get the log. So only a value that the user's own shell has shown is used.

import { randomBytes, scryptSync } from 'node:crypto';
import type { Environment } from '../../../base/environment.js';
import { PROXY_VARIABLES } from '../../../base/proxy.js';
import { remembered } from '../../../base/remembered.js';
import { readStateFile, writeStateFile } from '../../../base/state-file.js';
import type { SinkConfig } from '../../../core/model/policy.js';
import { daemonFile } from '../../../state/installation/daemon-files.js';

/** No secret is stored, only a slow hash of each. */
export interface Confirmed {
  readonly salt: string;
  readonly hashes: Readonly<Record<string, string>>;
  /** The user's own `NODE_EXTRA_CA_CERTS`. */
  readonly certificates?: string;
}

function variableOf(sink: SinkConfig): string | undefined {
  if (sink.type === 'http') return sink.tokenEnv;
  if (sink.type === 'otlp') return sink.headersEnv;
  if (sink.type === 'postgres') return sink.passwordEnv;
  return sink.type === 'file' ? undefined : sink.urlEnv;
}

/** A proxy's address may hold a password, and decides where events go, so it is confirmed as a secret is. */
export function variablesOf(sinks: readonly SinkConfig[]): string[] {
  const names = sinks.flatMap((sink) => variableOf(sink) ?? []);
  return names.length > 0 ? [...names, ...PROXY_VARIABLES] : [];
}

const hashOf = remembered((value: string, salt: string) => scryptSync(value, salt, 32).toString('hex'));

export const readConfirmed = (stateDir: string): Confirmed | undefined =>
  readStateFile(daemonFile(stateDir, 'confirmed.json'));

/** For commands that the user typed. A variable that is not set now keeps its earlier value. */
export function confirmSecrets(stateDir: string, sinks: readonly SinkConfig[], env: Environment): void {
  const names = variablesOf(sinks);
  if (names.length === 0) return;
  const { salt = randomBytes(16).toString('hex'), hashes, certificates } = readConfirmed(stateDir) ?? {};
  const shown = names.flatMap((name) => (env[name] ? [[name, hashOf(env[name], salt)]] : []));
  const confirmed: Confirmed = {
    salt,
    hashes: { ...hashes, ...Object.fromEntries(shown) },
    certificates: env.NODE_EXTRA_CA_CERTS ?? certificates,
  };
  writeStateFile(daemonFile(stateDir, 'confirmed.json'), confirmed);
}

/** The variables to push with, or none if the sink has to wait. `note` tells the user what to do about it. */
export function secretFor(
  stateDir: string,
  sink: SinkConfig,
  valuesOf: (name: string) => readonly string[],
): { env?: Environment; note?: string } {
  const name = variableOf(sink);
  if (!name) return { env: {} };
  const { salt = '', hashes = {} } = readConfirmed(stateDir) ?? {};
  const confirmed = (variable: string): string | undefined =>
    hashes[variable] && valuesOf(variable).find((one) => hashOf(one, salt) === hashes[variable]);
  const proxy = Object.fromEntries(
    PROXY_VARIABLES.filter(confirmed).map((variable) => [variable, confirmed(variable)]),
  );
  const values = valuesOf(name);
  const value = confirmed(name);
  if (value) return { env: { ...proxy, [name]: value } };
  const isNeeded = hashes[name] !== undefined || 'urlEnv' in sink;
  const problem = `The sink "${sink.name}" ${isNeeded ? 'waits' : 'is sent no secret'}`;
  const note =
    values.length > 0
      ? `${problem}: ${name} has a value that you have not confirmed. Run \`curfew sink push\` in a shell that has yours.`
      : `${problem}: ${name} is not set. Run \`curfew daemon start\` in a shell that has it.`;
  return isNeeded ? { note } : { env: proxy, note: values.length > 0 ? note : undefined };
}
