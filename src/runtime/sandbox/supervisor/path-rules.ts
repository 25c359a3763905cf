// What the view and the policy say about one path. This mirrors the mounts, and adds what mounts cannot say: globs,
// and names that do not exist yet.

import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { foldersAboveAny, isBelow, isWithin } from '../../../base/paths.js';
import { denial, type Refusal } from '../../../core/match/lists.js';
import { coversPath, pathRefusal } from '../../../core/match/paths.js';
import type { Facts } from '../../../core/model/facts.js';
import type { Policy } from '../../../core/model/policy.js';
import type { PathPattern } from '../../../core/model/restrictions.js';
import { byPolicy, type Objection } from '../observation.js';
import type { Layout } from '../view/layout.js';
import { AGENT_SETTINGS, READ_ONLY, RUNS_LATER } from '../view/objections.js';
import { type Place, placeOf } from '../view/view.js';

const IN_GIT_DIR = String.raw`/\.git/(?:modules/(?:(?!/refs/|/logs/).)+/)?`;
const GIT_CONFIG = new RegExp(String.raw`${IN_GIT_DIR}(?:worktrees/[^/]+/)?config(?:\.worktree)?$`);
const GIT_LAUNCHER = new RegExp(String.raw`${IN_GIT_DIR}(?:commondir|hooks/.*(?<!\.sample))$`);
const GIT_FOLDER = new RegExp(String.raw`/\.git$|${IN_GIT_DIR}hooks$`);

const objectionFrom = (refusal: Refusal | undefined): Objection | undefined => refusal && byPolicy(refusal.why);
const covering = (path: string) => (pattern: PathPattern) => coversPath(pattern, path);

export class PathRules {
  /** Folders on the way to something protected. */
  private readonly approaches: ReadonlySet<string>;
  private readonly places: Map<string, Place>;
  /** What the supervisor alone protects. */
  private readonly tracked: readonly string[];
  /** The `.git` folders that the run has made below the project's root, as a test or an archive does. */
  private readonly madeRepositories = new Set<string>();

  constructor(
    private readonly layout: Layout,
    private readonly lists: Policy['filesystem'],
    private readonly facts: Pick<Facts, 'projectRoots'>,
  ) {
    this.places = new Map(layout.places);
    this.tracked = [...layout.places].filter(([, place]) => place.tracked).map(([path]) => path);
    const guarded = [...layout.places].filter(([, place]) => place.access !== 'write');
    this.approaches = foldersAboveAny(guarded.map(([path]) => path));
  }

  placeOf(path: string): Place {
    return placeOf(this.places, path);
  }

  toRead(path: string): Objection | undefined {
    const { access, exempt, objection } = this.placeOf(path);
    if (access === 'none') return objection;
    return exempt && access === 'read' ? undefined : objectionFrom(denial(this.lists.read, covering(path)));
  }

  toExecute(path: string): Objection | undefined {
    const { execute } = this.lists;
    const isExempt = this.layout.programs.some((program) => isWithin(path, program));
    return this.toRead(path) ?? objectionFrom(isExempt ? denial(execute, covering(path)) : pathRefusal(execute, path));
  }

  toDelete(path: string): Objection | undefined {
    const { access, exempt, objection = READ_ONLY, unwritable = objection } = this.placeOf(path);
    if (access !== 'write') return unwritable;
    const { write } = this.lists;
    return objectionFrom(exempt ? denial(write, covering(path)) : pathRefusal(write, path));
  }

  toWrite(path: string): Objection | undefined {
    const steersGit = this.isGitConfig(path) || (GIT_LAUNCHER.test(path) && this.isInGuardedRepository(path));
    return this.toDelete(path) ?? (steersGit ? RUNS_LATER : undefined);
  }

  /** An empty folder changes nothing, and a glob may allow what is about to be put in it. */
  toMakeFolder(path: string): Objection | undefined {
    const { access, objection = READ_ONLY, unwritable = objection } = this.placeOf(path);
    return access === 'write' ? objectionFrom(denial(this.lists.write, covering(path))) : unwritable;
  }

  /** A folder or symlink that is put in place whole brings its content along unseen. */
  toPutInPlace(path: string): Objection | undefined {
    const objection = this.toWrite(path) ?? (this.approaches.has(path) ? AGENT_SETTINGS : undefined);
    return objection ?? (GIT_FOLDER.test(path) && this.isInProject(path) ? RUNS_LATER : undefined);
  }

  /** A folder that is moved away takes its content along. */
  toMoveAway(path: string): Objection | undefined {
    const carried =
      this.approaches.has(path) && this.tracked.find((inner) => isBelow(inner, path) && existsSync(inner));
    return this.toDelete(path) ?? (carried ? this.placeOf(carried).objection : undefined);
  }

  /** Protected, or on the way to what is, but git may change it as it changes any file that it tracks. */
  isTracked(path: string): boolean {
    const { tracked, access } = this.placeOf(path);
    const leadsToOne = access === 'write' && this.tracked.some((inner) => isBelow(inner, path));
    return (tracked || leadsToOne) && !denial(this.lists.write, covering(path));
  }

  isApproach(path: string): boolean {
    return this.approaches.has(path);
  }

  /** It may be deleted, but a mount would make the kernel refuse. */
  isHeldByMount(path: string): boolean {
    if (!this.layout.removable.some((folder) => isWithin(path, folder))) return false;
    const { removable, access } = this.placeOf(path);
    if (denial(this.lists.write, covering(path))) return false;
    return removable || (access === 'write' && (this.places.has(path) || this.approaches.has(path)));
  }

  /** The path has been deleted, and its mount has gone with it. */
  forget(path: string): void {
    this.places.delete(path);
  }

  noteNewFolder(path: string): void {
    const isRoots = this.facts.projectRoots.includes(dirname(path));
    if (path.endsWith('/.git') && !isRoots && this.isInProject(path)) this.madeRepositories.add(path);
  }

  /** It decides what git runs, in a repository that the run has made. */
  steersMadeRepository(path: string): boolean {
    return this.isInMadeRepository(path) && (GIT_CONFIG.test(path) || GIT_LAUNCHER.test(path));
  }

  /** Of any repository in the project, but for those that the run has made below its root. */
  isGitConfig(path: string): boolean {
    return this.isMountedGitConfig(path) || (GIT_CONFIG.test(path) && this.isInGuardedRepository(path));
  }

  isMountedGitConfig(path: string): boolean {
    return this.places.get(path)?.gitConfig === true;
  }

  private isInMadeRepository(path: string): boolean {
    return this.madeRepositories.has(path.slice(0, path.lastIndexOf('/.git/') + '/.git'.length));
  }

  private isInGuardedRepository(path: string): boolean {
    return this.isInProject(path) && !this.isInMadeRepository(path);
  }

  private isInProject(path: string): boolean {
    return this.facts.projectRoots.some((root) => isWithin(path, root));
  }
}
