// What the view and the policy say about one path. This mirrors the mounts, and adds what mounts cannot say: globs,
// and names that do not exist yet.

import { isWithin } from '../../../base/paths.js';
import { denial, type Refusal } from '../../../core/match/lists.js';
import { coversPath, pathRefusal } from '../../../core/match/paths.js';
import type { Facts } from '../../../core/model/facts.js';
import type { Policy } from '../../../core/model/policy.js';
import type { PathPattern } from '../../../core/model/restrictions.js';
import { byPolicy, type Objection } from '../observation.js';
import type { Layout } from '../view/layout.js';
import { AGENT_SETTINGS, READ_ONLY, RUNS_LATER } from '../view/objections.js';
import { ancestorsOf, placeOf } from '../view/view.js';

const IN_GIT_DIR = String.raw`/\.git/(?:modules/(?:(?!/refs/|/logs/).)+/)?`;
const GIT_CONFIG = new RegExp(String.raw`${IN_GIT_DIR}(?:worktrees/[^/]+/)?config(?:\.worktree)?$`);
const GIT_LAUNCHER = new RegExp(String.raw`${IN_GIT_DIR}(?:commondir|hooks/.*(?<!\.sample))$`);
const GIT_FOLDER = new RegExp(String.raw`/\.git$|${IN_GIT_DIR}hooks$`);

const objectionFrom = (refusal: Refusal | undefined): Objection | undefined => refusal && byPolicy(refusal.why);
const covering = (path: string) => (pattern: PathPattern) => coversPath(pattern, path);

export class PathRules {
  /** Folders on the way to something protected. */
  private readonly approaches: ReadonlySet<string>;

  constructor(
    private readonly layout: Layout,
    private readonly lists: Policy['filesystem'],
    private readonly facts: Pick<Facts, 'projectRoots'>,
  ) {
    const guarded = [...layout.places].filter(([, place]) => place.access !== 'write');
    this.approaches = new Set(guarded.flatMap(([path]) => [...ancestorsOf(path)]));
  }

  toRead(path: string): Objection | undefined {
    const { access, exempt, objection } = placeOf(this.layout.places, path);
    if (access === 'none') return objection;
    return exempt && access === 'read' ? undefined : objectionFrom(denial(this.lists.read, covering(path)));
  }

  toExecute(path: string): Objection | undefined {
    const { execute } = this.lists;
    const isExempt = this.layout.programs.some((program) => isWithin(path, program));
    return this.toRead(path) ?? objectionFrom(isExempt ? denial(execute, covering(path)) : pathRefusal(execute, path));
  }

  toDelete(path: string): Objection | undefined {
    const { access, exempt, objection = READ_ONLY } = placeOf(this.layout.places, path);
    if (access !== 'write') return objection;
    const { write } = this.lists;
    return objectionFrom(exempt ? denial(write, covering(path)) : pathRefusal(write, path));
  }

  toWrite(path: string): Objection | undefined {
    const steersGit = this.isGitConfig(path) || (GIT_LAUNCHER.test(path) && this.isInProject(path));
    return this.toDelete(path) ?? (steersGit ? RUNS_LATER : undefined);
  }

  /** An empty folder changes nothing, and a glob may allow what is about to be put in it. */
  toMakeFolder(path: string): Objection | undefined {
    const { access, objection = READ_ONLY } = placeOf(this.layout.places, path);
    return access === 'write' ? objectionFrom(denial(this.lists.write, covering(path))) : objection;
  }

  /** A folder or symlink that is put in place whole brings its content along unseen. */
  toPutInPlace(path: string): Objection | undefined {
    const objection = this.toWrite(path) ?? (this.approaches.has(path) ? AGENT_SETTINGS : undefined);
    return objection ?? (GIT_FOLDER.test(path) && this.isInProject(path) ? RUNS_LATER : undefined);
  }

  /** Of any repository in the project, those made during the run included. */
  isGitConfig(path: string): boolean {
    return this.isMountedGitConfig(path) || (GIT_CONFIG.test(path) && this.isInProject(path));
  }

  isMountedGitConfig(path: string): boolean {
    return this.layout.places.get(path)?.gitConfig === true;
  }

  private isInProject(path: string): boolean {
    return this.facts.projectRoots.some((root) => isWithin(path, root));
  }
}
