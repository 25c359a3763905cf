// Preact keeps text from becoming markup. This keeps it from reordering or hiding what is around it, in every view.
import { options, type VNode } from 'preact';
import { printable } from '../../../base/text.js';

const shown = (child: unknown): unknown => {
  if (Array.isArray(child)) return child.map(shown);
  return typeof child === 'string' ? child.replace(/[^\n\t]+/g, printable) : child;
};

/** Call it before drawing anything. */
export function showControlCharacters(): void {
  options.vnode = ({ type, props }: VNode<{ children?: unknown; title?: unknown }>) => {
    if (type === null) return;
    for (const name of ['children', 'title'] as const)
      if (name in props) Object.assign(props, { [name]: shown(props[name]) });
  };
}
