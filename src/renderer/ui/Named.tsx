// What an address names may have been removed since.
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { SCREENS, type ScreenName } from '../../shared/places';
import { href } from '../app/route';
import { Empty, Loaded, Loading, type Query } from './states';

export function Gone({ what, screen }: { what: string; screen: ScreenName }) {
  const back = (
    <a className="button" href={href(screen)}>
      Go to {SCREENS[screen]}
    </a>
  );
  return (
    <Empty icon={SearchX} title={`There is no ${what}`} action={back}>
      It may have been removed, or be in another workspace.
    </Empty>
  );
}

interface Props<T> {
  query: Query<T[]> & { isFetching: boolean };
  name: string;
  noun: string;
  /** The screen that lists them. */
  screen: ScreenName;
  children(found: T): ReactNode;
}

export function Named<T extends { name: string }>({ query, name, noun, screen, children }: Props<T>) {
  return (
    <Loaded query={query}>
      {(list) => {
        const found = list.find((candidate) => candidate.name === name);
        if (found) return children(found);
        // One that has just been made is not in the last list.
        return query.isFetching ? <Loading /> : <Gone what={`${noun} “${name}”`} screen={screen} />;
      }}
    </Loaded>
  );
}
