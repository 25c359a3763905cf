// Puts past calls to the same decision function that the hook uses.

import type { Environment } from '../../base/environment.js';
import { UserError } from '../../base/errors.js';
import type { Decision } from '../../core/model/decision.js';
import type { Facts } from '../../core/model/facts.js';
import type { Policy } from '../../core/model/policy.js';
import { judge } from '../../guard/judge/index.js';
import { resolvePolicy } from '../../state/policy/resolve.js';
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
  private readonly settings = new Recent<Setting>(100);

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
    const { facts, inForce, candidate } = this.settings.getOrMake(startDir, () => this.settingFor(startDir));
    return {
      inForce: judge(call, { facts, policy: inForce }),
      candidate: candidate && judge(call, { facts, policy: candidate }),
    };
  }

  private settingFor(startDir: string): Setting {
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
