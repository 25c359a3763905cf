// A view as arguments to bubblewrap.

import { dirname } from 'node:path';
import { foldersAbove, isBelow, isWithin } from '../../../base/paths.js';
import type { FileFacts } from '../../../core/model/files.js';
import { type Place, placeOf, type View } from './view.js';

/** Bubblewrap makes its own, with nothing of the machine's in them. */
const FRESH = ['/dev', '/proc'];

/** `pass` hands a text to bubblewrap, and gives the number of the descriptor that it will have there. */
export function mountArguments({ places, links }: View, files: FileFacts, pass: (text: string) => number): string[] {
  const exists = (path: string, place: Place): boolean =>
    place.text !== undefined || ![undefined, 'symlink'].includes(files.kind(path));
  const mounted = new Map<string, Place>();
  const outerOf = (path: string): Place => placeOf(mounted, path);
  const present = [...places].filter(([path, place]) => !place.tracked && exists(path, place));
  for (const [path, place] of present.sort(([a], [b]) => a.length - b.length)) {
    const isClosed = place.access === 'none' && (outerOf(path) === mounted.get('/') || place.mask !== undefined);
    const differs = place.access !== outerOf(path).access || isClosed || place.text !== undefined || place.scratch;
    const isDevice = isBelow(path, '/dev') && path !== '/dev/shm';
    if (path === '/' || FRESH.includes(path) || differs || isDevice) mounted.set(path, place);
  }
  const remade = [...links].filter(([link]) => placeOf(mounted, link).access === 'none' && !mounted.has(link));
  const occupied = [...mounted.keys(), ...remade.map(([link]) => link)];

  function mount(path: string, { access, text, scratch }: Place): string[] {
    if (FRESH.includes(path)) return [`--${path.slice(1)}`, path];
    if (text !== undefined)
      return ['--perms', '0700', access === 'write' ? '--file' : '--ro-bind-data', `${pass(text)}`, path];
    if (scratch) return ['--tmpfs', path];
    if (access === 'none') return places.get(path)?.mask === 'listable' ? listable(path) : mask(path);
    if (access === 'write' && isBelow(path, '/dev')) return ['--dev-bind', path, path];
    if (access === 'read') return ['--ro-bind', path, path];
    const pins = pinsBelow(path, mounted).flatMap((folder) => ['--bind', folder, folder]);
    return [...(pins.length > 0 ? ['--bind', path, path, ...pins] : []), '--bind', path, path];
  }

  /** Programs list the folders above their project, and some give up if they may not. */
  const listable = (path: string): string[] =>
    isPlainFolder(path) ? ['--dir', path] : ['--perms', '0555', '--tmpfs', path];
  const isPlainFolder = (path: string): boolean =>
    places.get(path)?.mask === 'listable' && placeOf(mounted, dirname(path)).mask === 'listable';

  function mask(path: string): string[] {
    if (path === '/') return [];
    // Devices cannot be opened through this mount. Unlike an empty file, this is not taken for the file's content.
    if (files.kind(path) !== 'directory') return ['--ro-bind', '/dev/null', path];
    // Closed rather than empty, or git would take what was in it for deleted.
    const mode = occupied.some((inner) => isBelow(inner, path)) || path === '/run' ? '0111' : '0000';
    return ['--perms', mode, '--tmpfs', path];
  }

  const masks = [...mounted].filter(
    ([path, { access }]) => access === 'none' && files.kind(path) === 'directory' && !isPlainFolder(path),
  );
  return [
    ...[...mounted].flatMap(([path, place]) => mount(path, place)),
    ...remade.flatMap(([link, destination]) => ['--symlink', destination, link]),
    ...masks.flatMap(([path]) => ['--remount-ro', path]),
  ];
}

/**
 * The folders between a writable mount and the mounts in it. Renaming one would carry those away and free their names.
 * A folder cannot be renamed while anything is mounted on it, even out of sight; so these get mounts that are then
 * covered, which unlike visible ones do not stop files from being renamed in and out of them.
 */
function pinsBelow(writable: string, mounted: ReadonlyMap<string, Place>): string[] {
  const between = [...mounted.keys()]
    .filter((path) => isBelow(path, writable) && !FRESH.some((fresh) => isWithin(path, fresh)))
    .flatMap((path) => foldersAbove(path))
    .filter((folder) => folder !== writable && placeOf(mounted, folder) === mounted.get(writable));
  return [...new Set(between)].filter((folder) => isBelow(folder, writable)).sort();
}
