import type { Layout } from './discard.js';
import type { Target } from './target.js';

/** A `git push` as it was asked for. Which branches that updates depends on the repository: see match/branches.ts. */
export interface Push {
  /** The folder git runs in. */
  readonly target: Target;
  readonly layout?: Layout;
  /** Absent where git chooses it. */
  readonly remote?: string;
  /** Those given, including deletions. One that cannot be resolved is `*`. */
  readonly refspecs: readonly string[];
  /** What goes besides them. */
  readonly also?: 'branches' | 'tags';
  /** Annotated tags may go along, whatever the settings say. */
  readonly withTags?: boolean;
  /** Settings given for this run alone; keys are in lower case. */
  readonly config: Readonly<Record<string, string>>;
}
