// Where the user is, kept in the address so that Back and a reload work.
import { create } from 'zustand';

export type Params = Record<string, string | undefined>;

export interface Route {
  screen: string;
  id?: string;
  params: Params;
}

function parse(): Route {
  const [path = '', query] = location.hash.replace(/^#\/?/, '').split('?');
  const [screen, id] = path.split('/');
  return {
    screen: screen || 'datasets',
    id: id ? decodeURIComponent(id) : undefined,
    params: Object.fromEntries(new URLSearchParams(query)),
  };
}

export const useRoute = create<Route>(parse);
addEventListener('hashchange', () => useRoute.setState(parse(), true));

export function href(screen: string, id?: string | number, params: Params = {}): string {
  const query = new URLSearchParams(
    Object.entries(params).filter((entry): entry is [string, string] => Boolean(entry[1])),
  ).toString();
  return `#/${screen}${id === undefined ? '' : `/${encodeURIComponent(id)}`}${query && `?${query}`}`;
}

export function go(...target: Parameters<typeof href>): void {
  location.hash = href(...target);
}

/** Changes filters or the selection without adding a step to the history. */
export function setParams(changes: Params): void {
  const { screen, id, params } = useRoute.getState();
  history.replaceState(null, '', href(screen, id, { ...params, ...changes }));
  useRoute.setState(parse(), true);
}
