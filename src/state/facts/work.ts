// The work on this machine's disk. Nothing is looked at, and git is not started, until a question needs it.

import { basename, dirname } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { isWithin } from '../../base/paths.js';
import { remembered } from '../../base/remembered.js';
import type { Layout } from '../../core/model/discard.js';
import type { FileFacts } from '../../core/model/files.js';
import { isToolFile } from '../../core/model/regenerable.js';
import type { Contents, DiskEntry, Search, WorkFacts } from '../../core/model/work.js';
import { Ledger } from '../authorship/ledger.js';
import { headOf } from './git/head.js';
import { locate } from './git/locate.js';
import { repositoryAt } from './git/repository.js';
import { handMadeIn, isRegenerableFolder } from './regenerable.js';
import { unpacked } from './unpack.js';
import { blobOf, entryAt, openingOf, walk } from './walk.js';

interface Machine {
  readonly files: FileFacts;
  readonly env: Environment;
  readonly home: string;
  readonly stateDir: string;
  readonly projectRoots: readonly string[];
}

export function diskWork({ files, env, home, stateDir, projectRoots }: Machine): WorkFacts {
  const ledger = new Ledger(stateDir);
  const sha1 = byPath((entry) => blobOf(entry));
  const blob = (entry: DiskEntry, like?: string): string => (like?.length === 64 ? blobOf(entry, like) : sha1(entry));
  const location = remembered((folder: string, layout?: Layout) => locate(folder, files, layout));

  const repository = remembered((folder: string, layout?: Layout) => {
    const found = location(folder, layout);
    const cwd = found && isWithin(folder, found.root) && files.kind(folder) === 'directory' ? folder : found?.root;
    return found && cwd ? repositoryAt({ ...found, cwd, env }, files) : undefined;
  });
  const headAt = remembered((root: string) => {
    const found = repository(root);
    return (
      found && {
        ...headOf({ cwd: root, root, gitDir: found.gitDir, env }, found, blob, files),
        gitDir: found.gitDir,
      }
    );
  });
  const repositoryRootOf = (path: string): string | undefined => location(dirname(path))?.root;
  const headAbove = (path: string) => {
    const root = repositoryRootOf(path);
    return root === undefined ? undefined : headAt(root);
  };

  const regenerableFolder = remembered(
    (path: string) => !projectRoots.includes(path) && isRegenerableFolder(path, files, () => headAbove(path)),
  );
  /** A project may itself live in a folder called `build`, so the search stops at its root. */
  const inRegenerableFolder = remembered((folder: string): boolean => {
    if (folder === '/' || folder === home || projectRoots.includes(folder) || files.kind(`${folder}/.git`))
      return false;
    return inRegenerableFolder(dirname(folder)) || regenerableFolder(folder);
  });

  const authorOfEntry = byPath((entry) =>
    ledger.authorOfEntry(
      entry,
      () => blob(entry),
      () => headAbove(entry.path)?.has(entry.path) ?? false,
    ),
  );

  const contents = (path: string, search: Search = {}): Contents => {
    const skipped: string[] = [];
    const isSkipped = (entry: DiskEntry): boolean => {
      const isOutput = entry.kind === 'directory' && inRegenerableFolder(entry.path);
      if (isOutput) skipped.push(entry.path);
      return isOutput;
    };
    const found = walk(path, isSkipped, search);
    if (skipped.length === 0) return found;
    const buried = ledger.buried().filter((file) => skipped.some((folder) => isWithin(file, folder)));
    const kept = [...new Set([...buried, ...skipped.flatMap((folder) => handMadeIn(folder, files))])];
    const isWanted = (file: string): boolean =>
      !search.named || `${basename(path)}${file.slice(path.length)}`.split('/').some(search.named);
    return { ...found, entries: [...found.entries, ...kept.filter(isWanted).flatMap((file) => entryAt(file) ?? [])] };
  };

  return {
    repository,
    entry: entryAt,
    opening: openingOf,
    unpacked,
    blobOf: blob,
    contents,
    regenerable: (path) =>
      files.kind(path) === 'directory'
        ? inRegenerableFolder(path)
        : isToolFile(basename(path)) || inRegenerableFolder(dirname(path)),
    committed: byPath((entry) => {
      const head = headAbove(entry.path);
      const held = head?.holding(entry);
      return head && held && { gitDir: head.gitDir, ...held };
    }),
    authorOf: (content) => ('blob' in content ? ledger.authorOf(content.path, content.blob) : authorOfEntry(content)),
  };
}

function byPath<Answer>(ask: (entry: DiskEntry) => Answer): (entry: DiskEntry) => Answer {
  const answers = new Map<string, Answer>();
  return (entry) => {
    if (!answers.has(entry.path)) answers.set(entry.path, ask(entry));
    return answers.get(entry.path) as Answer;
  };
}
