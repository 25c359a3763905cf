// The command line that starts one of Curfew's own programs in a sandbox.

import { bundlePath } from '../../base/bundles.js';
import { UserError } from '../../base/errors.js';
import { systemProgram } from '../../base/system-program.js';
import { diskFiles } from '../../state/facts/files.js';
import { EXIT } from './inside/plan.js';
import { anonymousFile } from './kernel/descriptors.js';
import { BUBBLEWRAP_MISSING, NAMESPACES } from './probe.js';
import { mountArguments } from './view/mounts.js';
import type { View } from './view/view.js';

const FIRST_FD = 3;

export interface SandboxRequest {
  readonly view: View;
  readonly cwd: string;
  readonly ownNetwork: boolean;
  readonly script: string;
  /** For the script, from descriptor 3 on. */
  readonly fds: readonly number[];
}

export interface SandboxCommand {
  readonly argv: readonly string[];
  /** To be passed from descriptor 3 on, and then closed. */
  readonly fds: readonly number[];
}

export function sandboxCommand({ view, cwd, ownNetwork, script, ...request }: SandboxRequest): SandboxCommand {
  const bubblewrap = systemProgram('bwrap');
  if (!bubblewrap) throw new UserError(BUBBLEWRAP_MISSING, EXIT.cannotConfine);
  const fds = [...request.fds];
  const pass = (text: string): number => FIRST_FD + fds.push(anonymousFile(text)) - 1;
  const options = [
    ...NAMESPACES,
    ...(ownNetwork ? ['--unshare-net'] : []),
    ...['--die-with-parent', '--cap-drop', 'ALL', '--chdir', cwd],
    ...mountArguments(view, diskFiles(), pass),
  ];
  return {
    argv: [bubblewrap, '--args', `${pass(`${options.join('\0')}\0`)}`, '--', process.execPath, bundlePath(script)],
    fds,
  };
}
