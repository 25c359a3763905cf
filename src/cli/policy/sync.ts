import { messageOf, UserError } from '../../base/errors.js';
import { stateDirOf } from '../../base/state.js';
import { printable } from '../../base/text.js';
import { copyOf } from '../../state/policy/remote/copy.js';
import { sync } from '../../state/policy/remote/sync.js';
import { resolvePolicy } from '../../state/policy/resolve.js';
import { commandLine } from '../config-option.js';

export async function syncAll(): Promise<void> {
  const stateDir = stateDirOf(process.env);
  const { remotes, errors, notices } = resolvePolicy({ ...commandLine(), refresh: false });
  if (remotes.length === 0)
    throw new UserError(
      [
        ...errors.map(({ message }) => message),
        ...notices,
        'Nothing to fetch: no trusted policy here has `extends`.',
      ].join('\n'),
    );
  const failures: string[] = [];
  for (const remote of remotes) {
    try {
      console.log(printable(`${remote.url}: ${await sync(stateDir, remote)}`));
    } catch (error) {
      const standIn = copyOf(stateDir, remote) ? 'The last good copy stays in force.' : 'Until it is, every call asks.';
      failures.push(`${messageOf(error)}\n${standIn}`);
    }
  }
  if (failures.length > 0) throw new UserError(failures.join('\n'), 1);
}
