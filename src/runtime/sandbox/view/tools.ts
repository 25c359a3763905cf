// What compilers, package managers and shells need from the home folder and from /etc, whatever the allow lists say.

import { closeSync, constants, mkdirSync, openSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { attempt } from '../../../base/errors.js';
import { foldersAbove, isBelow, isWithin } from '../../../base/paths.js';
import type { Facts } from '../../../core/model/facts.js';
import { words } from '../../../core/model/tables.js';
import { cacheFolders, toolchainFolders } from '../../../core/places/zones.js';
import type { ViewBuilder } from './builder.js';
import { READ_ONLY } from './objections.js';
import { MAX_SETTINGS_BYTES, showSettings } from './settings.js';

const SHELL_FILES =
  words(`.profile .bash_profile .bash_login .bashrc .bash_aliases .bash_logout .zshenv .zprofile .zshrc
  .zlogin .cargo/env`);
const SETTINGS =
  words(`.inputrc .vimrc .yarnrc .bunfig.toml .m2/settings.xml .m2/toolchains.xml .gradle/gradle.properties
  .cargo/config .cargo/config.toml .pip/pip.conf .condarc .gemrc .asdfrc`);
const IN_CONFIG_HOME = words('git/ignore git/attributes pnpm/rc pip/pip.conf uv/uv.toml go/env mise/config.toml');
/** Tools look for these in every folder above the project. */
const INHERITED = words(
  '.editorconfig .tool-versions .nvmrc .node-version .python-version CLAUDE.md AGENTS.md GEMINI.md',
);
const MORE_TOOLCHAINS = words('.terminfo .local/share/pipx .local/share/fonts .gradle/jdks .jdks');
/** Written on every build, beside the caches proper. */
const WORK_FOLDERS = words('.m2/wrapper .gradle/daemon .gradle/native .gradle/.tmp .local/state/pnpm');
const CARGO_LOCKS = words('.package-cache .package-cache-mutate');
const NPM_FOLDERS = words('_cacache _logs _npx');
const NPM_STAMP = '_update-notifier-last-checked';
/** Each names a toolchain, or certificates to trust. */
const LOCATING_VARIABLES = words(`JAVA_HOME MAVEN_HOME GOROOT RUSTUP_HOME NVM_DIR PYENV_ROOT VIRTUAL_ENV CONDA_PREFIX
  ANDROID_HOME NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE`);
/** Debian keeps parts of these programs in /etc, and links to them from /usr. */
const PARTS_IN_ETC = /^(java(-.*)?|maven|python3[\d.]*)$/;

const folderIn = (named: string | undefined, otherwise: string): string =>
  named && isAbsolute(named) ? named : otherwise;
const configHome = ({ env, home }: Facts): string => folderIn(env.XDG_CONFIG_HOME, `${home}/.config`);
const cargoHome = ({ env, home }: Facts): string => folderIn(env.CARGO_HOME, `${home}/.cargo`);
const pathFolders = ({ env }: Facts): string[] => (env.PATH ?? '').split(':').filter((folder) => isAbsolute(folder));

const isInstalled = (program: string, facts: Facts): boolean =>
  pathFolders(facts).some((folder) => facts.files.kind(join(folder, program)));

export const gitConfigFiles = (facts: Facts): string[] => [
  join(facts.home, '.gitconfig'),
  join(configHome(facts), 'git/config'),
];

export const partsInEtc = ({ files }: Facts): string[] =>
  files
    .list('/etc')
    .filter((name) => PARTS_IN_ETC.test(name))
    .map((name) => `/etc/${name}`);

/** The folder that a key of npm's or pnpm's settings names. */
function folderSetIn(settings: readonly string[], key: string, { files, home }: Facts): string | undefined {
  const text = settings.map((file) => files.text(file, MAX_SETTINGS_BYTES)).join('\n');
  return new RegExp(`^${key} *= *(.+?)\\s*$`, 'm').exec(text)?.[1]?.replace(/^~(?=\/)/, home);
}

/** Every npm command writes its log there. */
export function npmCache(facts: Facts): string {
  const { env, home } = facts;
  const chosen = env.npm_config_cache || env.NPM_CONFIG_CACHE || folderSetIn([`${home}/.npmrc`], 'cache', facts);
  return resolve(folderIn(chosen, `${home}/.npm`));
}

/** Only npm's own entries of a cache that was moved: under `npx`, the project's `.npmrc` may have chosen the folder. */
function inMovedNpmCache(names: readonly string[], facts: Facts): string[] {
  const cache = npmCache(facts);
  return cache === `${facts.home}/.npm` ? [] : names.map((name) => join(cache, name));
}

/** Where pnpm keeps its store outside. Undefined if that is on the project's own disk, apart from the home folder. */
function pnpmStore(facts: Facts): string | undefined {
  const { env, home, files, projectRoots } = facts;
  const [root = home] = projectRoots;
  if (!files.kind(join(root, 'pnpm-lock.yaml')) && !isInstalled('pnpm', facts)) return undefined;
  const chosen = folderSetIn([`${home}/.npmrc`, `${configHome(facts)}/pnpm/rc`], 'store-dir', facts);
  if (chosen) return isAbsolute(chosen) ? chosen : undefined;
  const pnpmHome = folderIn(env.PNPM_HOME, `${folderIn(env.XDG_DATA_HOME, `${home}/.local/share`)}/pnpm`);
  return attempt(() => statSync(home).dev === statSync(root).dev) ? `${pnpmHome}/store` : undefined;
}

/** Makes what a tool would make on its first use, which it cannot do inside. Failure means that it could not outside. */
export function makeCaches(facts: Facts): void {
  const { home } = facts;
  const hasCargo = isInstalled('cargo', facts);
  const folders = [
    folderIn(facts.env.XDG_CACHE_HOME, `${home}/.cache`),
    `${home}/.npm`,
    inMovedNpmCache(NPM_FOLDERS, facts),
    pnpmStore(facts) ?? [],
    hasCargo ? ['registry', 'git'].map((name) => join(cargoHome(facts), name)) : [],
    isInstalled('mvn', facts) ? `${home}/.m2/repository` : [],
    isInstalled('go', facts) ? `${home}/go/pkg` : [],
  ];
  for (const folder of folders.flat()) attempt(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  const locks = hasCargo ? CARGO_LOCKS.map((name) => join(cargoHome(facts), name)) : [];
  for (const file of [...locks, ...inMovedNpmCache([NPM_STAMP], facts)])
    attempt(() => closeSync(openSync(file, constants.O_CREAT, 0o644)));
}

export function openTools(view: ViewBuilder, facts: Facts): void {
  const { home, env, files, projectRoots } = facts;
  const inHome = (names: readonly string[]): string[] => names.map((name) => `${home}/${name}`);
  const store = pnpmStore(facts);
  const caches = [
    ...cacheFolders(home, env),
    ...inMovedNpmCache([...NPM_FOLDERS, NPM_STAMP], facts),
    ...inHome(WORK_FOLDERS),
    ...['registry', 'git', ...CARGO_LOCKS].map((name) => join(cargoHome(facts), name)),
    ...(store ? [store] : []),
  ];
  // A variable that names the home folder, or a folder of projects, names no toolchain.
  const isNarrow = (path: string): boolean =>
    ![home, ...projectRoots].some((wide) => isWithin(wide, files.realPath(path)));
  const onPath = pathFolders(facts).filter((folder) => isBelow(folder, home) && isNarrow(folder));
  const located = LOCATING_VARIABLES.flatMap((name) => env[name] ?? []).filter(
    (path) => isAbsolute(path) && isNarrow(path),
  );

  for (const path of [...toolchainFolders(home), ...inHome(MORE_TOOLCHAINS), ...located, ...onPath])
    view.show(path, READ_ONLY);
  for (const path of caches.filter((cache) => files.kind(cache) && isNarrow(cache))) {
    view.show(path, READ_ONLY);
    view.set(path, { access: 'write', exempt: true });
  }
  // A link in a folder that a run can write could have been left there to open something else.
  for (const folder of onPath.filter((one) => view.at(one).access === 'read'))
    for (const path of files.list(folder).map((name) => join(folder, name)))
      if (files.kind(path) === 'symlink' && files.kind(files.realPath(path)) === 'file') view.show(path, READ_ONLY);

  const above = foldersAbove(projectRoots[0] ?? '/').filter((folder) => isWithin(folder, home));
  const settings = [
    ...inHome(SETTINGS),
    ...gitConfigFiles(facts),
    join(cargoHome(facts), 'config.toml'),
    ...IN_CONFIG_HOME.map((name) => join(configHome(facts), name)),
    ...[...new Set([home, ...above])].flatMap((folder) => INHERITED.map((name) => join(folder, name))),
  ];
  for (const path of settings) showSettings(view, path, files);
  for (const path of inHome(SHELL_FILES)) showSettings(view, path, files, ':');
  if (store) pinPnpmStore(view, store, facts);
}

/** pnpm takes a store that it cannot link from for one on another disk, and would start a second one in the project. */
function pinPnpmStore(view: ViewBuilder, store: string, facts: Facts): void {
  const { files } = facts;
  const file = join(configHome(facts), 'pnpm/rc');
  // A file that is not there can be added only where the folder is the sandbox's own.
  if (!files.kind(file) && view.at(dirname(file)).access !== 'none') return;
  const settings = view.at(file).text ?? files.text(file, MAX_SETTINGS_BYTES) ?? '';
  view.set(file, { access: 'read', exempt: true, objection: READ_ONLY, text: `store-dir=${store}\n${settings}` });
}
