// Shortcuts. Everything they reach is also a link or a control that Tab reaches.
import { href } from './route.js';

export const SEARCH_FIELD = 'search-field';

function step(by: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>('[data-row]')];
  const at = rows.indexOf(document.activeElement as HTMLElement);
  rows[at < 0 ? 0 : at + by]?.focus();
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
