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

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = () => setRoute(current());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
