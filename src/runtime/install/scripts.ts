// Writes the two scripts in the state folder, each from a header of variables and the .sh files beside this one.
// They outlive the package and the Node that wrote them, and suit Bash 3.2.
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../../base/atomic-write.js';
import { BUNDLE_ENDING, readBundle } from '../../base/code-cache.js';
import { adapterNamed, adapters } from '../../guard/agents/index.js';
import { UNSAFE_VARIABLES } from '../../guard/hook/environment.js';
import { PROTOCOL, SILENCE_SECONDS } from '../../state/installation/daemon-files.js';
import { shimPathIn, unhookPathIn } from '../../state/installation/paths.js';
import type { Installation } from '../../state/installation/record.js';
import hookScript from './hook.sh?raw';
import noArgumentsScript from './no-arguments.sh?raw';
import nodeScript from './node.sh?raw';
import relayScript from './relay.sh?raw';
import { assignments, codeOnly, gatesOf } from './script-text.js';
import { programAt } from './system.js';
import unhookScript from './unhook.sh?raw';

export interface Runtime {
  readonly node: string;
  /** The package's folder of bundles. */
  readonly dist: string;
  readonly home: string;
}

/** Past this, Node reads a payload so much faster than Bash that it is worth starting. */
const MAX_RELAYED_BYTES = 2 * 2 ** 20;

const USUAL_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/usr/bin'];

export function writeScripts(stateDir: string, installation: Installation, runtime: Runtime): void {
  const shim = shimPathIn(stateDir);
  const unhook = unhookPathIn(stateDir);
  const header = headerOf(stateDir, installation, runtime);
  const settings = assignments({ _settings: installation.registrations.map(({ file }) => file) });
  mkdirSync(dirname(shim), { recursive: true, mode: 0o700 });
  writeAtomically(`${unhook}.cjs`, readBundle(join(runtime.dist, 'unhook.cjs')));
  writeAtomically(unhook, header + settings + nodeCode() + codeOnly(unhookScript), { mode: 0o700 });
  writeAtomically(shim, header + hookCode(installation), { mode: 0o700 });
}

/** An upgrade in place leaves the old scripts, with the old relay. */
export function renewScripts(stateDir: string, installation: Installation, runtime: Runtime): void {
  const shim = readFileSync(shimPathIn(stateDir), 'utf8');
  const isOwn = shim.includes(assignments({ _dist: runtime.dist }));
  const isCurrent = shim.endsWith(hookCode(installation));
  if (installation.daemon && isOwn && !isCurrent) writeScripts(stateDir, installation, runtime);
}

/** What differs from one installation to the next. */
function headerOf(stateDir: string, installation: Installation, runtime: Runtime): string {
  const variables = assignments({
    _state: stateDir,
    _node: runtime.node,
    _dist: runtime.dist,
    _home: runtime.home,
    _policy: installation.policyFile ?? '',
    _daemon: installation.daemon ? 'yes' : '',
    _cat: programAt('cat', installation.searchPath) ?? '/bin/cat',
    _libraries: installation.libraryPath ?? '',
    _path: installation.searchPath.join(':'),
    _folders: [...new Set([...installation.searchPath, ...USUAL_FOLDERS])],
    _gates: closedGates(installation),
  });
  // The scripts read these before they set them, so none may come from the environment.
  return `#!${programAt('bash', installation.searchPath) ?? '/bin/bash'} -p
# Written by \`curfew install-hook\`. With -p, Bash ignores BASH_ENV, SHELLOPTS and exported functions.
unset TMOUT _input _id _payload _exports _large _more _output
${variables}`;
}

/** Each `AGENT EVENT` at which a hook that cannot run refuses the call. */
function closedGates({ registrations, managed }: Installation): string[] {
  const closed = registrations.flatMap(({ agent, failClosed }) => (failClosed && adapterNamed(agent)) || []);
  return (managed?.failClosed ? adapters : closed).flatMap(gatesOf);
}

const nodeCode = (): string => assignments({ _unsafe: UNSAFE_VARIABLES }) + codeOnly(nodeScript);

/** What differs only from one version of Curfew to the next. */
function hookCode({ daemon }: Installation): string {
  const relay = assignments({ _protocol: PROTOCOL, _timeout: SILENCE_SECONDS, _limit: MAX_RELAYED_BYTES });
  const withoutDaemon = nodeCode() + assignments({ _ending: BUNDLE_ENDING }) + codeOnly(hookScript);
  return codeOnly(noArgumentsScript) + (daemon ? relay + codeOnly(relayScript) : '') + withoutDaemon;
}
