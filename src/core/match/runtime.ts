// What an agent needs in order to work at all, and so need not be repeated in every allow list.

import { agentDataFolders, agentHomeFiles, profiles } from '../model/agents/index.js';
import { words } from '../model/tables.js';

export interface RuntimeSet {
  /** Programs here can be run. Under `curfew run` they and their libraries can also be read. */
  readonly programs: readonly string[];
  /** Read and written. */
  readonly devices: readonly string[];
  /** The agents' own state: read and written. The built-in rules still guard the settings in it. */
  readonly agentState: readonly string[];
  /** Shells, whose commands are judged one by one, and their built-in commands. */
  readonly commands: readonly string[];
  /** Under `curfew run` only: what programs read to find libraries, users, hosts and certificates. */
  readonly systemFiles: readonly string[];
  /** Under `curfew run` only: the agents' model and sign-in services, on port 443. */
  readonly modelHosts: readonly string[];
}

export const runtimeSet = (home: string): RuntimeSet => ({
  programs: [
    ...words('/usr /bin /sbin /lib /lib32 /lib64 /opt/homebrew /nix/store /snap /home/linuxbrew'),
    ...words('.nvm .volta .asdf .pyenv .rustup .cargo/bin .local/share/mise .local/share/fnm').map(
      (name) => `${home}/${name}`,
    ),
  ],
  devices: words('null zero random urandom tty stdin stdout stderr fd').map((name) => `/dev/${name}`),
  agentState: [
    ...profiles.map(({ folder }) => `${home}/${folder}`),
    ...agentHomeFiles(home),
    ...agentDataFolders(home, {}),
  ],
  commands: words(
    `sh bash dash zsh env sleep : . [ break builtin cd command continue declare echo eval exec exit export false getopts
    local popd printf pushd pwd read readonly return set shift source test trap true type unset wait`,
  ),
  systemFiles: words(
    `ld.so.cache ld.so.conf ld.so.conf.d alternatives passwd group nsswitch.conf hosts resolv.conf gai.conf services
    localtime os-release gitconfig terminfo ssl/certs ssl/openssl.cnf ca-certificates pki/tls/certs pki/ca-trust`,
  ).map((name) => `/etc/${name}`),
  modelHosts: profiles.flatMap(({ modelHosts }) => words(modelHosts)),
});
