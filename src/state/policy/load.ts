// Finds the layers of the policy and decides how far each is trusted. It keeps nothing between calls.
import { dirname, join, resolve } from 'node:path';
import { messageOf } from '../../base/errors.js';
import type { Environment } from '../../base/state.js';
import { homeOf } from '../../base/state.js';
import type { FileFacts } from '../../core/model/files.js';
import type { Policy } from '../../core/model/policy.js';
import { diskFiles } from '../facts/files.js';
import { absolutePath, type Ground } from './anchor.js';
import { type Compiled, compileCached, compileFile } from './cache.js';
import type { Remote } from './compile/schema.js';
import { type PlacedLayer, PROJECT_POLICY } from './layer.js';
import { merge } from './merge.js';
import { copyOf, lastAttempt, refreshIfDue } from './remote/copy.js';
import { ignoredIn } from './tighten.js';
import { type Candidate, trustIn } from './trust.js';
import { LOG_LEVELS, logLevelOf, variableSource } from './variables.js';

export interface LoadOptions {
  readonly stateDir: string;
  /** The file pinned at install or named by `--config`. */
  readonly policyFile?: string;
  /** `facts.projectRoots`. */
  readonly projectRoots: readonly string[];
  readonly env: Environment;
  /** What has already been learnt during this call. */
  readonly files?: FileFacts;
  /** A repository can set a hook's environment, so there the variables can only tighten. */
  readonly underHook?: boolean;
  /** False keeps remote rules from being refreshed in the background. */
  readonly refresh?: boolean;
}

export interface LoadedPolicy {
  readonly policy: Policy;
  /** What is broken and what is in force instead, ready to show to the user. */
  readonly problems: readonly string[];
  /** What is broken, without what stands in for it. */
  readonly faults: readonly string[];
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

export const loadPolicy = (options: LoadOptions): LoadedPolicy => new Loading(options).finish();

class Loading {
  private readonly layers: PlacedLayer[] = [];
  private readonly problems: string[] = [];
  private readonly faults: string[] = [];
  private readonly notices: string[] = [];
  private readonly files: string[] = [];
  private readonly remotes: Remote[] = [];
  private readonly ground: Ground;
  private project: Candidate | undefined;
  private incomplete: string | undefined;

  constructor(private readonly options: LoadOptions) {
    const { files = diskFiles() } = options;
    this.ground = { files, home: files.realPath(homeOf(options.env)), projectRoots: options.projectRoots };
  }

  finish(): LoadedPolicy {
    for (const step of [this.addUserFile, this.addProjectFile, this.addVariables]) {
      try {
        step.call(this);
      } catch (error) {
        this.report({ fault: messageOf(error) });
      }
    }
    const logLevel = logLevelOf(this.options.env);
    if (!logLevel) this.notices.push(`CURFEW_LOG_LEVEL must be one of ${LOG_LEVELS.join(', ')}; using info.`);
    const { layers, problems, faults, notices, remotes, project, incomplete } = this;
    const policy = { ...merge(layers, this.ground), logLevel: logLevel ?? 'info', incomplete };
    return { policy, problems, faults, notices, files: [...this.files, ...policy.plugins], layers, remotes, project };
  }

  private addUserFile(): void {
    const { stateDir, policyFile, env, underHook } = this.options;
    const standard = defaultPolicyFile(stateDir);
    const file = resolve(policyFile || (!underHook && env.CURFEW_CONFIG) || standard);
    const compiled = this.read(file, file !== standard);
    this.add(file, dirname(file), compiled, true);
  }

  private addProjectFile(): void {
    const [root] = this.options.projectRoots;
    if (root === undefined) return;
    const file = join(root, PROJECT_POLICY);
    if (this.files.includes(file)) return;
    const compiled = this.read(file, false);
    if (!compiled.valid) return;
    // Trust is in the version that is in force, which is not the one on disk while that is broken.
    const { hash, layer } = compiled.valid;
    const plugins = (layer.settings.plugins ?? []).map((path) => absolutePath(path, root, this.ground.home));
    const trust = trustIn(this.options.stateDir, { file, hash, plugins });
    if (!compiled.fault) this.project = { file, hash, plugins };
    const placed = this.add(file, root, compiled, trust === 'trusted');
    const ignored = [...new Set((placed ? ignoredIn(placed) : []).map(({ key }) => key))];
    if (trust === 'trusted' || (trust === 'never' && ignored.length === 0)) return;
    const state = trust === 'changed' ? 'or a plugin of it has changed since you trusted it' : 'is not trusted';
    const list = ignored.length > 0 ? ` (ignored: ${ignored.join(', ')})` : '';
    this.notices.push(`${file} ${state}, so it can only tighten${list}. Read it, then run \`curfew trust\`.`);
  }

  private addVariables(): void {
    const { stateDir, env, underHook } = this.options;
    const [folder = this.ground.home] = this.options.projectRoots;
    const extra = underHook && env.CURFEW_CONFIG && resolve(folder, env.CURFEW_CONFIG);
    if (extra && !this.files.includes(extra)) this.add(extra, dirname(extra), this.read(extra, true), false);

    for (const name of ['CURFEW_ALLOW_NETWORK', 'CURFEW_DENY_FILES'] as const) {
      const source = variableSource(name, env);
      if (!source) continue;
      const widens = name === 'CURFEW_ALLOW_NETWORK' && this.layers.some((one) => one.settings.network?.allow_hosts);
      if (underHook && widens) this.notices.push(`${name} is ignored: under a hook it cannot add to an allow list.`);
      else this.add(name, this.ground.home, this.report(compileCached(stateDir, source)), !underHook);
    }
  }

  private addRemote(remote: Remote, folder: string): void {
    const { stateDir, env, refresh = true } = this.options;
    const copy = copyOf(stateDir, remote);
    const failure = lastAttempt(stateDir, remote)?.failure;
    this.remotes.push(remote);
    if (refresh) refreshIfDue(stateDir, remote, copy !== undefined, env);
    if (copy && failure) this.notices.push(`${failure}. The last good copy stays in force.`);
    const compiled = copy
      ? compileCached(stateDir, { name: remote.url, kind: 'remote', bytes: Buffer.from(copy.text) })
      : { fault: `${failure ?? `${remote.url} has not been fetched yet`}; run \`curfew policy sync\`` };
    this.add(remote.url, folder, this.report(compiled), true);
  }

  private read(file: string, required: boolean): Compiled {
    this.files.push(file);
    const compiled = this.report(compileFile(this.options.stateDir, file, required));
    const misspelt = file.replace(/\.yaml$/, '.yml');
    if (!compiled.valid && !compiled.fault && this.ground.files.kind(misspelt))
      this.notices.push(`${misspelt} is not read: rename it to ${file}.`);
    return compiled;
  }

  private report(compiled: Compiled): Compiled {
    const { valid, fault } = compiled;
    if (!fault) return compiled;
    if (!valid) this.incomplete ??= fault.split('\n')[0];
    const standIn = valid ? 'The last valid policy stays in force.' : 'Until that is put right, every call asks.';
    this.faults.push(fault);
    this.problems.push(`${fault}\n${standIn}`);
    return compiled;
  }

  private add(name: string, folder: string, { valid }: Compiled, trusted: boolean): PlacedLayer | undefined {
    if (!valid) return undefined;
    if (trusted && valid.layer.settings.extends) this.addRemote(valid.layer.settings.extends, folder);
    const layer = { ...valid.layer, name, folder, trusted };
    this.layers.push(layer);
    return layer;
  }
}
