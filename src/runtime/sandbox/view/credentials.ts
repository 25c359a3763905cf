import { isBelow } from '../../../base/paths.js';
import type { Facts } from '../../../core/model/facts.js';
import { CREDENTIALS, type Credential } from '../../../core/model/policy.js';
import { credentialStores } from '../../../core/secrets/stores.js';
import type { ViewBuilder } from './builder.js';
import { filesOf, socketsOf } from './grants.js';
import { credential, RUNS_LATER } from './objections.js';

const MAX_CONFIG_BYTES = 256 * 1024;
const SSH_INCLUDES = '/etc/ssh/ssh_config.d';
const PUBLIC_IN_SSH = /\.pub$|^(config|config\.d|known_hosts|allowed_signers)$/;
const SECRET_LINE = /^(.*(_auth|_password|npmAuth)| *key *=).*$/gim;
const LOGIN_IN_ADDRESS = /(?<=:\/\/)[^/\s]*@/g;

/**
 * Hides every credential store but the granted ones, and those that `named` names exactly. Returns the grants that the
 * user has something for, but withheld.
 */
export function guardCredentials(
  view: ViewBuilder,
  granted: readonly Credential[],
  named: readonly string[],
  facts: Facts,
): Credential[] {
  const { home, env, files } = facts;
  const pathsOf = (grant: Credential): string[] => [...filesOf(grant, home), ...socketsOf(grant, env)];
  const grants = new Map(CREDENTIALS.flatMap((grant) => pathsOf(grant).map((path) => [path, grant] as const)));
  const open = granted.flatMap(pathsOf);
  const sockets = CREDENTIALS.flatMap((grant) => socketsOf(grant, env));
  const withheld = new Set<Credential | undefined>();

  for (const path of [...credentialStores(home), ...sockets].filter((store) => !open.includes(store))) {
    const real = files.realPath(path);
    if (named.includes(real)) continue;
    const grant = grants.get(path);
    const inner = named.filter((one) => isBelow(one, real)).map((one) => [one, view.at(one)] as const);
    // Without these settings a package manager would turn to the public registry, and install a stranger's package.
    const settings = grant === 'npm' ? files.text(path, MAX_CONFIG_BYTES) : undefined;
    const text = settings?.replace(SECRET_LINE, '').replace(LOGIN_IN_ADDRESS, '');
    if (text === undefined) view.hide(path, credential(grant));
    else view.set(path, { access: 'read', text, exempt: true, objection: credential('npm') });
    if (text === undefined ? files.kind(path) : text !== settings) withheld.add(grant);
    for (const [one, place] of inner) view.set(one, place);
  }
  for (const name of files.list(`${home}/.ssh`))
    if (PUBLIC_IN_SSH.test(name)) view.show(`${home}/.ssh/${name}`, RUNS_LATER);
  ownSshIncludes(view, facts);
  for (const path of open) view.show(path, RUNS_LATER);
  return CREDENTIALS.filter((grant) => withheld.has(grant));
}

/** Inside, root's files seem to belong to nobody, and ssh refuses to start if it has to include one. */
function ownSshIncludes(view: ViewBuilder, { files }: Facts): void {
  for (const path of files.list(SSH_INCLUDES).map((name) => `${SSH_INCLUDES}/${name}`)) {
    const text = files.text(path, MAX_CONFIG_BYTES);
    if (text !== undefined && view.at(path).access === 'read') view.set(path, { ...view.at(path), text });
  }
}
