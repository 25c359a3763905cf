// What stands at a path, and how a content is named.

import { createHash, type Hash } from 'node:crypto';
import { closeSync, fstatSync, lstatSync, openSync, readSync, type Stats } from 'node:fs';
import { onDisk } from '../../base/file-names.js';

/** `content` is the id that git gives the bytes, so that a committed file need only be named. */
export type FileVersion = {
  readonly kind: 'file';
  readonly mode: number;
  readonly size: number;
  readonly content: string;
};

export type Version =
  | FileVersion
  | { readonly kind: 'symlink'; readonly to: string }
  | { readonly kind: 'directory'; readonly mode: number };

/** Stands for the state after a call of 0.1.0, which saved only the state before. */
export const UNKNOWN = '?';

const CHUNK_BYTES = 2 ** 20;

/** Equal versions have equal texts. */
export function textOf(version: Version): string {
  if (version.kind === 'symlink') return `l ${version.to}`;
  const mode = version.mode.toString(8);
  return version.kind === 'file' ? `f ${mode} ${version.size} ${version.content}` : `d ${mode}`;
}

export function versionOf(text: string | null | undefined): Version | undefined {
  if (!text || text === UNKNOWN) return undefined;
  if (text.startsWith('l')) return { kind: 'symlink', to: text.slice(2) };
  const [kind, octal = '', size, content = ''] = text.split(' ');
  const mode = Number.parseInt(octal, 8);
  return kind === 'd' ? { kind: 'directory', mode } : { kind: 'file', mode, size: Number(size), content };
}

export function fileOf(text: string | null | undefined): FileVersion | undefined {
  const version = versionOf(text);
  return version?.kind === 'file' ? version : undefined;
}

/** Names a file that was too large to read. The name survives a move, so that undo can move the file back. */
export const unreadContent = ({ ino, size, mtimeMs }: Stats): string => `unread-${ino}-${size}-${mtimeMs}`;

export const isUnread = (content: string): boolean => content.startsWith('unread-');

/** 0.1.0 named a content by the SHA-256 of its bytes alone. */
export const RAW = 'raw-';

/** The hash that gives ids of the same kind as `like`. */
function hashFor(size: number, like: string): Hash {
  if (like.startsWith(RAW)) return createHash('sha256');
  return createHash(like.length === 64 && !isUnread(like) ? 'sha256' : 'sha1').update(`blob ${size}\0`);
}

const idFrom = (hash: Hash, like: string): string => (like.startsWith(RAW) ? RAW : '') + hash.digest('hex');

export const idOfBytes = (bytes: Uint8Array, like = ''): string =>
  idFrom(hashFor(bytes.length, like).update(bytes), like);

export function idOfFile(path: string | Buffer, like = ''): string {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const file = openSync(path, 'r');
  try {
    const hash = hashFor(fstatSync(file).size, like);
    for (let read = readSync(file, chunk); read > 0; read = readSync(file, chunk)) hash.update(chunk.subarray(0, read));
    return idFrom(hash, like);
  } finally {
    closeSync(file);
  }
}

/** Undefined if nothing is there. */
export const statsAt = (path: string): Stats | undefined => lstatSync(onDisk(path), { throwIfNoEntry: false });

/** A file system's clock ticks this seldom, or every two seconds if it keeps no fractions. */
export const tickOf = (time: number): number => (time % 1000 === 0 ? 2000 : 11);

/** Changes whenever the file does. It is empty for one so new that a second write could leave the times as they are. */
export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats, now: number): string =>
  Math.abs(now - ctimeMs) < tickOf(ctimeMs) ? '' : `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
