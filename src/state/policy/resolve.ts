// The one answer to which policy is in force.
// It finds the layers of the policy and decides how far each is trusted. It keeps nothing between calls.

import { dirname, join, relative, resolve } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { messageOf, UserError } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { foldersAbove, isBelow } from '../../base/paths.js';
import { homeOf, stateDirOf } from '../../base/state.js';
import type { FileFacts } from '../../core/model/files.js';
import type { LogLevel, Policy } from '../../core/model/policy.js';
import { diskFiles } from '../facts/files.js';
import { projectRootsOf } from '../facts/project.js';
import { readInstallation } from '../installation/record.js';
import { absolutePath, type PathRoots } from './anchor.js';
import { type Compiled, compileCached, compileFile } from './cache.js';
import type { Remote } from './compile/schema.js';
import { type PlacedLayer, PROJECT_POLICY, type Source } from './layer.js';
import { withLocks } from './locks.js';
import { ignoredIn, merge } from './merge.js';
import { copyOf, lastAttempt, refreshIfDue } from './remote/copy.js';
import { type Candidate, trustIn } from './trust.js';

export interface PolicyRequest {
  readonly env: Environment;
  /** Decides the project. Without it, no project has a say. */
  readonly startDir?: string;
  /** The file named by `--config`, or pinned in the hook's script. */
  readonly config?: string;
  readonly stateDir?: string;
  /** What has already been learnt during this call. */
  readonly files?: FileFacts;
  /** A repository can set a hook's environment, so there the variables can only tighten. */
  readonly underHook?: boolean;
  /** False keeps remote rules from being refreshed in the background. */
  readonly refresh?: boolean;
}

interface PolicyError {
  readonly message: string;
  /** What is in force instead, as a sentence. */
  readonly fallback: string;
}

export interface LoadedPolicy {
  readonly policy: Policy;
  readonly projectRoots: readonly string[];
  readonly errors: readonly PolicyError[];
  /** What was left out for want of trust, or could not be refreshed: worth saying once a session. */
  readonly notices: readonly string[];
  /** The files that the policy comes from, or would if they existed, and its plugins. An agent must not change them. */
  readonly files: readonly string[];
  readonly layers: readonly PlacedLayer[];
  readonly remotes: readonly Remote[];
  /** The project's file, if it is valid as it stands. */
  readonly project?: Candidate;
}

export const defaultPolicyFile = (stateDir: string): string => resolve(stateDir, 'policy.yaml');

/** The user's policy file: the flag's, the variable's, the one given at install, or the default. */
export function policyFileOf({ env, config, underHook, stateDir = stateDirOf(env) }: PolicyRequest): string {
  const given = config || (!underHook && env.CURFEW_CONFIG) || readInstallation(stateDir)?.policyFile;
  return resolve(given || defaultPolicyFile(stateDir));
}

/** The policy in force. Where a source is broken, its last valid version stands in. */
export const resolvePolicy = (request: PolicyRequest): LoadedPolicy => new Loading(request).finish();

/** The policy exactly as its sources now say it. Throws if one is broken. */
export function requirePolicy(request: PolicyRequest): LoadedPolicy {
  const loaded = resolvePolicy(request);
  if (loaded.errors.length > 0) throw new UserError(errorText(loaded));
  return loaded;
}

/** The hooks' policy without any project's part: the log is every project's, so none of them chooses where it goes. */
export function usersPolicy(stateDir: string): Policy {
  const HOME = readInstallation(stateDir)?.home ?? process.env.HOME;
  return resolvePolicy({ stateDir, env: { HOME }, underHook: true, refresh: false }).policy;
}

export const errorText = ({ errors }: LoadedPolicy): string => errors.map(({ message }) => message).join('\n');

/** Each error with what is in force instead. */
export const explainedErrors = ({ errors }: Pick<LoadedPolicy, 'errors'>): string[] =>
  errors.map(({ message, fallback }) => `${message}\n${fallback}`);

class Loading {
  private readonly layers: PlacedLayer[] = [];
  private readonly errors: PolicyError[] = [];
  private readonly notices: string[] = [];
  private readonly files: string[] = [];
  private readonly remotes: Remote[] = [];
  private readonly roots: PathRoots;
  private readonly stateDir: string;
  private project: Candidate | undefined;
  private incomplete: string | undefined;

