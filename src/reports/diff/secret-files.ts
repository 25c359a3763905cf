// Which files a diff only names.
import { dirname } from 'node:path';
import { isWithin } from '../../base/paths.js';
import { coversPath } from '../../core/match/paths.js';
import type { Facts } from '../../core/model/facts.js';
import { FactsView } from '../../core/model/facts-view.js';
import type { Policy } from '../../core/model/policy.js';
import { allSecrets } from '../../core/secrets/around.js';
import { knownLeaksIn } from '../../core/secrets/leaks.js';
import { isMeantForSecrets, isSecretFile } from '../../core/secrets/stores.js';
import type { Change } from '../../state/checkpoints/steps.js';
import type { Store } from '../../state/checkpoints/store.js';
import { fileOf } from '../../state/checkpoints/version.js';

/** A policy that cannot be read may name any file. */
export const isGuarded = (path: string, facts: Facts, policy: Policy): boolean =>
  policy.incomplete !== undefined ||
  isMeantForSecrets({ resolved: true, path }) ||
  isSecretFile({ resolved: true, path }, facts) ||
  facts.ownPaths.some((own) => isWithin(path, own)) ||
  [...policy.sensitive, ...policy.filesystem.read.deny].some((pattern) => coversPath(pattern, path));

export class SecretFiles {
  /** `cp .env notes.txt` makes a secret file of another name. */
  private readonly copies = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly facts: Facts,
    private readonly policy: Policy,
  ) {}

  /** Finds the files that have ever had the very content of a secret file. */
  learn(changes: readonly Change[]): void {
    const { db } = this.store;
    const contentsOf = ({ before, after }: Pick<Change, 'before' | 'after'>): string[] =>
      [fileOf(before), fileOf(after)].flatMap((version) => (version?.size ? version.content : []));
    const history = db.all<Change>("SELECT path, before, after FROM changes WHERE kind = 'file'");
    const wanted = new Set(changes.map(({ path }) => path));
    const holders = new Map<string, Set<string>>();
    for (const change of history)
      for (const content of contentsOf(change))
        holders.set(content, (holders.get(content) ?? new Set()).add(change.path));
    for (const [content, paths] of holders) {
      if (![...paths].some((path) => wanted.has(path))) continue;
      const current = db.all<{ path: string }>(
        "SELECT folder || '/' || name AS path FROM files WHERE stored = ? LIMIT 100",
        content,
      );
      const all = new Set([...paths, ...current.map(({ path }) => path)]);
      if (all.size > 1 && [...all].some((path) => isGuarded(path, this.facts, this.policy)))
        for (const path of paths) this.copies.add(path);
    }
  }

  /** What counts is what is about to be shown: some names are secret only by that, and a copy may have been edited. */
  has(path: string, shown: readonly Buffer[]): boolean {
    const { facts } = this;
    const text = shown.join('\n');
    const files = { ...facts.files, kind: () => 'file' as const, text: () => text };
    if (this.copies.has(path) || isGuarded(path, new FactsView(facts, files), this.policy)) return true;
    const known = allSecrets(facts.projectRoots[0] ?? dirname(path), facts).filter((secret) => secret.path);
    return knownLeaksIn(text, known, facts).length > 0;
  }
}
