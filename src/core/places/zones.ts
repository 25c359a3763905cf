import type { Environment } from '../../base/environment.js';
import { isWithin } from '../../base/paths.js';
import { rememberedFor } from '../../base/remembered.js';
import type { Facts } from '../model/facts.js';
import type { Policy } from '../model/policy.js';
import { words } from '../model/tables.js';
import { agentFolders, agentNoteFolders } from './agents.js';

export type Zone =
  | 'project'
  | 'temp'
  /** Downloaded or computed, and made again when missing. */
  | 'cache'
  /** The agent's own plans, memory and tasks. */
  | 'agent'
  /** Compilers, installed packages and skills: in scope to read. */
  | 'toolchain'
  | 'system'
  | 'device'
  | 'outside';

const SYSTEM = words(`/bin /boot /etc /lib /lib32 /lib64 /libx32 /nix /opt /proc /run /sbin /snap /sys /usr /var
  /Applications /Library /System /private/etc /private/var`);
const CACHES = words(`.cache Library/Caches Library/Developer/Xcode/DerivedData .npm .pnpm-store .local/share/pnpm/store
  Library/pnpm/store .yarn/berry/cache .yarn/cache .bun/install/cache .cargo/registry .cargo/git go/pkg .m2/repository
  .gradle/caches .gradle/wrapper .ivy2/cache .nuget/packages .pub-cache .composer/cache .node-gyp .ccache`);
const TOOLCHAINS =
  words(`.nvm .fnm .volta .asdf .pyenv .rbenv .rvm .gem .sdkman .rustup .cargo/bin .bun .deno .ghcup .opam
  go/bin .local/bin .local/lib .local/pipx .local/share/mise .local/share/uv .local/share/pnpm .local/share/fnm
  .local/share/virtualenvs .virtualenvs .conda miniconda3 miniforge3 anaconda3 .npm-global .agents/skills`);

export const toolchainFolders = (home: string): string[] => TOOLCHAINS.map((folder) => `${home}/${folder}`);

export const cacheFolders = (home: string, env: Environment): string[] => [
  ...CACHES.map((folder) => `${home}/${folder}`),
  ...(env.XDG_CACHE_HOME?.startsWith('/') && !isWithin(home, env.XDG_CACHE_HOME) ? [env.XDG_CACHE_HOME] : []),
];

type Roots = readonly (readonly [Zone, readonly string[]])[];

/** Every call asks, and the answer changes only with these variables. */
let latest: { readonly key: string; readonly roots: Roots } | undefined;

const fixedRoots = rememberedFor(({ home, env }: Facts): Roots => {
  const agents = agentFolders(home, env);
  const key = [home, env.XDG_CACHE_HOME, ...agents].join('\0');
  if (latest?.key === key) return latest.roots;
  const skills = agents.flatMap((folder) => [`${folder}/skills`, `${folder}/plugins`]);
  const roots: Roots = [
    ['outside', [home]],
    ['cache', cacheFolders(home, env)],
    ['agent', agentNoteFolders(home, env)],
    ['toolchain', [...toolchainFolders(home), ...skills]],
    ['system', SYSTEM],
    ['device', ['/dev']],
  ];
  latest = { key, roots };
  return roots;
});

/** One user's temp or cache folder, when the path lies below it. The folders above hold every user's. */
const MACOS_TEMP = /^(\/private)?\/var\/folders\/([^/]+\/){1,2}[TC](?=\/)/;

/** The innermost place that holds a path: a project inside a temp folder is a project. */
export function zoneOf(path: string, facts: Facts, policy?: Pick<Policy, 'scope'>): Zone {
  let found: Zone = 'outside';
  let length = 0;
  const consider = (zone: Zone, roots: readonly string[]): void => {
    for (const root of roots) {
      if (root.length <= length || !isWithin(path, root)) continue;
      found = zone;
      length = root.length;
    }
  };
  consider('project', policy?.scope ?? []);
  consider('project', facts.projectRoots);
  consider('temp', facts.tempRoots);
  consider('temp', MACOS_TEMP.exec(path)?.slice(0, 1) ?? []);
  for (const [zone, roots] of fixedRoots(facts)) consider(zone, roots);
  return found;
}

const VITAL = new Set(
  [
    ...SYSTEM,
    ...words(`/ /dev /home /root /Users /private /srv /mnt /media /Volumes /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec
    /usr/include /usr/share /usr/local /var/lib /System/Library /mnt/c /mnt/c/Users /mnt/c/Windows /System/Volumes
    /System/Volumes/Data`),
  ].map((path) => path.toLowerCase()),
);

/** `/`, a home folder or a system tree: a folder that the machine or its user cannot do without. */
export const isVital = (path: string, { home, projectRoots }: Pick<Facts, 'home' | 'projectRoots'>): boolean =>
  !projectRoots.includes(path) &&
  (VITAL.has(path.toLowerCase()) || isWithin(home, path) || /^\/(home|Users|mnt\/c\/Users)\/[^/]+$/i.test(path));

/** A disk, or the kernel's memory. */
export const isRawDevice = (path: string): boolean =>
  /^\/dev\/((s|h|v|xv)d[a-z]|nvme\d|mmcblk\d|r?disk|loop\d|md\d|dm-|mapper\/|n?a?da\d|nbd\d|mtd|zvol\/|block\/|root$|k?mem$|port$)/.test(
    path,
  ) || path === '/proc/sysrq-trigger';

/** A home folder, `/` or a temp root is never looked through. */
export const isScannable = (path: string, facts: Facts): boolean =>
  !isWithin(facts.home, path) && !isVital(path, facts) && !facts.tempRoots.includes(path);
