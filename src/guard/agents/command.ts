import { dirname, join } from 'node:path';
import { shellQuoted } from '../../base/text.js';
import type { HookCommand } from './adapter.js';

const SPARE_SECONDS = 5;

/** For an agent that hands its hooks to a shell. */
export const commandLine = ({ program, args }: HookCommand): string => [program, ...args].map(shellQuoted).join(' ');

/** For an agent that has no switch for failing closed, and reads its own meanings into exit codes. */
export function commandLineWithFallback(command: HookCommand, denial: (reason: string) => object): string {
  const refuse = `{ echo ${shellQuoted(JSON.stringify(denial(failureReason(command))))}; exit 2; }`;
  return `${commandLine(command)} || ${command.failClosed ? refuse : 'true'}`;
}

/** For an agent that refuses a call on exit code 2, provided that there is a reason on standard error. */
export function commandLineOrRefusal(command: HookCommand): string {
  const refuse = ['/bin/sh', '-c', 'echo "$0" >&2; exit 2', failureReason(command)].map(shellQuoted).join(' ');
  return command.failClosed ? `${commandLine(command)} || ${refuse}` : commandLine(command);
}

/**
 * A line of Bash for an agent that runs the call unless it is told in time not to. It passes the hook's reply on only
 * if the hook ends well, and before the agent gives up. A stuck hook is left holding none of the agent's output pipes.
 */
export function commandLineWithDeadline(command: HookCommand, denial: (reason: string) => object): string {
  if (!command.failClosed) return `${commandLine(command)} || true`;
  const hook = `<(exec 2>/dev/null; ${commandLine(command)} && printf '\\0')`;
  const wait = `IFS= read -r -d '' -t ${command.timeoutSeconds - SPARE_SECONDS} < ${hook}`;
  const refuse = `printf %s ${shellQuoted(JSON.stringify(denial(failureReason(command))))}`;
  // Qwen Code would fill in a plain $REPLY from its own environment.
  return `${wait} && printf %s "\${REPLY:-}" || ${refuse}`;
}

export function failureReason({ program }: HookCommand): string {
  const unhook = join(dirname(program), 'unhook');
  return `Curfew could not check this call. The user can run curfew doctor, or remove its hooks with ${unhook}`;
}
