import { dirname, join } from 'node:path';
import { shellQuoted } from '../../base/text.js';
import type { HookCommand } from './adapter.js';

/** For an agent that hands its hooks to a shell. */
export const commandLine = ({ program, args }: HookCommand): string => [program, ...args].map(shellQuoted).join(' ');

/** For an agent that has no switch for failing closed, and reads its own meanings into exit codes. */
export function commandLineWithFallback(command: HookCommand, denial: (reason: string) => object): string {
  const unhook = join(dirname(command.program), 'unhook');
  const reason = `Curfew could not check this call. The user can run curfew doctor, or remove its hooks with ${unhook}`;
  const refuse = `{ echo ${shellQuoted(JSON.stringify(denial(reason)))}; exit 2; }`;
  return `${commandLine(command)} || ${command.failClosed ? refuse : 'true'}`;
}
