// Finds Curfew's own entries among the hooks in an agent's parsed settings.
import { isDeepStrictEqual } from 'node:util';
import { isFields } from '../../base/fields.js';
import { shellQuoted } from '../../base/text.js';
import type { Registration } from './record.js';

export function hookListsIn(settings: unknown): [event: string, entries: readonly unknown[]][] {
  const hooks = isFields(settings) && isFields(settings.hooks) ? settings.hooks : {};
  return Object.entries(hooks).filter((pair): pair is [string, unknown[]] => Array.isArray(pair[1]));
}

/** The handlers of an entry that is a group. */
export const handlersIn = (entry: unknown): readonly unknown[] | undefined =>
  isFields(entry) && Array.isArray(entry.hooks) ? entry.hooks : undefined;

/** Opens each file that is wholly Curfew's. */
export const WRITTEN_BY_CURFEW = 'Written by `curfew install-hook`, and removed by `curfew uninstall-hook`.';

/** Whether a command line is in one of the forms that guard/agents/command.ts writes. */
const startsShim = (line: unknown, shim: string): line is string =>
  typeof line === 'string' && line.replace(/^IFS= read [^;]*; /, '').startsWith(`${shellQuoted(shim)} `);

export const runsShim = (handler: unknown, shim: string): boolean =>
  isFields(handler) && Object.values(handler).some((value) => value === shim || startsShim(value, shim));

/** What agents that run their hooks through a shell hand to it: a command line, or the path of a script. */
export const commandLinesIn = (registrations: readonly Registration[], shim: string): string[] => [
  ...registrations
    .flatMap(({ entries }) => Object.values(entries))
    .flatMap((entry) => handlersIn(entry) ?? [entry])
    .flatMap((handler) => Object.values(handler ?? {}))
    .filter((value) => startsShim(value, shim)),
  ...registrations.flatMap(({ ownFiles = [] }) => ownFiles),
];

/** The events for which the settings run the shim. */
export const hookedEvents = (settings: unknown, shim: string): string[] =>
  hookListsIn(settings).flatMap(([event, entries]) =>
    entries.flatMap((entry) => handlersIn(entry) ?? [entry]).some((handler) => runsShim(handler, shim)) ? event : [],
  );

/** The events whose entry is gone, or was changed: a matcher or `async` would be enough to let calls by. */
export function unhookedEvents(settings: unknown, entries: Registration['entries'], shim: string): string[] {
  const lists = new Map(hookListsIn(settings));
  const ownPart = (entry: unknown): unknown => {
    if (!isFields(entry)) return entry;
    const { matcher, ...rest } = entry;
    const hooks = handlersIn(entry)?.filter((handler) => runsShim(handler, shim));
    return { ...rest, ...(hooks && { hooks }), ...(Boolean(matcher) && matcher !== '*' && { matcher }) };
  };
  return Object.keys(entries).filter(
    (event) => !lists.get(event)?.some((entry) => isDeepStrictEqual(ownPart(entry), entries[event])),
  );
}
