export type FileKind = 'file' | 'directory' | 'symlink' | 'other';

/** Questions about the file system. Paths are absolute; nothing here throws or blocks. */
export interface FileFacts {
  /** Of the path itself, not of what a final symlink points to. Undefined if there is none. */
  kind(path: string): FileKind | undefined;
  /** Follows symlinks as far as the path exists, dangling ones included, and keeps the rest. */
  realPath(path: string): string;
  /** The names in a folder, sorted; none if it cannot be listed. */
  list(path: string): readonly string[];
  /** A regular file's text; undefined if it is missing, unreadable or longer than `maxBytes`. */
  text(path: string, maxBytes: number): string | undefined;
}
