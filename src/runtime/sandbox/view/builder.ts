import { readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { foldersAbove, isBelow } from '../../../base/paths.js';
import type { FileFacts } from '../../../core/model/files.js';
import type { Objection } from '../observation.js';
import { type Place, placeOf, type View } from './view.js';

type Protection = Pick<Place, 'gitConfig' | 'preferences' | 'tracked' | 'removable'>;

/** Later steps overrule earlier ones. Paths are absolute and may hold symlinks. */
export class ViewBuilder implements View {
  readonly places = new Map<string, Place>();
  readonly links = new Map<string, string>();

  /** The folders that have had a place below them. */
  private readonly parents = new Set(['/']);

  constructor(private readonly files: FileFacts) {}

  at(path: string): Place {
    return placeOf(this.places, this.files.realPath(path));
  }

  set(path: string, place: Place): void {
    const real = this.files.realPath(path);
    if (real !== path) this.keepLinksTo(path);
    this.put(real, place);
  }

  /** Makes something readable if it exists and is hidden. */
  show(path: string, objection: Objection): void {
    if (!this.files.kind(path) || !this.files.kind(this.files.realPath(path))) return;
    if (this.files.realPath(path) !== path) this.keepLinksTo(path);
    if (this.at(path).access === 'none') this.set(path, { access: 'read', exempt: true, objection });
  }

  hide(path: string, objection: Objection, extra?: Pick<Place, 'mask'>): void {
    const real = this.files.realPath(path);
    for (const inner of this.placesBelow(real)) this.places.delete(inner);
    this.put(real, { access: 'none', objection, ...extra });
  }

  /** What has been opened below it stays, such as a worktree in an agent's folder. */
  hideExceptOpened(path: string, objection: Objection): void {
    this.put(this.files.realPath(path), { access: 'none', objection });
  }

  /** Takes writing away from a path and what is below it, and from a symlink of that name. */
  protect(path: string, objection: Objection, extra?: Protection): void {
    const real = this.files.realPath(path);
    for (const name of real === path
      ? [real]
      : new Set([real, join(this.files.realPath(dirname(path)), basename(path))])) {
      for (const one of [name, ...this.placesBelow(name)]) {
        const { access, exempt, text, tracked } = placeOf(this.places, one);
        // An exception holds only where nothing else has taken writing away.
        const exceptions = access === 'write' || tracked || extra?.gitConfig ? extra : undefined;
        if (access !== 'none') this.put(one, { access: 'read', exempt, text, objection, ...exceptions });
      }
    }
  }

  private put(real: string, place: Place): void {
    this.places.set(real, place);
    for (let folder = dirname(real); !this.parents.has(folder); folder = dirname(folder)) this.parents.add(folder);
  }

  private placesBelow(real: string): string[] {
    return this.parents.has(real) ? [...this.places.keys()].filter((inner) => isBelow(inner, real)) : [];
  }

  private keepLinksTo(path: string): void {
    for (const step of [path, ...foldersAbove(path)]) {
      const link = join(this.files.realPath(dirname(step)), basename(step));
      if (this.links.has(link) || this.files.kind(link) !== 'symlink') continue;
      const destination = readlinkSync(link);
      this.links.set(link, destination);
      this.keepLinksTo(resolve(dirname(link), destination));
    }
  }
}
