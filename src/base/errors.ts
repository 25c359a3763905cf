/** A failure that the user can put right. Its message names the cause and the next step, and is shown without a stack. */
export class UserError extends Error {
  constructor(
    message: string,
    readonly exitCode = 2,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The system's code for a failure, such as `ENOENT`. */
export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error ? String(error.code) : undefined;

/** Undefined if it throws. */
export function attempt<T>(ask: () => T): T | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}

/** Git could not answer: it is missing, too slow, or does not trust the repository. */
export class GitError extends Error {}

export function unlessGitFails<Fallback, Answer>(fallback: Fallback, ask: () => Answer): Answer | Fallback {
  try {
    return ask();
  } catch (error) {
    if (error instanceof GitError) return fallback;
    throw error;
  }
}

/** Git ran, and said no. */
export class GitRefusal extends GitError {}

const REASONS: Readonly<Record<string, string>> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk is full',
  EROFS: 'the disk is read-only',
};

/** Completes "because …". */
export const reasonOf = (error: unknown): string => REASONS[codeOf(error) ?? ''] ?? messageOf(error);
