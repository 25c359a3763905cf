// The secrets whose values can be known on this machine, so that they are recognised with no name beside them.
import { join } from 'node:path';
import type { Environment } from '../../base/environment.js';
import type { Facts } from '../../core/model/facts.js';
import { secretsIn } from '../../core/secrets/redact.js';
import { secretSpans } from '../../core/secrets/spans.js';
import { isSecretFile, isSecretVariable } from '../../core/secrets/stores.js';
import { logPathIn } from '../../state/log/files.js';
import { LogKey } from '../../state/log/head.js';
import { isWorthRemembering, SessionSecrets } from '../../state/log/write/session-secrets.js';
import type { LogWriter } from '../../state/log/write/writer.js';
import type { HookEvent } from '../agents/events.js';

const MAX_FILE_BYTES = 2 ** 20;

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
    const key = LogKey.read(logPath) ?? firstKey(logPath, log);
    if (key && !isEmpty) earlier = memory.foundIn([said, ...repeatedIn(event)], key);
    if (key && lasting.length > 0) memory.remember(lasting, key);
  } catch {
    // A full or read-only disk must not change a verdict. Recording the event tells the user about it.
  }
  return [...earlier, ...named];
}

/** The key is made with the log, and this may be its first event. */
function firstKey(logPath: string, log: LogWriter): LogKey | undefined {
  log.append([]);
  return LogKey.read(logPath);
}

/** The log also keeps these, which repeat what a call said. */
const repeatedIn = (event: HookEvent): unknown[] => [
  event.kind === 'ended' && event.calls,
  event.kind === 'result' ? event.started : event.subagent?.link?.(),
];

/** The values of secret variables, and the secrets in the project's own `.env` files. */
export function secretsAround(cwd: string, facts: Facts): string[] {
  const texts = [...new Set([cwd, ...facts.projectRoots.slice(0, 1)])]
    .flatMap((folder) =>
      facts.files
        .list(folder)
        .filter((name) => name.startsWith('.env'))
        .map((name) => join(folder, name)),
    )
    .filter((path) => isSecretFile({ resolved: true, path }, facts))
    .map((path) => facts.files.text(path, MAX_FILE_BYTES) ?? '');
  return [
    ...secretVariablesIn(facts.env),
    ...texts.flatMap((text) => secretSpans(text).map(({ start, end }) => text.slice(start, end))),
  ];
}

/** The daemon gives the calls of a session the same object. */
const secretVariables = new WeakMap<Environment, readonly string[]>();

function secretVariablesIn(env: Environment): readonly string[] {
  const values =
    secretVariables.get(env) ??
    Object.entries(env).flatMap(([name, value]) => (value && isSecretVariable(name, value) ? value : []));
  secretVariables.set(env, values);
  return values;
}
