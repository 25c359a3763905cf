// What the run has changed that may later run outside the sandbox. The user hears of all of it when the run ends.
import { lstatSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Environment } from '../../base/environment.js';
import { attempt, unlessGitFails } from '../../base/errors.js';
import { gitText } from '../../base/git.js';
import { sha256 } from '../../base/hash.js';
import { isWithin } from '../../base/paths.js';
import type { Facts } from '../../core/model/facts.js';
import { agentNoteFolders, agentStateFiles } from '../../core/places/agents.js';
import { diskFiles } from '../../state/facts/files.js';
import { MAX_GIT_CONFIG_BYTES, parseGitConfig, riskyChange } from './git-config.js';
import { settingsIn } from './settings-keys.js';
import type { Changer } from './supervisor/protocol.js';
import { projectRepository } from './view/git.js';
import type { Layout } from './view/layout.js';
import { placeOf } from './view/view.js';
import { watchedAt } from './view/watched.js';

const MAX_DEPTH = 12;
const MAX_NAMED_FILES = 3;
const MAX_HASHED_BYTES = 2 ** 20;
const MAX_STATE_BYTES = 64 * 2 ** 20;
/** In a file of an agent's state, the keys that say what it starts. */
const LAUNCHING_KEY = /^(projects\.[^.]+\.)?(mcpServers|hooks|statusLine|apiKeyHelper|env)(\.|$)/;

export interface LaterChange {
  readonly path: string;
  /** Follows the path. Set where neither git's history nor the agent's own upkeep accounts for the change. */
  readonly suspicion?: string;
}

export function refTips(gitDir: string, env: Environment): string[] {
  const listed = unlessGitFails('', () =>
    gitText({ cwd: '/', gitDir, env }, ['rev-list', '--no-walk', '--all', '--reflog']),
  );
  return listed.split('\n').filter(Boolean);
}

/** Each file at or below a path, with what tells one version of it from another. */
function* versionsAt(path: string, depth = 0): Generator<[string, string]> {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  if (stats?.isDirectory() && depth < MAX_DEPTH) {
    const isLink = depth > 0 && lstatSync(path).isSymbolicLink();
    if (isLink) yield [path, `link to ${stats.ino}`];
    else for (const name of diskFiles().list(path)) yield* versionsAt(join(path, name), depth + 1);
  } else if (stats) {
    const hash = stats.isFile() && stats.size <= MAX_HASHED_BYTES && attempt(() => sha256(readFileSync(path)));
    yield [path, `${stats.mode & 0o100} ${hash || stats.ctimeMs}`];
  }
}

/** No program can set a file's time of change. */
function filesChangedSince(path: string, time: number): string[] {
  const stats = attempt(() => lstatSync(path, { throwIfNoEntry: false }));
  if (!stats?.isDirectory()) return stats && stats.ctimeMs >= time ? [path] : [];
  const names = diskFiles().list(path);
  return names.flatMap((name) => (name === '.git' ? [] : filesChangedSince(join(path, name), time)));
}

export class LaterCode {
  /** The repository's history before the run. */
  tips: readonly string[] = [];
  private readonly started = Date.now();
  private readonly changers = new Map<string, Set<Changer>>();
  private readonly versions: ReadonlyMap<string, string>;
  private readonly launched: ReadonlyMap<string, unknown>;

  /** The command must not start before this has looked. */
  constructor(
    private readonly layout: Layout,
    private readonly facts: Facts,
  ) {
    this.versions = this.currentVersions();
    this.launched = this.currentlyLaunched();
  }

  note(path: string, by: Changer): void {
    this.changers.set(path, (this.changers.get(path) ?? new Set()).add(by));
  }

  changes(): LaterChange[] {
    const launching = [...this.currentlyLaunched()]
      .filter(([path, keys]) => !isDeepStrictEqual(keys, this.launched.get(path)))
      .map(([path]) => ({ path, suspicion: 'which now starts other MCP servers or commands' }));
    return [...launching, ...this.changedFiles(), ...this.changedFolders(), ...this.madeRepositories()];
  }

