// `:h`, `:t`, `:r` and the other modifiers of a parameter or a glob.
import { posix } from 'node:path';
import { derived, isKnown } from '../holes.js';
import type { World } from '../world.js';

/** One modifier, as it can follow a parameter that has no braces. */
export const MODIFIER = /:(?:[aAehlPqQrtu]|g?s\/[^/]*\/[^/\s"]*\/?)/;
const IN_BRACES = new RegExp(`:[ht]\\d+|${MODIFIER.source}`, 'g');
const EXTENSION = /\.([^./]*)$/;

/** `modifiers` is their text, such as `:t:r`. What is not understood leaves the value unresolved. */
export function modified(item: string, modifiers: string, world: World): string {
  const unresolved = derived(`${item}${modifiers}`, item);
  if (!isKnown(item) || /[$`]/.test(modifiers) || modifiers.replace(IN_BRACES, '') !== '') return unresolved;
  let text = item;
  for (const [modifier] of modifiers.matchAll(IN_BRACES)) {
    const next = apply(modifier.slice(1), text, world);
    if (next === undefined) return unresolved;
    text = world.shell.host.budget.spendOn(next);
  }
  return text;
}

function apply(modifier: string, text: string, world: World): string | undefined {
  const [kind, old = '', replacement = ''] = modifier.split('/');
  const absolute = text.startsWith('/') || isKnown(world.cwd) ? posix.resolve(world.cwd, text) : undefined;
  switch (kind) {
    case 'h':
      return posix.dirname(text);
    case 't':
      return posix.basename(text);
    case 'r':
      return text.replace(EXTENSION, '');
    case 'e':
      return EXTENSION.exec(text)?.[1] ?? '';
    case 'l':
      return text.toLowerCase();
    case 'u':
      return text.toUpperCase();
    case 'a':
      return text && absolute;
    case 'A':
    case 'P':
      return text && absolute && world.shell.host.files.realPath(absolute);
    case 's':
    case 'gs':
      if (old === '' || /[\\&]/.test(modifier) || text.length * replacement.length > 2 ** 20) return undefined;
      return kind === 's' ? text.replace(old, () => replacement) : text.replaceAll(old, () => replacement);
    default:
      return undefined;
  }
}
