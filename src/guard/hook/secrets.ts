import type { Effect } from '../../core/model/effect.js';
import { secretsInArguments } from '../../core/secrets/arguments.js';
import { secretsIn } from '../../core/secrets/redact.js';
import { logPathIn } from '../../state/log/files.js';
import { LogKey } from '../../state/log/head.js';
import { isWorthRemembering, SessionSecrets } from '../../state/log/write/session-secrets.js';
import type { LogWriter } from '../../state/log/write/writer.js';
import type { HookEvent } from '../agents/events.js';

/** Those that the event names, which are remembered, and those in it that the session named earlier. */
export function secretsOfSession(event: HookEvent, session: string, stateDir: string, log: LogWriter): string[] {
  const said = 'call' in event ? event.call.input : event.kind === 'prompt' ? event.text : undefined;
  const named = secretsIn(said);
  const lasting = named.filter(isWorthRemembering);
  const logPath = logPathIn(stateDir);
  const memory = new SessionSecrets(logPath, session);
  const { isEmpty } = memory;
  if (isEmpty && lasting.length === 0) return named;
  let earlier: string[] = [];
  try {
    const key = keyOf(logPath, log);
    if (key && !isEmpty) earlier = memory.foundIn([said, ...repeatedIn(event)], key);
    if (key && lasting.length > 0) memory.remember(lasting, key);
  } catch {
    // A full or read-only disk must not change a verdict. Recording the event tells the user about it.
  }
  return [...earlier, ...named];
}

/** The key is made with the log, and this may be its first event. */
export function keyOf(logPath: string, log: LogWriter): LogKey | undefined {
  const key = LogKey.read(logPath);
  if (key) return key;
  log.append([]);
  return LogKey.read(logPath);
}

/** The log also keeps these, which repeat what a call said. */
const repeatedIn = (event: HookEvent): unknown[] => [
  event.kind === 'ended' && event.calls,
  event.kind === 'result' ? event.started : event.subagent?.link?.(),
];

/** The secrets that the call hands to programs, also through a variable of its own. */
export const secretsHandedOver = (effects: readonly Effect[]): string[] =>
  effects.flatMap((effect) =>
    effect.kind === 'run' && effect.via.some((command) => command.includes('$'))
      ? secretsInArguments([effect.program, ...effect.args])
      : [],
  );
