// Adds and removes flat TOML tables without touching any other byte. No TOML library keeps comments and layout.

const isHeader = (line: string, name: string): boolean => line.trim().startsWith(`[${name}]`);
const linesOf = (text: string): string[] => text.split(/(?<=\n)/);

export function appendTable(text: string, name: string, line: string): string {
  return text + ['', `[${name}]`, line, ''].join(text.includes('\r\n') ? '\r\n' : '\n');
}

export function renameTable(text: string, from: string, to: string): string {
  return linesOf(text)
    .map((line) => (isHeader(line, from) ? line.replace(from, () => to) : line))
    .join('');
}

/** Undoes `appendTable`. Comments after the table's last key stay: they may be about the next one. */
export function removeTable(text: string, name: string): string {
  const lines = linesOf(text);
  const start = lines.findIndex((line) => isHeader(line, name));
  if (start < 0) return text;
  const next = lines.findIndex((line, at) => at > start && /^\s*\[/.test(line));
  const last = lines.slice(0, next < 0 ? undefined : next).findLastIndex((line) => !/^\s*(#|$)/.test(line));
  const head = lines.slice(0, start).join('');
  const tail = lines.slice(last + 1).join('');
  const shorter = head.replace(/\r?\n$/, '');
  const wouldJoinLines = /[^\n]$/.test(shorter) && /^[^\r\n]/.test(tail);
  return (wouldJoinLines ? head : shorter) + tail;
}
