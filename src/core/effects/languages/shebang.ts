// What runs a file, going by its first line.
import { basename } from 'node:path';
import { words } from '../../model/tables.js';

/** Shells skip a NUL further down, and a compiled program has one in its first line. */
export const isCompiled = (opening: string): boolean => /^(?!#!)[^\n\0]*\0/.test(opening);

export const interpreterOf = (opening: string): string =>
  words(/^#!(.*)/.exec(opening)?.[1] ?? 'sh')
    .map((word) => basename(word))
    .find((word) => !/^(env$|-)|=/.test(word)) ?? 'sh';

export const isShell = (interpreter: string): boolean => /^(ba|da|z|k|a)?sh$/.test(interpreter);
