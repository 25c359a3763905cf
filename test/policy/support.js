// A world with policy files in it. Commands given to it are judged, never executed.
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { explainedErrors, resolvePolicy } from '../../src/state/policy/resolve.ts';
import { judge } from '../support/judge.js';
import { makeWorld } from '../support/world.js';

const textOf = (policy) => (typeof policy === 'string' || Buffer.isBuffer(policy) ? policy : JSON.stringify(policy));

/** `user` and `project` are YAML, or objects. The world is removed when the test ends. */
export function policyWorld({ user, project, files } = {}) {
  const world = makeWorld(files);
  onTestFinished(world.remove);
  const stateDir = join(world.home, '.curfew');
  const load = ({ env, ...options } = {}) => {
    const loaded = resolvePolicy({ stateDir, startDir: world.project, env: { ...world.env, ...env }, ...options });
    return { ...loaded, problems: explainedErrors(loaded) };
  };
  const extended = {
    ...world,
    stateDir,
    userFile: join(stateDir, 'policy.yaml'),
    projectFile: join(world.project, '.curfew.yaml'),
    setUser: (policy) => world.put({ '.curfew/policy.yaml': textOf(policy) }),
    setProject: (policy) => world.put({ 'project/.curfew.yaml': textOf(policy) }),
    load,
    /** What the policy's own entries make of a call, whatever the built-in rules say. */
    verdict(what, options) {
      const { policy, problems } = load(options);
      if (problems.length > 0) throw new Error(problems.join('\n'));
      const own = judge(world, what, { policy }).findings.filter(({ rule }) => /^(policy-|sensitive-path)/.test(rule));
      return own[0]?.verdict ?? 'pass';
    },
  };
  if (user !== undefined) extended.setUser(user);
  if (project !== undefined) extended.setProject(project);
  return extended;
}

/** The verdict for each key of `expected`, to compare with it as a whole. */
export const verdictsFor = (world, expected) =>
  Object.fromEntries(Object.keys(expected).map((command) => [command, world.verdict(command)]));
