import type { Environment } from '../../../base/environment.js';
import { messageOf } from '../../../base/errors.js';

export interface Check {
  readonly subject: string;
  readonly status: 'ok' | 'note' | 'problem';
  /** For a problem, the cause and the next step. */
  readonly detail: string;
}

export interface DoctorOptions {
  readonly stateDir: string;
  readonly env: Environment;
  readonly cwd: string;
}

export type Result = Omit<Check, 'subject'>;

export const ok = (detail: string): Result => ({ status: 'ok', detail });
export const note = (detail: string): Result => ({ status: 'note', detail });
export const problem = (detail: string): Result => ({ status: 'problem', detail });

export function about(subject: string, check: () => readonly Result[]): Check[] {
  try {
    return check().map((result) => ({ subject, ...result }));
  } catch (error) {
    return [{ subject, ...problem(messageOf(error)) }];
  }
}
