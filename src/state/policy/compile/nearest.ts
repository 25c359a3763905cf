function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (const [line, char] of [...a].entries()) {
    const next = [line + 1];
    for (let column = 0; column < b.length; column++) {
      const replace = (row[column] ?? 0) + (char === b[column] ? 0 : 1);
      next.push(Math.min(replace, (row[column + 1] ?? 0) + 1, (next[column] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

const MAX_LISTED = 8;

/** `unknown key "deny_path"; did you mean "deny_paths"?` */
export function unknownName(kind: string, given: unknown, valid: readonly string[]): string {
  const name = String(given).slice(0, 80);
  // Letters that an option merely adds count for little: "url" is nearer to "url_env" than to "type".
  const distance = (option: string): number =>
    editDistance(name.toLowerCase(), option.toLowerCase()) - 0.7 * Math.max(0, option.length - name.length);
  const [nearest] = valid.toSorted((a, b) => distance(a) - distance(b));
  const all = valid.length <= MAX_LISTED ? ` (valid: ${valid.join(', ')})` : '';
  return `unknown ${kind} "${name}"; did you mean "${nearest}"?${all}`;
}
