// What a session did to a file, from its snapshots. Both sides are redacted whole before they are compared.

import { readFileSync, statSync } from 'node:fs';
import { structuredPatch } from 'diff';
import type { Environment } from '../../../base/environment.js';
import { attempt } from '../../../base/errors.js';
import { isWithin } from '../../../base/paths.js';
import { homeOf, stateDirOf } from '../../../base/state.js';
import { coversPath } from '../../../core/match/paths.js';
import type { EventOf, StoredEvent } from '../../../core/model/event.js';
import type { Facts } from '../../../core/model/facts.js';
import { FactsView } from '../../../core/model/facts-view.js';
import type { Policy } from '../../../core/model/policy.js';
import { redact } from '../../../core/secrets/redact.js';
import { isSecretFile } from '../../../core/secrets/stores.js';
import type { SavedFile } from '../../../state/checkpoints/manifest.js';
import { savedContent, savedFiles } from '../../../state/checkpoints/reader.js';
import { machineFacts } from '../../../state/facts/index.js';
import type { Diffs, FileDiff } from '../api.js';

const MAX_DIFFS = 30;
const MAX_BYTES = 512 * 1024;
const MAX_CHANGED_LINES = 3000;

export interface DiffRequest {
  readonly events: readonly StoredEvent[];
  readonly policy: Policy;
  readonly project: string | null;
  /** A file or a folder. It only selects among the session's snapshots, and is never opened. */
  readonly path: string;
}

export type Differ = (request: DiffRequest) => Diffs;

type LoggedCall = EventOf<'call'>;
/** One side of a diff: its text, or why it cannot be shown. */
type Side = string | { readonly note: string };

const SECRET = { note: 'This file may hold secrets, so it is never shown.' };
const TOO_LARGE = { note: `It is larger than ${MAX_BYTES / 1024} KB, which is too much to show.` };
const NOT_A_FILE = { note: 'It is not a plain file.' };

export const snapshotDiffer =
  (env: Environment): Differ =>
  ({ events, policy, project, path }) => {
    const stateDir = stateDirOf(env);
    const facts = machineFacts({ startDir: project ?? homeOf(env), env });
    const calls = events.filter((event): event is StoredEvent & LoggedCall => event.kind === 'call');
    const versions = calls
      .filter((call) => path.startsWith('/') && mayChange(call, path))
      .flatMap(({ undoId, ts }) =>
        undoId ? (savedFiles(stateDir, undoId) ?? []).map((saved) => ({ undoId, ts, saved })) : [],
      )
      .filter(({ saved }) => saved.kind !== 'directory' && isWithin(saved.path, path));

    const savedSide = (saved: SavedFile): Side => {
      if (saved.kind !== 'file') return saved.kind === 'absent' ? '' : NOT_A_FILE;
      return saved.size > MAX_BYTES ? TOO_LARGE : sideOf(attempt(() => savedContent(stateDir, saved, env)));
    };
    const shown = versions.slice(-MAX_DIFFS);
    const diffs = shown.map(({ saved, ...call }, index): FileDiff => {
      const next = shown.slice(index + 1).find((later) => later.saved.path === saved.path)?.saved;
      const sides = [savedSide(saved), next ? savedSide(next) : diskSide(saved.path, facts)] as const;
      const isSecret = holdsSecrets(saved.path, sides, facts, policy) || tookSecrets(saved.path, calls, facts, policy);
      const against = next ? 'next snapshot' : 'disk';
      return { ...call, path: saved.path, against, hunks: [], ...(isSecret ? SECRET : compare(...sides)) };
    });
    return { diffs, omitted: versions.length - shown.length };
  };

const mayChange = ({ effects, effectsOmitted }: LoggedCall, path: string): boolean =>
  effectsOmitted !== undefined ||
  effects.some(
    ({ kind, target }) =>
      ['write', 'delete', 'discard'].includes(kind) && (isWithin(path, target) || isWithin(target, path)),
  );

function sideOf(bytes: Buffer | undefined): Side {
  if (!bytes) return { note: 'Its content can no longer be read.' };
  return bytes.includes(0) ? { note: 'It is not text.' } : bytes.toString();
}

/** A link put there since could lead to any file, so none is followed. */
function diskSide(path: string, { files }: Facts): Side {
  if (files.realPath(path) !== path) return NOT_A_FILE;
  const kind = files.kind(path);
  if (kind !== 'file') return kind === undefined ? '' : NOT_A_FILE;
  return statSync(path).size > MAX_BYTES ? TOO_LARGE : sideOf(attempt(() => readFileSync(path)));
}

/** Some names are secret only by what they hold, and what counts is the text about to be shown. */
function holdsSecrets(path: string, sides: readonly Side[], facts: Facts, policy: Policy): boolean {
  const text = sides.filter((side) => typeof side === 'string').join('\n');
  const files = { ...facts.files, kind: () => 'file' as const, text: () => text };
  return isGuarded(path, new FactsView(facts, files), policy);
}

/** `cp .env notes.txt` makes a secret file of another name. */
function tookSecrets(path: string, calls: readonly LoggedCall[], facts: Facts, policy: Policy): boolean {
  const secret: string[] = [];
  const isTainted = (file: string) => secret.some((target) => isWithin(file, target));
  for (const { effects, outcome } of calls) {
    const targets = (...kinds: string[]) => effects.flatMap(({ kind, target }) => (kinds.includes(kind) ? target : []));
    const written = targets('write');
    if (outcome === 'refused' || written.length === 0) continue;
    const takesSecret =
      targets('reveal').length > 0 ||
      targets('read', 'delete').some((source) => isTainted(source) || isGuarded(source, facts, policy));
    if (takesSecret) secret.push(...written);
  }
  return isTainted(path);
}

/** A policy that cannot be read may name any file. */
const isGuarded = (path: string, facts: Facts, policy: Policy): boolean =>
  policy.incomplete !== undefined ||
  isSecretFile({ resolved: true, path }, facts) ||
  facts.ownPaths.some((own) => isWithin(path, own)) ||
  [...policy.sensitive, ...policy.filesystem.read.deny].some((pattern) => coversPath(pattern, path));

function compare(before: Side, after: Side): Partial<Pick<FileDiff, 'hunks' | 'note'>> {
  if (typeof before !== 'string') return before;
  if (typeof after !== 'string') return after;
  if (before === after) return { note: 'There is no difference.' };
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES };
  const patch = structuredPatch('', '', redact(before), redact(after), '', '', options);
  if (!patch) return { note: `More than ${MAX_CHANGED_LINES} lines differ, which is too many to show.` };
  if (patch.hunks.length === 0) return { note: 'Only redacted text differs.' };
  return {
    hunks: patch.hunks.map(({ oldStart, newStart, lines }) => ({
      oldStart,
      newStart,
      lines: lines.filter((line) => !line.startsWith('\\')),
    })),
  };
}
