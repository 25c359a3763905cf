// The hook remembers the inodes of the latest log, and a later test's files may be given the same ones.
import { beforeEach } from 'vitest';
import { noteLockedFiles } from '../../src/base/locked-files.ts';

beforeEach(() => noteLockedFiles([]));
