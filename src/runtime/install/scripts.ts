// The two scripts in the state folder. They outlive the package and the Node that wrote them, and suit Bash 3.2.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../../base/atomic-write.js';
import { shellQuoted as quoted } from '../../base/text.js';
import { adapterNamed } from '../../guard/agents/index.js';
import { UNSAFE_VARIABLES } from '../../guard/hook/environment.js';
import { shimPathIn, unhookPathIn } from '../../state/installation/paths.js';
import type { Installation } from '../../state/installation/record.js';
import { relayToDaemon } from './relay.js';

export interface Runtime {
  readonly node: string;
  /** The package's folder of bundles. */
  readonly dist: string;
  readonly home: string;
}

/** The scripts' own, which must neither come from the environment nor be passed on in it. */
const OWN_VARIABLES = '_state _node _dist _policy _id _payload _exports _large _more _output';

/** Below the home folder: nvm, fnm, mise, asdf and Volta. */
const VERSION_MANAGERS = [
  '.nvm/versions/node/*/bin',
  '.local/share/fnm/node-versions/*/installation/bin',
  'Library/Application\\ Support/fnm/node-versions/*/installation/bin',
  '.local/share/mise/installs/node/*/bin',
  '.asdf/installs/nodejs/*/bin',
  '.volta/bin',
];

export function writeScripts(stateDir: string, installation: Installation, runtime: Runtime): void {
  const [shim, unhook] = [shimPathIn(stateDir), unhookPathIn(stateDir)];
  const header = headerOf(stateDir, installation, runtime);
  mkdirSync(dirname(shim), { recursive: true, mode: 0o700 });
  writeAtomically(`${unhook}.cjs`, readFileSync(join(runtime.dist, 'unhook.cjs')));
  writeAtomically(unhook, header + unhookBody(installation, runtime), { mode: 0o700 });
  writeAtomically(shim, header + shimBody(installation, runtime), { mode: 0o700 });
}

/** An upgrade in place leaves the old scripts, with the old relay. */
export function renewScripts(stateDir: string, installation: Installation, runtime: Runtime): void {
  const shim = readFileSync(shimPathIn(stateDir), 'utf8');
  const isOwn = shim.includes(`_dist=${quoted(runtime.dist)}\n`);
  if (installation.daemon && isOwn && !shim.includes(decide(installation)))
    writeScripts(stateDir, installation, runtime);
}

const programAt = (name: string, { searchPath }: Installation): string =>
  ['/bin', ...searchPath].map((folder) => join(folder, name)).find(existsSync) ?? `/bin/${name}`;

const headerOf = (
  stateDir: string,
  installation: Installation,
  { node }: Runtime,
): string => `#!${programAt('bash', installation)} -p
# Written by \`curfew install-hook\`. With -p, Bash ignores BASH_ENV, SHELLOPTS and exported functions.
unset TMOUT ${OWN_VARIABLES}
_state=${quoted(stateDir)} _node=${quoted(node)}
`;

const beforeStartingNode = ({ libraryPath }: Installation): string =>
  `unset ${UNSAFE_VARIABLES.join(' ')} \${!LD_@} \${!DYLD_@}
${libraryPath ? `export LD_LIBRARY_PATH=${quoted(libraryPath)}\n` : ''}`;

function foldersToSearch({ searchPath }: Installation, { home }: Runtime): string {
  const fixed = new Set([...searchPath, '/opt/homebrew/bin', '/usr/local/bin', '/usr/bin']);
  return [...[...fixed].map(quoted), ...VERSION_MANAGERS.map((folder) => `${quoted(home)}/${folder}`)].join(
    ' \\\n    ',
  );
}

/**
 * A parent's number tells the hook that there should be a daemon. The relay reads the payload, so it runs only where
 * Node can take over.
 */
function decide(installation: Installation): string {
  const hook = '"$_node" "$_dist/hook.cjs" "$_state" "$_policy" "$1" "$2"';
  const isInstalled = '[[ -x $_node && -f $_dist/hook.cjs ]]';
  const ifInstalled = `${beforeStartingNode(installation)}if ${isInstalled}; then`;
  if (!installation.daemon) return `${ifInstalled}\n  exec ${hook}\nfi\n`;
  const cat = programAt('cat', installation);
  return `${relayToDaemon(cat)}${isInstalled} && _relay "$1" "$2" 4>&2 2>/dev/null

${ifInstalled}
  [[ \${_payload+read} ]] || exec ${hook} $PPID
  { kill -KILL %% && wait %%; } 2>/dev/null
  { printf %s "$_payload"; ${quoted(cat)}; } 2>/dev/null | ${hook} $PPID $_id
  exit
fi
`;
}

function shimBody(installation: Installation, runtime: Runtime): string {
  const gates = installation.registrations
    .filter(({ failClosed }) => failClosed)
    .flatMap(({ agent }) => adapterNamed(agent)?.gates.map((gate) => quoted(`${agent} ${gate}`)) ?? []);
  const missing = 'Curfew is hooked into this agent, but its package or Node.js is gone';
  const fix =
    'The user can reinstall it and run \\`curfew install-hook\\`, or remove its hooks by running $_state/bin/unhook';
  const refusal = `  ${[...new Set(gates)].join(' | ')})
    echo "${missing}, so every tool call is refused. ${fix}" >&2
    exit 2 ;;
`;
  return `_dist=${quoted(runtime.dist)}
_policy=${quoted(installation.policyFile ?? '')}

${decide(installation)}
# Node or the package has moved. Whichever copy still runs rewrites this script.
relink() {
  /usr/bin/env -i HOME=${quoted(runtime.home)} CURFEW_HOME="$_state" PATH="$folder:"${quoted(installation.searchPath.join(':'))} \\
    "$@" install-hook --relink </dev/null >/dev/null 2>&1
}
if [[ $3 != relinked ]]; then
  for folder in ${foldersToSearch(installation, runtime)}; do
    if { [[ -x $folder/curfew ]] && relink "$folder/curfew"; } ||
      { [[ -x $folder/node && -f $_dist/cli.cjs ]] && relink "$folder/node" "$_dist/cli.js"; }; then
      exec "$_state/bin/hook" "$1" "$2" relinked
    fi
  done
fi

case "$1 $2" in
${gates.length > 0 ? refusal : ''}  *' '[sS]essionStart)
    echo "${missing}. ${fix}" >&2
    exit 1 ;;
esac
`;
}

function unhookBody(installation: Installation, runtime: Runtime): string {
  return `${beforeStartingNode(installation)}
for folder in "\${_node%/*}" ${foldersToSearch(installation, runtime)}; do
  if "$folder/node" -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; then
    exec "$folder/node" "$_state/bin/unhook.cjs" "$_state"
  fi
done

printf '#!/bin/sh\\n' >"$_state/bin/hook"
echo "No Node.js was found to edit the agents' settings with, so the hook was emptied instead: it now lets every call through."
echo "To finish, remove the entries that name $_state/bin/hook from:"
printf '  %s\\n' ${installation.registrations.map(({ file }) => quoted(file)).join(' ')}
`;
}