  private changedFiles(): LaterChange[] {
    const current = this.currentVersions();
    const changed = [...new Set([...this.versions.keys(), ...current.keys()])].filter(
      (path) => this.versions.get(path) !== current.get(path),
    );
    return changed.flatMap((path) => {
      const by = this.changers.get(path);
      const isProtected = watchedAt(this.layout.watched, path)?.[1] === 'protected';
      if (!isProtected) return current.has(path) ? [{ path }] : [];
      // The agent's saves were reviewed one by one.
      if (by?.size === 1 && by.has('agent')) return [];
      const isNew = by?.has('git') && current.has(path) && !this.wasInHistory(path);
      return [{ path, suspicion: isNew ? 'to a version that the repository did not hold before the run' : undefined }];
    });
  }

  private changedFolders(): LaterChange[] {
    return [...this.layout.watched].flatMap(([path, kind]) => {
      const by = this.changers.get(path);
      if (kind === 'cache') return by ? [{ path }] : [];
      if (kind !== 'agent') return [];
      if (by?.has('other')) return [{ path, suspicion: 'which later sessions of the agent run or obey' }];
      const notes = agentNoteFolders(this.facts.home, this.facts.env);
      const changed = filesChangedSince(this.facts.files.realPath(path), this.started).filter(
        (file) => !notes.some((folder) => isWithin(file, folder)),
      );
      return changed.length > MAX_NAMED_FILES ? [{ path }] : changed.map((file) => ({ path: file }));
    });
  }

  /** Their hooks and settings, unless the run has cleared them away again or they launch nothing. */
  private madeRepositories(): LaterChange[] {
    const files = diskFiles();
    const launches = (path: string): boolean => {
      if (!/\/config(\.worktree)?$/.test(path)) return true;
      const settings = parseGitConfig(files.text(path, MAX_GIT_CONFIG_BYTES) ?? '[');
      return !settings || riskyChange([], settings, path.includes('/.git/modules/')) !== undefined;
    };
    return [...this.changers.keys()]
      .filter((path) => !watchedAt(this.layout.watched, path) && files.kind(path) && launches(path))
      .map((path) => ({ path, suspicion: 'which git will run or obey in that repository' }));
  }

  private wasInHistory(path: string): boolean {
    const gitDir = projectRepository(this.facts);
    const root = this.facts.projectRoots.findLast((one) => isWithin(path, one));
    if (!gitDir || !root || this.tips.length === 0) return false;
    const place = { cwd: '/', gitDir, env: this.facts.env };
    return unlessGitFails(false, () => {
      const blob = gitText(place, ['hash-object', '--no-filters', '--', path]).trim();
      const search = ['log', '--stdin', '-1', '-m', '-s', '--full-history', '--format=%H', `--find-object=${blob}`];
      return (
        gitText(place, [...search, '--', `:(literal)${path.slice(root.length + 1)}`], {
          input: this.tips.join('\n'),
        }) !== ''
      );
    });
  }

  private currentVersions(): Map<string, string> {
    const small = [...this.layout.watched].filter(([, kind]) => kind === 'protected' || kind === 'project');
    return new Map(small.flatMap(([path]) => [...versionsAt(path)]));
  }

  private currentlyLaunched(): Map<string, unknown> {
    const files = diskFiles();
    const state = agentStateFiles(this.facts.home, this.facts.env);
    const launchedBy = (path: string) =>
      [...(settingsIn(path, files.text(path, MAX_STATE_BYTES) ?? '') ?? [])].filter(([key]) => LAUNCHING_KEY.test(key));
    const writable = state.filter((path) => placeOf(this.layout.places, files.realPath(path)).access === 'write');
    return new Map(writable.map((path) => [path, new Map(launchedBy(path))]));
  }
}
