// The commands that would let a stopped call through from now on.
import type { RecordedFinding } from '../../core/model/event.js';

/** Undefined unless every one of the objections can be lifted. */
export function commandsToAllow(_objections: readonly RecordedFinding[], _project?: string): string[] | undefined {
  return undefined;
}
