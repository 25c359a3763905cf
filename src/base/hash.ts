import { createHash, hash } from 'node:crypto';

export const sha256 = (data: string | Uint8Array): string => hash('sha256', data);

/** Equal for equal values, whatever the order of their keys. Takes any value, also cyclic or deeply nested. */
export function fingerprintOf(value: unknown): string {
  const fingerprint = createHash('sha256');
  const seen = new Set<object>();
  const pending = [value];
  while (pending.length > 0) {
    const item = pending.pop();
    if (typeof item !== 'object' || item === null || item instanceof Date) {
      const text = item instanceof Date ? String(item.getTime()) : String(item);
      fingerprint.update(`${typeof item} ${text.length} `).update(text);
    } else if (seen.has(item)) fingerprint.update('again ');
    else {
      seen.add(item);
      const entries = Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1));
      fingerprint.update(`${Array.isArray(item) ? 'list' : 'map'} ${entries.length} `);
      for (const entry of entries) pending.push(...entry);
    }
  }
  return fingerprint.digest('hex');
}
