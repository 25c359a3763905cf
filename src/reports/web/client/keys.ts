// Shortcuts. Everything they reach is also a link or a control that Tab reaches.
import { href } from './route.js';

export const SEARCH_FIELD = 'search-field';

/** Moves on from whatever has the focus, be it a row or not, or else from the top of the screen. */
function step(by: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>('[data-row]')].filter(
    (row) => !row.parentElement?.parentElement?.closest('details:not([open])'),
  );
  const from = document.activeElement;
  if (!from?.closest('main > *')) {
    (rows.find((row) => row.getBoundingClientRect().top >= 0) ?? rows.at(-1))?.focus();
    return;
  }
  const side = by === 1 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = rows.filter((row) => from.compareDocumentPosition(row) & side);
  beyond.at(by === 1 ? 0 : -1)?.focus();
}

export function focusLink(address: string | null | undefined): void {
  const links = [...document.querySelectorAll<HTMLElement>('main a')];
  links.find((link) => link.getAttribute('href') === address)?.focus({ preventScroll: true });
}

function search(): void {
  const field = document.getElementById(SEARCH_FIELD);
  if (field) field.focus();
  else location.assign(href('search'));
}

const SHORTCUTS = new Map([
  ['j', () => step(1)],
  ['k', () => step(-1)],
  ['/', search],
]);

export function onKey(event: KeyboardEvent): void {
  const field = (event.target as HTMLElement).closest<HTMLElement>('input, select');
  if (field && event.key === 'Escape') field.blur();
  const shortcut = SHORTCUTS.get(event.key);
  if (!shortcut || field || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  shortcut();
}
