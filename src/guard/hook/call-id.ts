import { resolve } from 'node:path';
import type { Call } from '../../core/model/call.js';

/** Tells apart the parallel calls of an agent that gives them no ids. Their other fields may change on the way. */
export function standInId({ tool, cwd, actions }: Call): string {
  const subjects = actions.map((action) =>
    action.kind === 'shell' ? action.command : 'path' in action ? resolve(cwd, action.path) : '',
  );
  return [tool, ...subjects].join('\0');
}