  constructor(private readonly options: PolicyRequest) {
    const { env, startDir, files = diskFiles(), stateDir = stateDirOf(env) } = options;
    const home = files.realPath(homeOf(env));
    this.stateDir = stateDir;
    this.roots = {
      files,
      home,
      projectRoots: startDir === undefined ? [] : projectRootsOf(resolve(startDir), home, files),
    };
  }

  finish(): LoadedPolicy {
    for (const step of [this.addUserFile, this.addProjectFile, this.addPackageFiles, this.addVariables]) {
      try {
        step.call(this);
      } catch (error) {
        this.report({ error: messageOf(error) });
      }
    }
    const logLevel = logLevelOf(this.options.env);
    if (!logLevel) this.notices.push(`CURFEW_LOG_LEVEL must be one of ${LOG_LEVELS.join(', ')}; using info.`);
    const { errors, notices, remotes, project, incomplete } = this;
    const layers = withLocks(this.layers);
    notices.push(...layers.flatMap(lockNotices));
    const policy = { ...merge(layers, this.roots), logLevel: logLevel ?? 'info', incomplete };
    return {
      policy,
      projectRoots: this.roots.projectRoots,
      errors,
      notices,
      files: [...this.files, ...policy.plugins],
      layers,
      remotes,
      project,
    };
  }

  private addUserFile(): void {
    const file = policyFileOf(this.options);
    const compiled = this.read(file, file !== defaultPolicyFile(this.stateDir));
    this.add(file, dirname(file), compiled, true);
  }

  private addProjectFile(): void {
    const [root] = this.roots.projectRoots;
    if (root === undefined) return;
    const file = join(root, PROJECT_POLICY);
    if (this.files.includes(file)) return;
    const compiled = this.read(file, false);
    if (!compiled.valid) return;
    // Trust is in the version that is in force, which is not the one on disk while that is broken.
    const { hash, layer } = compiled.valid;
    const plugins = (layer.settings.plugins ?? []).map((path) => absolutePath(path, root, this.roots.home));
    const candidate = { file, hash, meaning: sha256(JSON.stringify(layer.settings)), plugins };
    const trust = trustIn(this.stateDir, candidate, () => this.sameRepository(root));
    if (!compiled.error) this.project = candidate;
    const placed = this.add(file, root, compiled, trust === 'trusted');
    const ignored = ignoredKeys(placed);
    if (trust === 'trusted' || (trust === 'never' && ignored.length === 0)) return;
    const state = trust === 'changed' ? 'or a plugin of it has changed since you trusted it' : 'is not trusted';
    const list = ignored.length > 0 ? ` (ignored: ${ignored.join(', ')})` : '';
    this.notices.push(`${file} ${state}, so it can only tighten${list}. Read it, then run \`curfew trust\`.`);
  }

  /** Any folder can claim to be a work tree of a repository, so only the repository's own word counts. */
  private sameRepository(root: string): string[] {
    const { projectRoots, home, files } = this.roots;
    return projectRoots.filter((other) => other !== root && projectRootsOf(other, home, files).includes(root));
  }

  private addPackageFiles(): void {
    const { projectRoots, files } = this.roots;
    const [root] = projectRoots;
    if (root === undefined) return;
    const start = files.realPath(resolve(this.options.startDir ?? root));
    for (const folder of [start, ...foldersAbove(start)].filter((one) => isBelow(one, root)).reverse()) {
      const file = join(folder, PROJECT_POLICY);
      if (this.files.includes(file) || !files.kind(file)) continue;
      const ignored = ignoredKeys(
        this.add(file, folder, this.read(file, false), false, { within: relative(root, folder) }),
      );
      if (ignored.length > 0)
        this.notices.push(`${file} is a package's, so it can only tighten (ignored: ${ignored.join(', ')}).`);
    }
  }

  private addVariables(): void {
    const { stateDir } = this;
    const { env, underHook } = this.options;
    const [folder = this.roots.home] = this.roots.projectRoots;
    const extra = underHook && env.CURFEW_CONFIG && resolve(folder, env.CURFEW_CONFIG);
    if (extra && !this.files.includes(extra)) this.add(extra, dirname(extra), this.read(extra, true), false);

    for (const name of ['CURFEW_ALLOW_NETWORK', 'CURFEW_DENY_FILES'] as const) {
      const source = variableSource(name, env);
      if (!source) continue;
      const widens = name === 'CURFEW_ALLOW_NETWORK' && this.layers.some((one) => one.settings.network?.allow_hosts);
      if (underHook && widens) this.notices.push(`${name} is ignored: under a hook it cannot add to an allow list.`);
      else this.add(name, this.roots.home, this.report(compileCached(stateDir, source)), !underHook);
    }
  }

