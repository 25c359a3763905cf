// Takes each change as a look finds it, works out whose it is, and adds it to the history.
import { basename } from 'node:path';
import { foldersAbove, isWithin } from '../../base/paths.js';
import { isHandMade, isToolFile } from '../../core/model/regenerable.js';
import { WORTH } from './contents.js';
import { addUserStep, type Change, isGitsOwn, LOSS, type NamedPath, SHARED, type Step } from './steps.js';
import type { Store } from './store.js';
import { fileOf, tickOf, versionOf } from './version.js';

export interface Observed extends Pick<Change, 'kind' | 'path' | 'name' | 'before' | 'after' | 'time'> {
  /** The file, or the work tree that a change in git belongs to. */
  readonly place: string;
  readonly inOutput?: boolean;
  /** Git's last commit has the file as it was before. */
  readonly wasCommitted?: boolean;
}

/** How likely it is that a change is a step's. */
const STRENGTH = { none: 0, run: 1, waiting: 2, running: 3, named: 4, undo: 5 };

/** Calls that an agent runs side by side begin within this time of each other. */
const PARALLEL_MS = 5000;

/** An open step, ready to be asked about many paths. */
class Claimant {
  private readonly named: ReadonlyMap<string, NamedPath>;
  private readonly leadToNamed: ReadonlySet<string>;

  /** `isOvertaken` if its agent has gone on to another call, as after a refusal that no hook told of. */
  constructor(
    readonly step: Step,
    private readonly isOvertaken: boolean,
  ) {
    const named = step.details.scope?.named ?? [];
    this.named = new Map(named.map((one) => [one.path, one]));
    this.leadToNamed = new Set(named.flatMap(({ path }) => foldersAbove(path)));
  }

  naming({ place, before, after }: Observed): NamedPath | undefined {
    if (this.named.size === 0) return undefined;
    if (before === null && after?.startsWith('d') && this.leadToNamed.has(place)) return { path: place };
    return [place, ...foldersAbove(place)].map((path) => this.named.get(path)).find(Boolean);
  }

  strength(change: Observed, isNews: boolean): number {
    const { kind, state, time, details } = this.step;
    const named = this.naming(change);
    const isInRoots = !details.scope?.exact && details.scope?.roots.some((root) => isWithin(change.place, root));
    if (!named && !isInRoots) return STRENGTH.none;
    // Something that was merely never seen before must not be taken for the step's, since undo would remove it.
    const wasSeenAbsent = isNews || (named && !named.unseen);
    if (change.before === null && (!wasSeenAbsent || change.time + tickOf(change.time) < time)) return STRENGTH.none;
    if (kind === 'undo') return STRENGTH.undo;
    if (kind === 'run') return STRENGTH.run;
    if (named && !this.isOvertaken) return STRENGTH.named;
    return state === 'running' ? STRENGTH.running : STRENGTH.waiting;
  }
}

export class Recorder {
  /** The projects in which whatever has no row is new. */
  readonly complete = new Set<string>();
  /** When the oldest open step began. */
  readonly openSince: number;
  private readonly claimants: readonly Claimant[];
  private readonly userSteps = new Map<string, Step>();

  /** Of equally likely steps, the last one gets a change. */
  constructor(
    private readonly store: Store,
    private readonly roots: readonly string[],
    open: readonly Step[],
  ) {
    const overtakes = (later: Step, step: Step): boolean =>
      later.state === 'running' &&
      later.session === step.session &&
      later.details.agent === step.details.agent &&
      later.time >= step.time + (step.state === 'waiting' ? 0 : PARALLEL_MS);
    this.openSince = Math.min(...open.map(({ time }) => time));
    this.claimants = open.map(
      (step) =>
        new Claimant(
          step,
          open.some((later) => overtakes(later, step)),
        ),
    );
  }

  /** `isNews` is false for a file that has only now come to be covered. */
  add(change: Observed, isNews = true): void {
    const root = this.roots.find((one) => isWithin(change.place, one));
    const isSure = isNews && root !== undefined && this.complete.has(root);
    const claims = this.claimants.map((claimant) => ({ claimant, strength: claimant.strength(change, isSure) }));
    const strongest = Math.max(STRENGTH.run, ...claims.map(({ strength }) => strength));
    const owner = claims.findLast(({ strength }) => strength === strongest)?.claimant;
    if (!owner) {
      if (root !== undefined && (isSure || change.before !== null))
        this.insert(change, this.userStep(root), SHARED.no, false);
      return;
    }
    const hasRival = (wanted: number): boolean =>
      claims.some(({ claimant, strength }) => strength === wanted && claimant.step.session !== owner.step.session);
    // A call that waits for the user may have been answered at any moment. That is known only when it ends.
    const mayHaveRival = strongest === STRENGTH.running && hasRival(STRENGTH.waiting);
    const shared = hasRival(strongest) ? SHARED.yes : mayHaveRival ? SHARED.perhaps : SHARED.no;
    this.insert(change, owner.step, shared, owner.naming(change)?.path === change.path);
  }

  private userStep(root: string): Step {
    const step = this.userSteps.get(root) ?? addUserStep(this.store, root);
    this.userSteps.set(root, step);
    return step;
  }

  private insert(change: Observed, step: Step, shared: number, isNamed: boolean): void {
    const { kind, path, name, before, after, time } = change;
    const isToolWork = change.inOutput ? !isHandMade(basename(path)) : isLog(path);
    const isOutput = kind === 'file' && isToolWork && !isNamed;
    const loss = kind === 'file' ? this.lossOf(change, isOutput) : LOSS.none;
    const content = kind === 'file' ? fileOf(before)?.content : undefined;
    if (content) this.store.contents.keep(content, this.worthOf(change, step, loss));
    const row = [step.id, kind, path, name, before, after, time, Number(isOutput), loss, shared];
    this.store.db.run('INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)', ...row);
  }

  private lossOf({ path, before, after, wasCommitted }: Observed, isOutput: boolean): number {
    const old = versionOf(before);
    if (old?.kind !== 'file') return old?.kind === 'symlink' ? LOSS.some : LOSS.none;
    if (old.content === fileOf(after)?.content || (isOutput && after !== null)) return LOSS.none;
    if (wasCommitted || old.size === 0 || isGitsOwn(path)) return LOSS.some;
    const author = this.store.ledger.authorOf(path, old.content);
    if (author.by === 'agent') return isOutput ? LOSS.none : LOSS.some;
    return (isOutput && !author.moved) || isToolFile(basename(path)) ? LOSS.some : LOSS.onlyCopy;
  }

  /** The user's originals last longest, then what was deleted and each turn's start, then the versions in between. */
  private worthOf({ path, after }: Observed, step: Step, loss: number): number {
    if (step.kind === 'user') return WORTH.milestone;
    const last = this.store.db.get<Pick<Step, 'session' | 'turn'>>(
      'SELECT session, turn FROM steps WHERE id = (SELECT step FROM changes WHERE path = ? ORDER BY seq DESC LIMIT 1)',
      path,
    );
    const isFirst = last?.session !== step.session || step.kind === 'undo';
    if (loss === LOSS.onlyCopy && (isFirst || after === null)) return WORTH.original;
    return isFirst || after === null || last.turn !== step.turn ? WORTH.milestone : WORTH.intermediate;
  }
}

export const isLog = (path: string): boolean => /\.(log|pid)$|\/nohup\.out$/.test(path);
