// The vocabulary of git's subcommands: one run of git, after its global options have been read.

import { unlessGitFails } from '../../../../base/errors.js';
import type { Discarded, Kept, Layout, Pathspecs } from '../../../model/discard.js';
import type { Secret } from '../../../model/secret.js';
import type { Repository } from '../../../model/work.js';
import { hole, isKnown } from '../../../shell/holes.js';
import { type Options, parseOptions } from '../../options.js';
import type { Invocation } from '../../program.js';
import { selected } from '../../sites/settings.js';

export interface Place {
  /** Where `-C` leads. */
  readonly cwd: string;
  readonly layout?: Layout;
  /** From `-c` and the environment; keys are in lower case. */
  readonly config: ReadonlyMap<string, string>;
}

export class Git {
  constructor(
    readonly call: Invocation,
    readonly place: Place,
    readonly subcommand: string,
    readonly args: readonly string[],
  ) {}

  /** An operand as a path that the invocation's verbs understand. */
  path(operand: string): string {
    return under(this.place.cwd, operand);
  }

  exists(operand: string): boolean {
    return this.call.exists(this.path(operand));
  }

  /** Undefined where there is no repository to ask, or it does not answer. */
  ask<Answer>(question: (repository: Repository) => Answer): Answer | undefined {
    const target = this.call.target(this.place.cwd);
    if (!target.resolved || this.call.remote) return undefined;
    const repository = this.call.facts.work?.repository(target.path, this.place.layout);
    return repository && unlessGitFails(undefined, () => question(repository));
  }

  discard(discarded: Discarded, folder = '.'): void {
    this.call.emit({ kind: 'discard', discarded, ...this.where(folder) });
  }

  keep(kept: Kept, folder = '.'): void {
    this.call.emit({ kind: 'keep', kept, ...this.where(folder) });
  }

  /** A new work tree: `clone`, `worktree add`. */
  create(folder: string): void {
    this.call.write(this.path(folder), undefined, { how: 'create' });
    this.keep({ what: 'repository' }, folder);
  }

  destroy(what: string): void {
    this.call.emit({ kind: 'destroy', category: 'history', what });
  }

  shell(code: string, folder = '.'): void {
    this.call.shell(code, { cwd: this.path(folder) });
  }

  private where(folder: string) {
    const layout = folder === '.' ? this.place.layout : undefined;
    return { target: this.call.target(this.path(folder)), layout, how: this.subcommand };
  }
}

export type Subcommand = (git: Git) => void;

/** A key lists, with spaces between them, the subcommands that share an entry. */
export type SubcommandTable = Readonly<Record<string, Subcommand>>;

/** A subcommand that does nothing when asked for its help or for a dry run. */
export const subcommand =
  (spec: string, body: (options: Options, git: Git) => void): Subcommand =>
  (git) => {
    const options = parseOptions(git.args, spec);
    if (!options.has('h', 'help', 'dry-run')) body(options, git);
  };

export const under = (folder: string, path: string): string =>
  path === '.' || path === '' ? folder : path.startsWith('/') ? path : `${folder}/${path}`;

/** Paths that cannot be resolved could be any, so they stand for the whole work tree. */
export const pathspecs = (operands: readonly string[], options?: Options): Pathspecs =>
  operands.every(isKnown) && !options?.has('pathspec-from-file') ? operands : [];

/** The diff of the whole work tree, on its way through a pipe. */
export const UNSAVED_CHANGES = hole('$(git diff)');

export const branchRef = (name: string): string => `refs/heads/${isKnown(name) ? name : '*'}`;

export const isFalse = (value: string | undefined): boolean => /^(false|no|off|0|)$/i.test(value ?? 'true');

/** Notes that the call brings in the branch's own upstream, rather than the main line, before it pushes. */
export function noteMerged({ call }: Git, revisions: readonly string[]): void {
  if (!revisions.some((revision) => /(^|\/)(main|master|develop)$|^HEAD/.test(revision)))
    selected(call).set('merged', '');
}

/** The message that a commit, a merge or a tag is given. */
export function messageOf(options: Options, git: Git): string {
  const file = options.value('file');
  return [...options.values('message'), file ? git.call.read(file === '-' ? file : git.path(file)) : ''].join('\n');
}

export const secretsInMessage = (options: Options, git: Git): Secret[] =>
  git.call.secrets.sentBy(git.call.filled(messageOf(options, git)));