  private addRemote(remote: Remote, folder: string): void {
    const { stateDir } = this;
    const { env, refresh = true } = this.options;
    const copy = copyOf(stateDir, remote);
    const failure = lastAttempt(stateDir, remote)?.failure;
    this.remotes.push(remote);
    if (refresh) refreshIfDue(stateDir, remote, copy !== undefined, env);
    if (copy && failure) this.notices.push(`${failure}. The last good copy stays in force.`);
    const compiled = copy
      ? compileCached(stateDir, { name: remote.url, kind: 'remote', bytes: Buffer.from(copy.text) })
      : { error: `${failure ?? `${remote.url} has not been fetched yet`}; run \`curfew policy sync\`` };
    this.add(remote.url, folder, this.report(compiled), true, { isTeam: true });
  }

  private read(file: string, required: boolean): Compiled {
    this.files.push(file);
    const compiled = this.report(compileFile(this.stateDir, file, required));
    const misspelt = file.replace(/\.yaml$/, '.yml');
    if (!compiled.valid && !compiled.error && this.roots.files.kind(misspelt))
      this.notices.push(`${misspelt} is not read: rename it to ${file}.`);
    return compiled;
  }

  private report(compiled: Compiled): Compiled {
    const { valid, error } = compiled;
    if (!error) return compiled;
    if (!valid) this.incomplete ??= error.split('\n')[0];
    const fallback = valid ? 'The last valid policy stays in force.' : 'Until that is put right, every call asks.';
    this.errors.push({ message: error, fallback });
    return compiled;
  }

  private add(
    name: string,
    folder: string,
    { valid }: Compiled,
    trusted: boolean,
    more?: Partial<PlacedLayer>,
  ): PlacedLayer | undefined {
    if (!valid) return undefined;
    if (trusted && valid.layer.settings.extends) this.addRemote(valid.layer.settings.extends, folder);
    const layer = { ...valid.layer, name, folder, trusted, ...more };
    this.layers.push(layer);
    return layer;
  }
}

const ignoredKeys = (layer: PlacedLayer | undefined): string[] => [
  ...new Set((layer ? ignoredIn(layer) : []).map(({ key }) => key)),
];

function lockNotices(layer: PlacedLayer): string[] {
  const { name, lockedBy, isTeam, settings } = layer;
  if (settings.locked && !isTeam)
    return [`${name} sets \`locked\`, which counts only in a policy that is fetched through \`extends\`.`];
  const ignored = lockedBy ? ignoredKeys(layer) : [];
  return ignored.length > 0 ? [`${name} cannot loosen what ${lockedBy} locks (ignored: ${ignored.join(', ')}).`] : [];
}

// The environment's say in the policy, other than CURFEW_CONFIG.

const SETTINGS = {
  CURFEW_ALLOW_NETWORK: (items: string[]) => ({ network: { allow_hosts: items } }),
  CURFEW_DENY_FILES: (items: string[]) => ({ filesystem: { deny_paths: items } }),
};

/** A comma-separated variable as a small policy of its own. Commas inside a glob's braces do not separate. */
function variableSource(name: keyof typeof SETTINGS, env: Environment): Source | undefined {
  const items = (env[name]?.match(/(\{[^{}]*\}|[^,])+/g) ?? []).map((item) => item.trim()).filter(Boolean);
  if (items.length === 0) return undefined;
  return { name, kind: 'variable', bytes: Buffer.from(JSON.stringify(SETTINGS[name](items))) };
}

const LOG_LEVELS: readonly LogLevel[] = ['debug', 'info', 'warn', 'error', 'silent'];

/** Undefined if CURFEW_LOG_LEVEL is not a level. */
function logLevelOf(env: Environment): LogLevel | undefined {
  const given = env.CURFEW_LOG_LEVEL?.trim().toLowerCase() || 'info';
  return LOG_LEVELS.find((level) => level === (given === 'warning' ? 'warn' : given));
}
