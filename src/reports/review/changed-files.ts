// The files that a session changed: what the checkpoints saw, and only where there was none, what a call named.

import { posix } from 'node:path';
import { isWithin } from '../../base/paths.js';
import { profiles } from '../../core/model/agents/index.js';
import type { EffectSummary, EventOf } from '../../core/model/event.js';
import { isToolFolder, isUsualOutputFolder } from '../../core/model/regenerable.js';
import type { ChangedFile } from './report-model.js';
import type { Step } from './steps.js';

const TEMP = /^(\/private)?\/(tmp|var\/(tmp|folders))\//;
const MAX_FILES = 5000;

type Touch = Omit<ChangedFile, 'byProduct'> & {
  /** It is known not to be build output. */
  readonly isSource?: boolean;
  /** A checkpoint saw it before the session touched it. */
  readonly existed?: boolean;
  readonly isFlagged?: boolean;
  /** An agent's own file of state, which it rewrites at every start. */
  readonly isState?: boolean;
};

/** Never changed once made, so that copies of the list can share it. */
interface Entry extends Touch {
  readonly firstOrder: number;
  readonly lastOrder: number;
  readonly agent: string;
}

function observedIn({ created = [], changed = [], moved = [], deleted = [], lines = [] }: EventOf<'changes'>): Touch[] {
  const counts = new Map(
    lines
      .filter(({ added, removed }) => added + removed > 0)
      .map(({ path, added, removed }) => [path, { added, removed }]),
  );
  const touch = (change: Touch['change'], isNew?: true) => (path: string) => ({
    path,
    change,
    created: isNew,
    lines: counts.get(path),
    existed: !isNew,
  });
  return [
    ...[...created, ...moved.map(({ to }) => to)].map(touch('written', true)),
    ...changed.map(touch('written')),
    ...[...deleted, ...moved.map(({ from }) => from)].map(touch('deleted')),
  ];
}

function namedBy({ kind, target, how, remote, paths = [] }: EffectSummary): Touch[] {
  const path = remote ? `${remote}:${target}` : target;
  if (kind === 'write' && !target.startsWith('/dev/')) return [{ path, change: 'written' }];
  if (kind === 'delete') return [{ path, change: 'deleted' }];
  const change = how === 'rm' ? 'deleted' : 'discarded';
  return paths.map((spec) => ({ path: posix.isAbsolute(spec) ? spec : posix.join(path, spec), change }));
}

/** Had the file held anything, the call would have come with a snapshot. */
const makesAnew = ({ call }: Step, { kind, how }: EffectSummary): boolean =>
  kind === 'write' && (call ? how === 'replace' && !call.undoId && call.outcome === 'passed' : how === 'create');

/** A change that `curfew run` objects to, such as a new MCP server, is more than state. */
const savesState = ({ byProcess, findings }: Step, { path, change }: Touch): boolean =>
  byProcess === true &&
  findings.length === 0 &&
  change === 'written' &&
  profiles.some(({ homeFile }) => homeFile === posix.basename(path));

function touchesOf(step: Step): Touch[] {
  const { call, changes, effects, byProcess } = step;
  // A script that copies into `dist` makes output, and a call that spells out a file's name means that file.
  const observed = (changes ? observedIn(changes) : []).map((touch) => ({
    ...touch,
    isSource: step.subject.includes(posix.basename(touch.path)),
  }));
  const seen = new Set(observed.map(({ path }) => path));
  const isCovered = changes !== undefined && !changes.uncovered;
  // A folder called `build` may hold source. Output is neither written with a file tool nor saved for undo.
  const isSource = call !== undefined && (call.undoId !== undefined || effects.every(({ kind }) => kind !== 'run'));
  const named = effects
    .filter(({ remote }) => remote || !isCovered)
    .flatMap((effect) =>
      namedBy(effect).map(
        (touch): Touch => ({
          ...touch,
          created: makesAnew(step, effect) || undefined,
          predicted: byProcess ? undefined : true,
          isSource,
          isState: savesState(step, touch),
        }),
      ),
    );
  return [...observed, ...named.filter(({ path }) => !seen.has(path))];
}

function merged(one: Entry | undefined, other: Entry): Entry {
  if (!one) return other;
  const first = one.firstOrder <= other.firstOrder ? one : other;
  const last = one.lastOrder > other.lastOrder ? one : other;
  const sum = (side: 'added' | 'removed'): number => (one.lines?.[side] ?? 0) + (other.lines?.[side] ?? 0);
  return {
    ...last,
    firstOrder: first.firstOrder,
    created: first.created,
    existed: first.existed,
    lines: (one.lines ?? other.lines) && { added: sum('added'), removed: sum('removed') },
    isSource: one.isSource || other.isSource,
    isFlagged: one.isFlagged || other.isFlagged,
    isState: one.isState && other.isState,
  };
}

function isOutput({ path, isSource, existed, isState }: Touch, project: string): boolean {
  // `curfew run` names only the folder where files change in bulk: `.git`, caches, the agent's state.
  if (path.endsWith('/')) return true;
  if (!isWithin(path, project)) return isState === true || TEMP.test(path);
  const names = path.slice(project.length).split('/');
  return !isSource && !existed && names.some((name) => isToolFolder(name) || isUsualOutputFolder(name));
}

export class ChangedFiles {
  /** More changed than is listed or counted. */
  atLeast = { files: false, lines: false };
  private entries = new Map<string, Entry>();
  private outputs = 0;

  copy(): ChangedFiles {
    const copy = new ChangedFiles();
    copy.atLeast = { ...this.atLeast };
    copy.entries = new Map(this.entries);
    copy.outputs = this.outputs;
    return copy;
  }

  /** For a step that went ahead. */
  add(step: Step, project: string): void {
    const { agent, order, findings, changes } = step;
    const { created = [], changed = [], deleted = [], lines = [], omitted } = changes ?? {};
    if (omitted) this.atLeast.files = true;
    if (omitted || lines.length < created.length + changed.length + deleted.length) this.atLeast.lines = true;
    const flagged = new Set(findings.map(({ effect }) => effect?.target));
    for (const touch of touchesOf(step)) {
      const key = `${agent}\0${touch.path}`;
      const known = this.entries.get(key);
      // A build's thousands of files must not crowd out the source.
      const isMinor = isOutput(touch, project) && !flagged.has(touch.path);
      if (!known && (isMinor ? this.outputs : this.entries.size - this.outputs) >= MAX_FILES) {
        if (!isMinor) this.atLeast = { files: true, lines: true };
        continue;
      }
      if (!known && isMinor) this.outputs++;
      const entry = { ...touch, isFlagged: flagged.has(touch.path), firstOrder: order, lastOrder: order, agent };
      this.entries.set(key, merged(known, entry));
    }
  }

  /** One agent's, or everyone's, in the order in which they were first touched. */
  list(project: string, agent?: string): ChangedFile[] {
    const byPath = new Map<string, Entry>();
    for (const entry of this.entries.values())
      if (agent === undefined || entry.agent === agent) byPath.set(entry.path, merged(byPath.get(entry.path), entry));
    const parents = new Set([...byPath.keys()].map((path) => posix.dirname(path)));
    return [...byPath.values()]
      .sort((a, b) => a.firstOrder - b.firstOrder)
      .map((entry) => {
        const { path, change, created, lines, predicted, isFlagged } = entry;
        const isScratch = change === 'deleted' ? created : change === 'written' && parents.has(path);
        const byProduct = (!isFlagged && (isScratch || isOutput(entry, project))) || undefined;
        return { path, change, byProduct, created: predicted ? undefined : created, lines, predicted };
      });
  }
}
