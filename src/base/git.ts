// Runs git so that nothing in a repository's config, which the agent can write, gets to launch a program.

import { existsSync, readFileSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Environment } from './environment.js';
import { attempt, GitError, GitRefusal, messageOf } from './errors.js';
import { pathOf } from './file-names.js';
import { isWithin } from './paths.js';

const SWITCHED_OFF = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'log.showSignature=false', 'gc.auto=0'];
/** Settings that would change what the answers mean. */
const PLAIN = ['core.quotePath=false', 'color.ui=false', 'diff.relative=false', 'log.follow=false'];
/** These read files through the filters that the config names. */
const FILTERING = new Set(['status', 'diff-files', 'update-index', 'read-tree', 'add']);
const TIMEOUT_MS = 4000;
const MAX_CONFIG_BYTES = 2 ** 16;
const MAX_CONFIGS = 32;
const MAX_OUTPUT_BYTES = 2 ** 30;

export interface GitPlace {
  readonly cwd: string;
  readonly gitDir: string;
  /** Absent where only git's own data is wanted. */
  readonly root?: string;
  readonly env: Environment;
  readonly timeoutMs?: number;
}

export interface GitOptions {
  readonly input?: string | Buffer;
  /** Exit status 1 means "none". */
  readonly mayBeEmpty?: boolean;
  readonly maxBytes?: number;
}

export function gitBytes(place: GitPlace, args: readonly string[], options: GitOptions = {}): Buffer {
  const settings = [...SWITCHED_OFF, ...PLAIN, ...(FILTERING.has(args[0] ?? '') ? withoutFilters(place) : [])];
  const layout = [`--git-dir=${place.gitDir}`, ...(place.root ? [`--work-tree=${place.root}`] : [])];
  // Loaded here because most calls never need git.
  const { status, stdout, stderr, error } = process
    .getBuiltinModule('node:child_process')
    .spawnSync('git', ['--no-pager', ...layout, ...settings.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: place.cwd,
      env: environmentOf(place),
      input: options.input ?? '',
      timeout: place.timeoutMs ?? TIMEOUT_MS,
      maxBuffer: options.maxBytes ?? MAX_OUTPUT_BYTES,
    });
  if (!error && (status === 0 || (status === 1 && options.mayBeEmpty))) return stdout;
  if (error || status === null)
    throw new GitError(`git ${args[0]} failed: ${error ? messageOf(error) : 'it was ended'}`);
  throw new GitRefusal(`git ${args[0]} failed: ${stderr.toString().trim()}`);
}

export const gitText = (place: GitPlace, args: readonly string[], options?: GitOptions): string =>
  gitBytes(place, args, options).toString();

/** Trimmed. Undefined if git says "none". */
export const gitAnswer = (place: GitPlace, args: readonly string[]): string | undefined =>
  gitText(place, args, { mayBeEmpty: true }).trim() || undefined;

/** The fields of an answer given with `-z`. */
export const gitFields = (place: GitPlace, args: readonly string[], options?: GitOptions): string[] =>
  pathOf(gitBytes(place, args, options))
    .split('\0')
    .slice(0, -1);

/** The text of each config file. Undefined if there may be others, which only git can find. */
function configsOf(place: GitPlace): string[] | undefined {
  const { gitDir, env } = place;
  // Only the system's own git is known to keep its config in /etc.
  const installedIn = environmentOf(place)
    .PATH?.split(':')
    .find((folder) => existsSync(`${folder}/git`));
  if ((installedIn !== '/usr/bin' && installedIn !== '/bin') || existsSync(`${gitDir}/commondir`)) return undefined;
  const configHome = env.XDG_CONFIG_HOME || `${env.HOME}/.config`;
  const files = [
    `${gitDir}/config`,
    `${gitDir}/config.worktree`,
    `${env.HOME}/.gitconfig`,
    `${configHome}/git/config`,
    '/etc/gitconfig',
  ];
  const texts: string[] = [];
  for (const file of files) {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats && (!stats.isFile() || stats.size > MAX_CONFIG_BYTES)) return undefined;
    if (stats) texts.push(readFileSync(file, 'latin1'));
  }
  return texts.some((text) => /include/i.test(text)) ? undefined : texts;
}

const FILTER_KEYS = ['-z', '--name-only', '--get-regexp', '^filter\\.'];
const filterKeysByText = new Map<string, string[]>();

/** Starting git takes longer than judging a call, and wherever LFS is installed there is a filter to ask about. */
function filterKeysIn(text: string, place: GitPlace): string[] {
  if (!/filter/i.test(text)) return [];
  const options = { input: Buffer.from(text, 'latin1'), mayBeEmpty: true };
  const keys = filterKeysByText.get(text) ?? gitFields(place, ['config', '--file', '-', ...FILTER_KEYS], options);
  if (filterKeysByText.size >= MAX_CONFIGS) filterKeysByText.clear();
  filterKeysByText.set(text, keys);
  return keys;
}

function withoutFilters(place: GitPlace): string[] {
  const keys =
    attempt(() => configsOf(place))?.flatMap((text) => filterKeysIn(text, place)) ??
    gitFields(place, ['config', ...FILTER_KEYS], { mayBeEmpty: true });
  if (keys.some((key) => key.includes('='))) throw new GitError('a filter has a name that cannot be switched off');
  return keys.map((key) => `${key}=`);
}

function environmentOf({ env, root }: GitPlace): Record<string, string | undefined> {
  const trusted = (folder: string): boolean => isAbsolute(folder) && !(root && isWithin(folder, root));
  return {
    PATH: (env.PATH ?? '/usr/bin:/bin').split(':').filter(trusted).join(':') || '/dev/null',
    HOME: env.HOME,
    XDG_CONFIG_HOME: env.XDG_CONFIG_HOME,
    GIT_CONFIG_NOSYSTEM: env.GIT_CONFIG_NOSYSTEM,
    LC_ALL: 'C',
    GIT_OPTIONAL_LOCKS: '0',
    // A partial clone would otherwise fetch what it lacks, through whatever transport its config names.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
  };
}
