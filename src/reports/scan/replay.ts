// Puts past calls to the same decision function that the hook uses.

import { UserError } from '../../base/errors.js';
import type { Environment } from '../../base/state.js';
import { stateDirOf } from '../../base/state.js';
import type { Decision } from '../../core/model/decision.js';
import type { Facts } from '../../core/model/facts.js';
import type { Policy } from '../../core/model/policy.js';
import { decide } from '../../core/rules/decide.js';
import { loadPolicy } from '../../state/policy/load.js';
import { pastFacts } from './past-facts.js';
import { Recent } from './recent.js';
import type { PastCall } from './transcript.js';

interface Setting {
  readonly facts: Facts;
  readonly inForce: Policy;
  readonly candidate?: Policy;
}

export class Replay {
  /** What the verdicts leave out. */
  readonly notices = new Set<string>();
  readonly #settings = new Recent<Setting>(100);

  /** Throws if the user's policy or the candidate is broken: verdicts under a stand-in would mislead. */
  constructor(
    private readonly env: Environment,
    private readonly candidateFile: string | undefined,
  ) {
    for (const file of new Set([undefined, candidateFile])) {
      const [fault] = this.#load([], file).faults;
      if (fault) throw new UserError(`${fault}\nPut that right and scan again.`);
    }
  }

  /** `startDir` is the session's, which a subagent shares. */
  judge({ call }: PastCall, startDir: string): { inForce: Decision; candidate?: Decision } {
    const { facts, inForce, candidate } = this.#settings.getOrMake(startDir, () => this.#settingFor(startDir));
    return { inForce: decide(call, facts, inForce), candidate: candidate && decide(call, facts, candidate) };
  }

  #load(projectRoots: readonly string[], policyFile: string | undefined) {
    return loadPolicy({ stateDir: stateDirOf(this.env), policyFile, projectRoots, env: this.env, refresh: false });
  }

  #settingFor(startDir: string): Setting {
    const facts = pastFacts(startDir, this.env);
    const policyIn = (file: string | undefined): Policy => {
      const { policy, faults } = this.#load(facts.projectRoots, file);
      for (const fault of faults)
        this.notices.add(`${fault.split('\n')[0]} (scanned without this version of the file)`);
      if (policy.plugins.length > 0) this.notices.add('Policy plugins are not run on past calls.');
      return { ...policy, incomplete: undefined };
    };
    const { candidateFile } = this;
    return {
      facts,
      inForce: policyIn(undefined),
      candidate: candidateFile === undefined ? undefined : policyIn(candidateFile),
    };
  }
}
