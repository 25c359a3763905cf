// Where the reader is lives in the address, after the #, so every view and filter is a link without the token in it.
import { useEffect, useState } from 'preact/hooks';

export type Params = Readonly<Record<string, string | undefined>>;

export interface Route {
  readonly view: string;
  readonly params: Params;
}

export function queryString(params: Params): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

export const href = (view: string, params: Params = {}): string => `#/${view}${queryString(params)}`;

function current(): Route {
  const [, view, query] = /^#\/([^?]*)(.*)/s.exec(location.hash) ?? [];
  return { view: view || 'overview', params: Object.fromEntries(new URLSearchParams(query)) };
}

/** Changes filters in place, so that Back leaves the view instead of undoing each keystroke. */
export function refine(changes: Params): void {
  const { view, params } = current();
  location.replace(href(view, { ...params, before: undefined, ...changes }));
}

/** Where the reader was in a view when they left it. */
interface Position {
  readonly scroll: number;
  /** The address of the link that had the focus. */
  readonly link?: string | null;
}

const positions = new Map<string, Position>();

/** Names the current entry of the browser's history. */
function entryName(): string {
  if (typeof history.state !== 'string') history.replaceState(String(Math.random()), '');
  return history.state;
}

/** `returnTo` is set after Back or Forward. */
export function useRoute(): Route & { readonly returnTo?: Position } {
  const [route, setRoute] = useState<ReturnType<typeof useRoute>>(current);
  useEffect(() => {
    // The browser would restore it before the view is drawn.
    history.scrollRestoration = 'manual';
    let entry = entryName();
    const follow = () => {
      positions.set(entry, { scroll: scrollY, link: document.activeElement?.getAttribute('href') });
      entry = entryName();
      setRoute({ ...current(), returnTo: positions.get(entry) });
    };
    addEventListener('hashchange', follow);
    setRoute(current());
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
