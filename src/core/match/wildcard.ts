/** Whether `text` fits `pattern`, in which `*` is any run of characters. It never backtracks. */
export function fitsWildcard(pattern: string, text: string): boolean {
  if (!pattern.includes('*')) return pattern === text;
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop() ?? '';
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of middle) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}
