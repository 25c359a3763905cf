// Puts past calls to the same decision function that the hook uses.
import type { Environment } from '../../base/environment.js';
import { UserError } from '../../base/errors.js';
import { isWithin } from '../../base/paths.js';
import { homeOf } from '../../base/state.js';
import type { Decision } from '../../core/model/decision.js';
import type { Facts } from '../../core/model/facts.js';
import type { Policy } from '../../core/model/policy.js';
import { judge } from '../../guard/judge/index.js';
import { machineFacts } from '../../state/facts/index.js';
import { resolvePolicy } from '../../state/policy/resolve.js';
import type { PastCall } from './transcript.js';

interface FolderContext {
  readonly facts: Facts;
  readonly inForce: Policy;
  readonly candidate?: Policy;
}

export class PastCallJudge {
  /** What the verdicts leave out. */
  readonly notices = new Set<string>();
  private readonly folderContexts = new RecentCache<FolderContext>(100);

  /** Throws if the user's policy or the candidate is broken: verdicts under a stand-in would mislead. */
  constructor(
    private readonly env: Environment,
    private readonly config: string | undefined,
    private readonly candidateFile: string | undefined,
  ) {
    for (const file of new Set([config, candidateFile])) {
      const [error] = resolvePolicy({ env, config: file, refresh: false }).errors;
      if (error) throw new UserError(`${error.message}\nPut that right and scan again.`);
    }
  }

  /** `startDir` is the session's, which a subagent shares. */
  judge({ call }: PastCall, startDir: string): { inForce: Decision; candidate?: Decision } {
    const { facts, inForce, candidate } = this.folderContexts.getOrMake(startDir, () => this.settingFor(startDir));
    return {
      inForce: judge(call, { facts, policy: inForce }),
      candidate: candidate && judge(call, { facts, policy: candidate }),
    };
  }

  private settingFor(startDir: string): FolderContext {
    const facts = pastFacts(startDir, this.env);
    const policyIn = (file: string | undefined): Policy => {
      const { policy, errors } = resolvePolicy({ env: this.env, config: file, startDir, refresh: false });
      for (const { message } of errors)
        this.notices.add(`${message.split('\n')[0]} (scanned without this version of the file)`);
      if (policy.plugins.length > 0) this.notices.add('Policy plugins are not run on past calls.');
      return { ...policy, incomplete: undefined, plugins: [] };
    };
    const { candidateFile } = this;
    return {
      facts,
      inForce: policyIn(this.config),
      candidate: candidateFile === undefined ? undefined : policyIn(candidateFile),
    };
  }
}

/**
 * Facts for a call made at some earlier time. Where things are (home, the project) is taken from today.
 * What files, git and variables held then is unknown, and what they hold today is no evidence of it.
 */
function pastFacts(startDir: string, env: Environment): Facts {
  const { home, projectRoots, tempRoots, stateDir, ownPaths } = machineFacts({ startDir, env });
  const spelledHome = homeOf(env);
  return {
    home,
    projectRoots,
    tempRoots,
    stateDir,
    ownPaths,
    env: { HOME: spelledHome, USER: env.USER, TMPDIR: env.TMPDIR },
    files: {
      kind: () => undefined,
      realPath: (path) => (isWithin(path, spelledHome) ? home + path.slice(spelledHome.length) : path),
      list: () => [],
      text: () => undefined,
    },
  };
}

/** A map that forgets what has not been touched for at least `capacity` other keys. */
export class RecentCache<Value> {
  private current = new Map<string, Value>();
  private previous = new Map<string, Value>();

  constructor(private readonly capacity: number) {}

  /** The value remembered for `key`, or else a new one, which is remembered from now on. */
  getOrMake(key: string, make: () => Value): Value {
    const value = this.current.get(key) ?? this.previous.get(key) ?? make();
    if (this.current.size >= this.capacity) {
      this.previous = this.current;
      this.current = new Map();
    }
    this.current.set(key, value);
    return value;
  }
}
