// Hooks an agent through entries in its settings file, which stays the user's.
import { existsSync, statSync } from 'node:fs';
import type { HookList } from '../../guard/agents/adapter.js';
import { entryIn, hookedEvents, unhookedEvents } from '../../state/installation/entries.js';
import type { Registration } from '../../state/installation/record.js';
import { valueAt } from './json-text.js';
import { containersIn, readSettings, saveSettings, withHooks, withoutHooks } from './settings-file.js';
import { updateTrust } from './trust.js';
import { hookCommands, type Inspection, type Plan, type Wiring } from './wiring.js';

export const entriesFor = (settings: HookList, wiring: Wiring): Registration['entries'] =>
  Object.fromEntries(hookCommands(wiring).map((command) => [command.event, settings.entry(command)]));

export function planList(settings: HookList, wiring: Wiring): Plan {
  const { file, shim, earlier } = wiring;
  const current = readSettings(file, settings.allowsComments);
  const blank = `${JSON.stringify(settings.blank, null, 2)}\n`;
  const before = current ?? blank;
  const bare = withoutHooks(before, shim, earlier?.found ?? []);
  const entries = entriesFor(settings, wiring);
  const upToDate =
    unhookedEvents(valueAt(before, []), entries, shim).length === 0 &&
    hookedEvents(valueAt(before, []), shim).every((event) => event in entries);
  const after = upToDate ? before : withHooks(bare, { file, entries });
  // Another machine may have written them, with its own path.
  const written = Object.entries(entries).map(([event, entry]) => [
    event,
    entryIn(valueAt(after, []), event, entry, shim) ?? entry,
  ]);
  const trustFile = settings.trust?.file(file);
  return {
    record: {
      entries: Object.fromEntries(written),
      createdAs: statSync(file, { throwIfNoEntry: false }) ? earlier?.createdAs : blank,
      createdTrust: earlier?.createdTrust || (trustFile !== undefined && !existsSync(trustFile)),
      found: containersIn(bare),
    },
    apply() {
      if (!upToDate) saveSettings(file, after);
      updateTrust(settings, { file, shim, before, after });
      return !upToDate;
    },
  };
}

export function inspectList(settings: HookList, wiring: Wiring): Inspection {
  const { adapter, file, shim, earlier, release } = wiring;
  const content = valueAt(readSettings(file, settings.allowsComments) ?? '{}', []);
  const entries = entriesFor(settings, wiring);
  const unknown = hookedEvents(content, shim).filter(
    (event) => adapter.releases?.events?.[event] && !(event in entries),
  );
  if (unknown.length > 0)
    return {
      fault: `Not guarded: version ${release?.version} does not know ${unknown.join(' or ')}, so it ignores all of ${file}.`,
    };
  // What an earlier Curfew wrote still works, unless the agent must trust it: its releases hash the old form differently.
  const isAsRecorded = (event: string): boolean =>
    !settings.trust &&
    earlier?.entries[event] !== undefined &&
    Boolean(entryIn(content, event, earlier.entries[event], shim));
  const missing = unhookedEvents(content, entries, shim).filter((event) => !isAsRecorded(event));
  if (missing.length === Object.keys(entries).length)
    return { fault: `Not guarded: ${file} has none of Curfew's hooks.` };
  // An event that was never registered, as before an upgrade of either program, takes nothing from the guard.
  const unhooked = missing.filter((event) => !earlier || event in earlier.entries);
  if (unhooked.length > 0) return { fault: `In ${file}, the hook for ${unhooked.join(', ')} is missing or changed.` };
  return { additions: missing };
}
