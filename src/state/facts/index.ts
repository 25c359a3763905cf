import type { Environment } from '../../base/environment.js';
import { homeOf, stateDirOf } from '../../base/state.js';
import type { Facts } from '../../core/model/facts.js';
import type { FileFacts } from '../../core/model/files.js';
import type { SessionFacts } from '../../core/model/session.js';
import type { WorkFacts } from '../../core/model/work.js';
import { diskFiles } from './files.js';
import { projectRootsOf } from './project.js';
import { diskWork } from './work.js';

const TEMP_ROOTS = ['/tmp', '/var/tmp', '/private/tmp', '/private/var/tmp', '/dev/shm'];

export const tempRootsOf = ({ TMPDIR }: Environment, home: string, files: FileFacts): string[] =>
  [...TEMP_ROOTS, ...(TMPDIR?.startsWith('/') ? [files.realPath(TMPDIR)] : [])].filter(
    (root) => root !== '/' && root !== home,
  );

export interface FactsOptions {
  /** The folder the session started in; it decides what the project is. */
  readonly startDir: string;
  readonly env: Environment;
  readonly stateDir?: string;
  /** Curfew's files outside the state folder: the policy file, the installed package. */
  readonly ownPaths?: readonly string[];
  readonly session?: SessionFacts;
  /** What has already been learnt during this call. */
  readonly files?: FileFacts;
  readonly projectRoots?: readonly string[];
}

/** Facts about this machine, now. They are remembered once asked for, so make new ones for each call. */
export const machineFacts = (options: FactsOptions): Facts & { readonly work: WorkFacts } =>
  new MachineFacts({ ...options, files: options.files ?? diskFiles() });

/** A class, because V8 is slow to make and to read an object with getters of its own. */
class MachineFacts implements Facts {
  readonly home: string;
  readonly env: Environment;
  readonly files: FileFacts;
  readonly session?: SessionFacts;
  private readonly known: { -readonly [Name in keyof Facts]?: Facts[Name] } = {};

  /** The getters read from here, so that a view which inherits them with other `files` or `env` changes no answer. */
  constructor(private readonly options: FactsOptions & { readonly files: FileFacts }) {
    this.env = options.env;
    this.files = options.files;
    this.session = options.session;
    this.known.projectRoots = options.projectRoots;
    this.home = this.files.realPath(homeOf(this.env));
  }

  get projectRoots(): readonly string[] {
    this.known.projectRoots ??= projectRootsOf(this.options.startDir, this.home, this.options.files);
    return this.known.projectRoots;
  }

  get tempRoots(): readonly string[] {
    this.known.tempRoots ??= tempRootsOf(this.options.env, this.home, this.options.files);
    return this.known.tempRoots;
  }

  get ownPaths(): readonly string[] {
    this.known.ownPaths ??= [this.stateDir, ...(this.options.ownPaths ?? []).map(this.options.files.realPath)];
    return this.known.ownPaths;
  }

  get work(): WorkFacts {
    const { files, env } = this.options;
    const { home, stateDir } = this;
    this.known.work ??= diskWork({ files, env, home, stateDir, projectRoots: this.projectRoots });
    return this.known.work;
  }

  get stateDir(): string {
    const { files, env, stateDir = stateDirOf(env) } = this.options;
    this.known.stateDir ??= files.realPath(stateDir);
    return this.known.stateDir;
  }
}
