import { join } from 'node:path';
import { UserError } from '../../base/errors.js';
import { stateDirOf } from '../../base/state.js';
import { printable } from '../../base/text.js';
import { PROJECT_POLICY } from '../../state/policy/layer.js';
import { resolvePolicy } from '../../state/policy/resolve.js';
import { grantTrust, revokeTrust } from '../../state/policy/trust.js';
import { commandLine } from '../config-option.js';
import { projectPolicyFile } from './init.js';
import { entryLines } from './show.js';

export function trust({ revoke }: { revoke?: boolean }): void {
  const stateDir = stateDirOf(process.env);
  const file = projectPolicyFile();
  const { project, layers, errors, projectRoots } = resolvePolicy({ ...commandLine(), refresh: false });
  if (revoke) {
    for (const root of projectRoots) revokeTrust(stateDir, join(root, PROJECT_POLICY));
    console.log(printable(`${file} is not trusted: it can only tighten.`));
    return;
  }
  if (!project) {
    const none = `There is no ${file} to trust. \`curfew policy init --project\` writes one.`;
    throw new UserError(errors.find(({ message }) => message.startsWith(file))?.message ?? none);
  }
  grantTrust(stateDir, project);
  console.log(
    printable(`Trusted ${file}, in every work tree of the repository, until it or one of its plugins changes.`),
  );
  for (const line of entryLines(layers.flatMap(({ name, written }) => (name === file ? written : []))))
    console.log(line);
  console.log('`curfew trust --revoke` takes this back.');
}
