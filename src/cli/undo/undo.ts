// `curfew undo`: choosing a snapshot, showing what would change, and doing it.

import { confirm } from '../../base/confirm.js';
import { attempt, UserError } from '../../base/errors.js';
import { stateDirOf } from '../../base/state.js';
import { counted, printable } from '../../base/text.js';
import type { Facts } from '../../core/model/facts.js';
import type { WorkFacts } from '../../core/model/work.js';
import { Ledger } from '../../state/authorship/ledger.js';
import { type Difference, differenceOf, isEmpty } from '../../state/checkpoints/difference.js';
import { earliest, type Manifest } from '../../state/checkpoints/manifest.js';
import { restore, saveBefore } from '../../state/checkpoints/restore.js';
import { type Snapshot, Store } from '../../state/checkpoints/store.js';
import { machineFacts } from '../../state/facts/index.js';
import { logPathIn } from '../../state/log/files.js';
import { record } from '../../state/log/write/record.js';
import { policyInForce } from '../config-option.js';
import { listing, preview } from './preview.js';

export interface UndoOptions {
  readonly list?: boolean;
  readonly all?: boolean;
  readonly json?: boolean;
  readonly session?: string | true;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

interface Choice {
  /** Oldest first. */
  readonly snapshots: readonly Snapshot[];
  readonly title: string;
  readonly manifest: Manifest;
}

/** Facts remember what they have seen, so each look at the disk needs new ones. */
const look = (startDir = process.cwd()) => machineFacts({ startDir, env: process.env });

const inProject = ({ project }: Snapshot, { projectRoots }: Facts): boolean =>
  project === '' ? projectRoots.length === 0 : projectRoots.includes(project);

export async function undo(id: string | undefined, options: UndoOptions): Promise<void> {
  if (id !== undefined && options.session) throw new UserError('Give either an id or --session, not both.');
  const stateDir = stateDirOf(process.env);
  const caps = policyInForce().undo;
  const facts = look();
  const snapshots = Store.exists(stateDir)
    ? Store.use(stateDir, (store) => {
        // Listing works on a full or read-only disk too.
        attempt(() => store.expire(caps));
        return store.list();
      })
    : [];
  const here = snapshots.filter((snapshot) => inProject(snapshot, facts));
  if (options.list) {
    const wanted = options.session ? sessionOf(options.session, snapshots, here) : options.all ? snapshots : here;
    if (options.json) console.log(JSON.stringify(wanted, null, 2));
    else if (wanted.length > 0) console.log(listing(wanted, options.all));
    else console.error(`No snapshots${options.all ? '' : ' in this project'}.`);
    return;
  }

  const named = options.session
    ? sessionOf(options.session, snapshots, here)
    : id === undefined
      ? []
      : [byId(id, snapshots)];
  const choice = named.length > 0 ? choose(named, stateDir) : latest(here, stateDir, facts.work);
  const difference = differenceOf(choice.manifest, facts.work);
  if (isEmpty(difference)) {
    console.log(printable(`Nothing to do: everything is as it was before ${choice.title}`));
    return;
  }
  console.log(preview(choice.title, difference, choice.manifest, facts));
  if (options.dryRun || !(options.yes || (await confirmed()))) return;
  carryOut(choice, stateDir);
}

function carryOut({ snapshots, title, manifest }: Choice, stateDir: string): void {
  const { project = '', session = '' } = snapshots[0] ?? {};
  // The disk may have changed while the question was on screen.
  const { work } = look(project || undefined);
  const difference = differenceOf(manifest, work);
  const ids = snapshots.map(({ id }) => id);
  const { reverse, failures } = Store.use(stateDir, (store) => {
    const bench = { store, work, ledger: new Ledger(stateDir), env: process.env, caps: policyInForce().undo };
    const changes = !isEmpty({ ...difference, blocked: [] });
    const reverse =
      changes && saveBefore(difference, { project, session, summary: `undo of ${title}`, reverses: ids }, bench);
    const failures = [...difference.blocked, ...restore(difference, bench)];
    if (failures.length === 0) for (const id of ids) store.mark(id, 'undone');
    return { reverse, failures };
  });
  if (reverse) report(snapshots, difference, stateDir);
  if (reverse) console.log(`${failures.length === 0 ? 'Done. ' : ''}To reverse this: curfew undo ${reverse}`);
  if (failures.length > 0)
    throw new UserError(`${counted(failures.length, 'path')} could not be put back:\n${failures.join('\n')}`, 1);
}

function report(snapshots: readonly Snapshot[], { files }: Difference, stateDir: string): void {
  const changed = files.filter(
    ({ saved, present }) => saved.kind !== 'directory' && present?.kind !== 'directory',
  ).length;
  const events = snapshots.map(({ id, session, project, files: saved }) => ({
    kind: 'undo' as const,
    undoId: id,
    files: snapshots.length > 1 ? saved : changed,
    session,
    project: project || undefined,
  }));
  const problem = record(logPathIn(stateDir), events);
  if (problem) console.error(printable(problem));
}

function choose(newestFirst: readonly Snapshot[], stateDir: string): Choice {
  const snapshots = newestFirst.toReversed();
  const [first] = snapshots;
  const manifests = Store.use(stateDir, (store) => snapshots.flatMap(({ id }) => store.manifestOf(id) ?? []));
  const title =
    snapshots.length > 1 ? `${snapshots.length} calls of session ${first?.session}` : `${first?.id}: ${first?.summary}`;
  return { snapshots, title, manifest: earliest(manifests) };
}

/** Going back one call at a time: past undos, and calls that changed nothing, are passed over. */
function latest(here: readonly Snapshot[], stateDir: string, work: WorkFacts): Choice {
  for (const snapshot of here.filter(({ state, reverses }) => state === 'saved' && !reverses)) {
    const choice = choose([snapshot], stateDir);
    if (!isEmpty(differenceOf(choice.manifest, work))) return choice;
  }
  throw new UserError(
    'Nothing to undo in this project. `curfew undo --list --all` shows the snapshots of every project.',
    1,
  );
}

function byId(prefix: string, snapshots: readonly Snapshot[]): Snapshot {
  const [found, another] = snapshots.filter(({ id }) => id.startsWith(prefix.toLowerCase()));
  if (another) throw new UserError(`More than one snapshot starts with "${prefix}". Give more of the id.`);
  if (found) return found;
  throw new UserError(
    `There is no snapshot "${prefix}"; it may have expired. \`curfew undo --list --all\` shows those there are.`,
  );
}

function sessionOf(prefix: string | true, snapshots: readonly Snapshot[], here: readonly Snapshot[]): Snapshot[] {
  const candidates = prefix === true ? here.slice(0, 1) : snapshots.filter(({ session }) => session.startsWith(prefix));
  const sessions = new Set(candidates.map(({ session }) => session));
  const chosen = prefix !== true && sessions.has(prefix) ? [prefix] : [...sessions];
  if (chosen.length > 1) throw new UserError(`More than one session starts with "${prefix}". Give more of the id.`);
  const found = snapshots.filter(({ session, reverses }) => session === chosen[0] && !reverses);
  if (found.length > 0) return found;
  throw new UserError(
    `No session ${prefix === true ? 'in this project' : `"${prefix}"`} has snapshots. \`curfew undo --list --all\` shows those there are.`,
  );
}

async function confirmed(): Promise<boolean> {
  if (!process.stdin.isTTY)
    throw new UserError('Nothing was changed: there is no terminal to confirm in. Add --yes to go ahead.');
  return confirm('Go ahead?');
}
