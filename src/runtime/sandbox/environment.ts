// Which of the user's variables a confined program gets.
import type { Environment } from '../../base/environment.js';
import { fitsWildcard } from '../../core/match/wildcard.js';
import type { Profile } from '../../core/model/agents/profile.js';
import type { Facts } from '../../core/model/facts.js';
import { words } from '../../core/model/tables.js';
import { namedValuesIn } from '../../core/secrets/named.js';
import { isSecretSetting, isSecretVariable } from '../../core/secrets/settings.js';
import { shapesIn } from '../../core/secrets/shapes.js';
import { entriesOf } from './view/agents.js';
import { MAX_SETTINGS_BYTES } from './view/settings.js';

export interface RunEnvironment {
  readonly passed: Environment;
  /** The names of the secret variables that are not. */
  readonly withheld: readonly string[];
}

/** By its name, however short the value, or by a value that has a secret's shape. */
const holdsSecret = (name: string, value = ''): boolean =>
  isSecretSetting(name, value) ||
  isSecretVariable(name, value) ||
  shapesIn(value).length > 0 ||
  namedValuesIn(value).length > 0;

/** `granted` may hold wildcards. `agents` keep their logins. */
export function environmentFor(
  argv: readonly string[],
  granted: readonly string[],
  agents: readonly Profile[],
  facts: Facts,
): RunEnvironment {
  const { env, files } = facts;
  const logins = agents.flatMap((agent) => {
    const settings = entriesOf(agent, `${agent.hooks} ${agent.settings}`, facts)
      // A run can write these, and so could name any variable for the next.
      .filter((file) => !entriesOf(agent, agent.state, facts).includes(file))
      .map((file) => files.text(file, MAX_SETTINGS_BYTES));
    return words(agent.loginVariables(env, [...argv, ...settings].join('\n')).trim());
  });
  const isGranted = (name: string): boolean => [...granted, ...logins].some((pattern) => fitsWildcard(pattern, name));
  const withheld = Object.keys(env).filter((name) => holdsSecret(name, env[name]) && !isGranted(name));
  return {
    passed: Object.fromEntries([
      ...Object.entries(env).filter(([name]) => !withheld.includes(name)),
      ...agents.flatMap(({ confinedEnv = {} }) => Object.entries(confinedEnv)),
    ]),
    withheld: withheld.sort(),
  };
}
