// What the file behind an exec really is.
import { closeSync, constants, openSync, readSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { SYSTEM_PATH } from '../../../base/system-program.js';
import { diskFiles } from '../../../state/facts/files.js';
import type { PathRules } from './path-rules.js';

const SYSTEM_FOLDERS = SYSTEM_PATH.split(':');
const header = Buffer.alloc(256);

interface Installed {
  readonly realPath: string;
  readonly shebang: readonly string[];
}

/** A build starts the same few system programs thousands of times. The run cannot change them, so one look is enough. */
export class InstalledPrograms {
  private readonly known = new Map<string, Installed>();

  constructor(private readonly rules: PathRules) {}

  at(path: string): Installed | undefined {
    const known = this.known.get(path);
    if (known || !SYSTEM_FOLDERS.includes(dirname(path))) return known;
    const files = diskFiles();
    const realPath = files.realPath(path);
    const link = join(files.realPath(dirname(path)), basename(path));
    if (!files.kind(realPath) || !this.isFixed(realPath) || !this.isFixed(link)) return undefined;
    this.known.set(path, { realPath, shebang: shebangOf(realPath) });
    return this.known.get(path);
  }

  private isFixed(path: string): boolean {
    return SYSTEM_FOLDERS.includes(dirname(path)) && this.rules.placeOf(path).access === 'read';
  }
}

export const shebangOf = (file: string): string[] => /^#![ \t]*(\S+)[ \t]*(.*)/.exec(startOf(file))?.slice(1) ?? [];

/** Such a script is not running until `env` has executed its interpreter. */
export const startsThroughEnv = (file: string): boolean => basename(shebangOf(file)[0] ?? '') === 'env';

function startOf(file: string): string {
  let fd: number | undefined;
  try {
    fd = openSync(file, constants.O_NONBLOCK | constants.O_NOFOLLOW);
    return header.toString('utf8', 0, readSync(fd, header, 0, header.length, 0));
  } catch {
    return '';
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
