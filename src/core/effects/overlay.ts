import { basename, dirname, posix } from 'node:path';
import { isBelow } from '../../base/paths.js';
import type { FileFacts, FileKind } from '../model/files.js';
import { isKnown, traces } from '../shell/holes.js';

interface PendingFile {
  readonly kind: FileKind;
  /** A file's text, or where a symlink points. */
  readonly content: string;
}

const MAX_LINKS = 8;

export const NO_FILES: FileFacts = {
  kind: () => undefined,
  realPath: (path) => posix.resolve(path),
  list: () => [],
  text: () => undefined,
};

/** The disk as the steps so far would have left it. What a step deletes stays visible, as that step might not run. */
export class Overlay implements FileFacts {
  private readonly entries = new Map<string, PendingFile>();
  private readonly children = new Map<string, Set<string>>();
  private readonly removed = new Set<string>();
  private hasLinks = false;

  constructor(readonly disk: FileFacts) {}

  kind = (path: string): FileKind | undefined =>
    this.entries.get(path)?.kind ?? this.disk.kind(path) ?? (this.children.has(path) ? 'directory' : undefined);

  list = (path: string): readonly string[] => {
    const added = this.children.get(path);
    return added ? [...new Set([...this.disk.list(path), ...added])].sort() : this.disk.list(path);
  };

  text = (path: string, maxBytes: number): string | undefined => {
    const content = this.written(path);
    return content === undefined ? this.disk.text(path, maxBytes) : isKnown(content) ? content : undefined;
  };

  realPath = (path: string): string => {
    let real = this.disk.realPath(path);
    for (let links = 0; this.hasLinks && links < MAX_LINKS; links++) {
      let link = real;
      while (link !== '/' && this.entries.get(link)?.kind !== 'symlink') link = dirname(link);
      const destination = this.entries.get(link)?.content;
      if (link === '/' || !destination) break;
      real = this.disk.realPath(destination + real.slice(link.length));
    }
    return real;
  };

  /** What this call put in a file, holes and all. */
  written(path: string): string | undefined {
    const entry = this.entries.get(path);
    return entry?.kind === 'file' ? entry.content : undefined;
  }

  /** The same for every file and folder that the call has put something in. What it deletes holds nothing. */
  allWritten(): [path: string, content: string][] {
    const written = [...this.entries].filter(([, { kind, content }]) => kind !== 'symlink' && content !== '');
    return [
      ...written.map(([path, { content }]): [string, string] => [path, content]),
      ...[...this.removed].map((path): [string, string] => [path, '']),
    ];
  }

  /** The origins of whatever this call put in or below a folder. */
  tracesBelow(folder: string): string {
    if (!this.children.has(folder) && !this.entries.has(folder)) return '';
    return traces(
      ...[...this.entries].map(([path, { content }]) => (path === folder || isBelow(path, folder) ? content : '')),
    );
  }

  isFolder(path: string): boolean {
    return !this.removed.has(path) && this.kind(path) === 'directory';
  }

  put(path: string, kind: FileKind, content = ''): void {
    this.entries.set(path, { kind, content });
    this.removed.delete(path);
    this.hasLinks ||= kind === 'symlink';
    for (let child = path; child !== '/'; child = dirname(child)) {
      const names = this.children.get(dirname(child)) ?? new Set();
      if (names.has(basename(child))) break;
      this.children.set(dirname(child), names.add(basename(child)));
    }
  }

  remove(path: string): void {
    this.removed.add(path);
  }
}
