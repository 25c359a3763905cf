import { dirname, join } from 'node:path';
import { shellQuoted } from '../../base/text.js';
import { findingShim } from '../../state/installation/entries.js';
import { MANAGED_SHIM } from '../../state/installation/paths.js';
import type { HookCommand } from './adapter.js';

const SPARE_SECONDS = 5;
const INSTALL = 'install Curfew and run curfew install-hook';

/** For an agent that hands its hooks to a shell. */
function commandLine(command: HookCommand): string {
  const { finding, word } = programOf(command);
  return finding + [word, ...command.args.map(shellQuoted)].join(' ');
}

function programOf({ program, inHome }: HookCommand): { finding: string; word: string } {
  return inHome ? { finding: findingShim(program, inHome), word: '"$@"' } : { finding: '', word: shellQuoted(program) };
}

/** For an agent that has a switch for failing closed, but would say only that a file is missing. */
export function commandLineOrAdvice(command: HookCommand): string {
  const { finding, word } = programOf(command);
  const start = `${finding}[ -x ${word} ] && exec ${[word, ...command.args.map(shellQuoted)].join(' ')}`;
  const code = command.failClosed ? 2 : command.event === 'SessionStart' ? 1 : 0;
  const advice = `Curfew is hooked into this agent, but is not set up on this machine. The user can ${INSTALL}, or remove its hooks from the agent settings.`;
  return `${start}; ${code > 0 ? `echo ${shellQuoted(advice)} >&2; ` : ''}exit ${code}`;
}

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

export function failureReason({ program, inHome }: HookCommand): string {
  const unhook = join(dirname(inHome ? `~/${inHome}` : program), 'unhook');
  const removal = program === MANAGED_SHIM ? 'ask an administrator' : `remove its hooks with ${unhook}`;
  return `Curfew could not check this call. The user can run curfew doctor, or ${removal}. If it is not on this machine, they can ${INSTALL}.`;
}
