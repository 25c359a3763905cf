// The work on this machine's disk. Nothing is looked at, and git is not started, until a question needs it.
import { basename, dirname } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { isWithin } from '../../base/paths.js';
import { remembered } from '../../base/remembered.js';
import type { Layout } from '../../core/model/discard.js';
import type { FileFacts } from '../../core/model/files.js';
import {
  isOutputFolder,
  isToolFile,
  isToolFolder,
  isUsualOutputFolder,
  MANIFESTS,
} from '../../core/model/regenerable.js';
import type { DiskEntry, WorkFacts } from '../../core/model/work.js';
import { authorOf, type Evidence } from '../authorship/authors.js';
import { Ledger } from '../authorship/ledger.js';
import { type Head, headOf } from './git/head.js';
import { locate } from './git/locate.js';
import { repositoryAt } from './git/repository.js';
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
  const blob = byPath(blobOf);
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
        ...headOf({ cwd: root, root, gitDir: found.gitDir, env }, found, blob),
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

  const spansOver = (from: number, to: number) =>
    ledger
      .spansOver(from, to)
      .filter(({ project }) => (project === '' ? projectRoots.length === 0 : projectRoots.includes(project)));
  const evidence: Evidence = {
    ledger,
    spansOver,
    repositoryRootOf,
    blobOf: blob,
    entry: entryAt,
    inLastCommit: (path) => headAbove(path)?.has(path) ?? false,
  };
  const authorOfEntry = byPath((entry) => authorOf(entry, evidence));

  return {
    repository,
    entry: entryAt,
    opening: openingOf,
    blobOf: blob,
    contents: (path, search) =>
      walk(path, (entry) => entry.kind === 'directory' && inRegenerableFolder(entry.path), search),
    regenerable: (path) =>
      files.kind(path) === 'directory'
        ? inRegenerableFolder(path)
        : isToolFile(basename(path)) || inRegenerableFolder(dirname(path)),
    committed: byPath((entry) => {
      const head = headAbove(entry.path);
      const held = head?.holding(entry);
      return head && held && { gitDir: head.gitDir, ...held };
    }),
    authorOf: (content) => ('blob' in content ? authorOf(content, evidence) : authorOfEntry(content)),
    agentRan: (from, to) => spansOver(from, to).length > 0,
  };
}

function byPath<Answer>(ask: (entry: DiskEntry) => Answer): (entry: DiskEntry) => Answer {
  const answers = new Map<string, Answer>();
  return (entry) => {
    if (!answers.has(entry.path)) answers.set(entry.path, ask(entry));
    return answers.get(entry.path) as Answer;
  };
}

// Tells a folder of build output from a folder of work with the same name.

/** Tools leave one of these in folders that they own. */
const MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg', 'CMakeCache.txt'];
/** No build makes these, so a folder that holds one is more than output. */
const DATA = /^\.env$|\.(db|sqlite3?)$/;

/** `head` is of the repository that the folder is in, if any. */
function isRegenerableFolder(path: string, files: FileFacts, head: () => Head | undefined): boolean {
  const name = basename(path);
  const holds = (folder: string, names: readonly string[]): boolean =>
    names.some((one) => files.kind(`${folder}/${one}`));
  if (isToolFolder(name)) return true;
  if (!(isOutputFolder(name) || name === 'env') || holds(path, ['.git']) || head()?.has(path)) return false;
  if (holds(path, MARKERS)) return true;
  if (name === 'env' || files.list(path).some((child) => DATA.test(child))) return false;
  return head()?.ignores(path) || (isUsualOutputFolder(name) && holds(dirname(path), MANIFESTS));
}
