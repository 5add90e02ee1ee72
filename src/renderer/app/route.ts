// Where the user is, kept in the address so that Back and a reload work.
import { create } from 'zustand';
import { SCREENS, type ScreenName } from '../../shared/places';
import { CHOICES, type Params, TABS, type TabOf } from './addresses';

export type { Params, TabOf };

export interface Route {
  screen: ScreenName;
  id?: string;
  params: Params;
}

/** An address can be typed, or left from another version. What it may not hold is left out. */
function parse(): Route {
  const [path = '', query] = location.hash.replace(/^#\/?/, '').split('?');
  const [first = '', id] = path.split('/');
  const isKnown = Object.hasOwn(SCREENS, first);
  const screen = isKnown ? (first as ScreenName) : 'datasets';
  const tabs: Partial<Record<ScreenName, readonly string[]>> = TABS;
  const allowed = new Map<string, readonly string[]>(Object.entries({ ...CHOICES, tab: tabs[screen] ?? [] }));
  const params = [...new URLSearchParams(query)].filter(([name, value]) => allowed.get(name)?.includes(value) ?? true);
  return { screen, id: isKnown && id ? unescapeId(id) : undefined, params: Object.fromEntries(params) };
}

/** Unlike `decodeURIComponent`, it leaves a stray % as it is. */
const unescapeId = (id: string): string => new URLSearchParams(`id=${id}`).get('id') ?? id;

export const useRoute = create<Route>(parse);
addEventListener('hashchange', () => useRoute.setState(parse(), true));

/** The tab that the address names, while that screen is shown. */
export const useTab = <S extends ScreenName>(screen: S) =>
  useRoute((route) => (route.screen === screen ? (route.params.tab as TabOf<S> | undefined) : undefined));

export function href<S extends ScreenName>(screen: S, id?: string | number, params: NoInfer<Params<S>> = {}): string {
  const query = new URLSearchParams(
    Object.entries(params).filter((entry): entry is [string, string] => Boolean(entry[1])),
  ).toString();
  return `#/${screen}${id === undefined ? '' : `/${encodeURIComponent(id)}`}${query && `?${query}`}`;
}

export function go<S extends ScreenName>(screen: S, id?: string | number, params?: NoInfer<Params<S>>): void {
  location.hash = href(screen, id, params);
}

/** Changes filters or the selection without adding a step to the history. */
export function setParams(changes: Params): void {
  const { screen, id, params } = useRoute.getState();
  history.replaceState(null, '', href(screen, id, { ...params, ...changes }));
  useRoute.setState(parse(), true);
}
