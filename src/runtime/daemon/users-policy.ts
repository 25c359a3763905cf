import type { Policy } from '../../core/model/policy.js';
import { readInstallation } from '../../state/installation/record.js';
import { loadPolicy } from '../../state/policy/load.js';

/** The hooks' policy without any project's part: the log is every project's, so none of them chooses where it goes. */
export function usersPolicy(stateDir: string): Policy {
  const { policyFile, home = process.env.HOME } = readInstallation(stateDir) ?? {};
  return loadPolicy({ stateDir, policyFile, projectRoots: [], env: { HOME: home }, underHook: true, refresh: false })
    .policy;
}
