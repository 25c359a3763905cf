// Git's configuration as git itself reads it, and which changes to it cannot launch a program.
import { systemProgram } from '../../base/system-program.js';

export const MAX_GIT_CONFIG_BYTES = 1024 * 1024;

export const HUSKY = '.husky';
/** What Husky points `core.hooksPath` to. Each file in it starts the hook of the same name in the folder above. */
export const HUSKY_STUBS = '.husky/_';

/** An allow list: new keys that name a program come with every release of git. */
const HARMLESS_KEYS = [
  /^(user|author|committer|color|advice|index)\./,
  /^core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|precomposeunicode)$/,
  /^core\.(autocrlf|eol|safecrlf|quotepath|longpaths|sparsecheckout|sparsecheckoutcone|untrackedcache)$/,
  /^branch\..+\.(remote|pushremote|merge|rebase|description|gh-merge-base|vscode-merge-base)$/,
  /^remote\..+\.(url|pushurl|fetch|push|tagopt|prune|mirror|promisor|partialclonefilter|gh-resolved)$/,
  /^submodule\.(active|.+\.(url|active|branch))$/,
  /^extensions\.(objectformat|refstorage|worktreeconfig|relativeworktrees)$/,
  /^(pull\.(rebase|ff)|push\.(default|autosetupremote|followtags)|fetch\.prune|merge\.(ff|conflictstyle))$/,
  /^((commit|tag)\.gpgsign|rebase\.auto(stash|squash)|rerere\.enabled|init\.defaultbranch|(gc|maintenance)\.auto)$/,
  /^diff\.(algorithm|renames|renamelimit|context|colormoved|colormovedws|mnemonicprefix|noprefix|indentheuristic|submodule)$/,
  /^(fetch\.(parallel|prunetags|writecommitgraph)|merge\.(renames|renamelimit|log|stat|autostash)|submodule\.(recurse|fetchjobs))$/,
  /^(blame\.(ignorerevsfile|mark\w+|date|showemail)|log\.(date|decorate|follow|abbrevcommit)|(branch|tag)\.sort)$/,
  /^(status|column|feature|pack|checkout|grep|apply)\.\w+$/,
  /^(core\.(abbrev|whitespace|commentchar|compression|preloadindex|commitgraph)|commit\.(verbose|cleanup))$/,
  /^(rebase\.(updaterefs|abbreviatecommands|stat)|rerere\.autoupdate|remote\.pushdefault|branch\.autosetup(merge|rebase))$/,
  /^lfs\.(repositoryformatversion|.+\.(access|locksverify))$/,
];

export type GitSetting = readonly [key: string, value: string];

/** Undefined if git cannot read the text. Includes are not followed. */
export function parseGitConfig(text: string | Buffer): GitSetting[] | undefined {
  const { status, stdout } = process
    .getBuiltinModule('node:child_process')
    .spawnSync(systemProgram('git') ?? '/usr/bin/git', ['config', '--file=-', '--list', '-z'], {
      input: text,
      encoding: 'utf8',
      cwd: '/',
      env: { GIT_CONFIG_NOSYSTEM: '1' },
      maxBuffer: 16 * MAX_GIT_CONFIG_BYTES,
    });
  if (status !== 0) return undefined;
  return stdout
    .split('\0')
    .slice(0, -1)
    .map((entry) => entry.split('\n'))
    .map(([key = '', ...value]) => [key, value.join('\n')]);
}

/** The first key that was added, removed or changed and is not known to be harmless. */
export function riskyChange(
  before: readonly GitSetting[],
  after: readonly GitSetting[],
  isSubmodule: boolean,
): string | undefined {
  const isHarmless = ([key, value]: GitSetting): boolean =>
    (isSubmodule && key === 'core.worktree') ||
    // `helper::address` runs a program, and a leading dash would pass an option to one.
    (HARMLESS_KEYS.some((harmless) => harmless.test(key)) && !/^(-|[\w+.-]+::)/.test(value));
  const hasHooksPath = before.some(([key]) => key === 'core.hookspath');
  const installsHusky = ([key, value]: GitSetting): boolean =>
    !hasHooksPath && !isSubmodule && key === 'core.hookspath' && [HUSKY, HUSKY_STUBS].includes(value);
  const [old, current] = [before, after].map((settings) =>
    settings.filter((setting) => !isHarmless(setting) && !installsHusky(setting)),
  );
  const missingFrom =
    (others: readonly GitSetting[] = []) =>
    (setting: GitSetting) =>
      !others.some(([key, value]) => key === setting[0] && value === setting[1]);
  return (current?.find(missingFrom(old)) ?? old?.find(missingFrom(current)))?.[0];
}
