/** Lists of names are written as one string, so that a table reads as a table. */
export const words = (text: string): string[] => text.trim().split(/\s+/);

/** Indexes tables whose keys list, with spaces between them, the names that share an entry. */
export function byName<Entry>(...tables: readonly Readonly<Record<string, Entry>>[]): ReadonlyMap<string, Entry> {
  const index = new Map<string, Entry>();
  for (const [names, entry] of tables.flatMap((table) => Object.entries(table))) {
    for (const name of words(names)) {
      if (index.has(name)) throw new Error(`two table entries are named ${name}`);
      index.set(name, entry);
    }
  }
  return index;
}
