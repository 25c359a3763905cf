// The commands that would let a stopped call through from now on.
import type { RecordedFinding } from '../../core/model/event.js';
import { remedyFor } from '../../core/rules/remedy.js';

/** Undefined unless every one of the objections can be lifted, since the call would otherwise be stopped all the same. */
export function commandsToAllow(objections: readonly RecordedFinding[]): string[] | undefined {
  const commands = objections.map((finding) => remedyFor(finding)?.always ?? []);
  return commands.every((own) => own.length > 0) ? [...new Set(commands.flat())] : undefined;
}
