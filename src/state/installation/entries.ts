// Finds Curfew's own entries among the hooks in an agent's parsed settings.

import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { attempt } from '../../base/errors.js';
import { type Fields, isFields } from '../../base/fields.js';
import { shellQuoted } from '../../base/text.js';
import type { JsonObject } from '../../core/model/event.js';
import { shimPathIn } from './paths.js';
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

/**
 * Shell code that leaves the hook script's path in `"$@"`. Settings are synced to machines with other home folders, so it
 * falls back on `~`; that comes second because a project can set HOME. Some agents would fill in a variable with a name.
 */
export const findingShim = (shim: string, inHome: string): string =>
  `set -- ${shellQuoted(shim)}; [ -O "$@" ] || set -- ~/${shellQuoted(inHome)}; `;

const WORD = String.raw`(?:[\w/.@%+:,-]|'[^']*'|\\')+`;
const FINDING = new RegExp(String.raw`set -- (${WORD}); \[ -O "\$@" \] \|\| set -- ~/(${WORD}); `);
const DIRECT = new RegExp(String.raw`^(?:IFS= read [^;]*; |\[ -x )?(${WORD}) `);
const USUAL_ENDING = shimPathIn('/.curfew');

const unquoted = (word: string): string => word.replace(/'([^']*)'|\\(')/g, '$1$2');

/** The same script as another machine has it, where nothing on this one would run in its stead. */
const isElsewhere = (path: string, shim: string, ending: string): boolean =>
  path.endsWith(ending) && shim.endsWith(ending) && attempt(() => statSync(path).uid) !== process.getuid?.();

/** Whether a command line is in one of the forms that guard/agents/command.ts writes, or that 0.1.0 wrote. */
function startsShim(line: unknown, shim: string): line is string {
  if (typeof line !== 'string') return false;
  const [, first, inHome] = FINDING.exec(line) ?? [];
  const path = unquoted(first ?? DIRECT.exec(line)?.[1] ?? line);
  if (path === shim || line === shim) return true;
  return inHome ? shim.endsWith(`/${unquoted(inHome)}`) : isElsewhere(path, shim, USUAL_ENDING);
}

export const runsShim = (handler: unknown, shim: string): boolean =>
  isFields(handler) && Object.values(handler).some((value) => startsShim(value, shim));

/** An entry that another machine wrote, as this one would have written it. */
function localised(entry: unknown, shim: string): unknown {
  const respelled = (line: string): string =>
    line.replace(FINDING, (whole, first: string, inHome: string) =>
      isElsewhere(unquoted(first), shim, `/${unquoted(inHome)}`) ? findingShim(shim, unquoted(inHome)) : whole,
    );
  return JSON.parse(JSON.stringify(entry ?? null), (_, value) =>
    typeof value === 'string' ? respelled(value) : value,
  );
}

/** What agents that run their hooks through a shell hand to it: a command line, or the path of a script. */
export const commandLinesIn = (registrations: readonly Registration[], shim: string): string[] => [
  ...registrations
    .flatMap(({ entries }) => Object.values(entries))
    .flatMap((entry) => handlersIn(entry) ?? [entry])
    .flatMap((handler) => Object.values(handler ?? {}))
    .filter((value): value is string => value !== shim && startsShim(value, shim)),
  ...registrations.flatMap(({ ownFiles = [] }) => ownFiles),
];

/** The events for which the settings run the shim. */
export const hookedEvents = (settings: unknown, shim: string): string[] =>
  hookListsIn(settings).flatMap(([event, entries]) =>
    entries.flatMap((entry) => handlersIn(entry) ?? [entry]).some((handler) => runsShim(handler, shim)) ? event : [],
  );

/** An event's entry as the settings have it, if it is the wanted one: a matcher or `async` would let calls by. */
export function entryIn(settings: unknown, event: string, wanted: unknown, shim: string): JsonObject | undefined {
  const ownPart = ({ matcher, ...rest }: Fields): Fields => {
    const hooks = handlersIn(rest)?.filter((handler) => runsShim(handler, shim));
    return { ...rest, ...(hooks && { hooks }), ...(Boolean(matcher) && matcher !== '*' && { matcher }) };
  };
  const local = localised(wanted, shim);
  const listed = new Map(hookListsIn(settings)).get(event) ?? [];
  const found = listed
    .filter(isFields)
    .map(ownPart)
    .find((entry) => isDeepStrictEqual(localised(entry, shim), local));
  return found as JsonObject | undefined;
}

/** The events whose entry is gone, or was changed. */
export const unhookedEvents = (settings: unknown, entries: Registration['entries'], shim: string): string[] =>
  Object.keys(entries).filter((event) => !entryIn(settings, event, entries[event], shim));
