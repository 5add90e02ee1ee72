import { useEffect } from 'react';
import { call } from '../api/transport';
import { usePerson } from './drafts';

/** For every view that shows an item's key: the person is then no longer asked to answer that item blind. */
export function useKeyShown(...shown: ({ item: { id: string }; mediaId: number } | null | undefined)[]): void {
  const { name: reviewer } = usePerson();
  const items = JSON.stringify(
    shown.flatMap((entry) => (entry ? { item: entry.item.id, mediaId: entry.mediaId } : [])),
  );
  useEffect(() => {
    for (const entry of JSON.parse(items)) call('curation.shown', { ...entry, reviewer }).catch(() => undefined);
  }, [items, reviewer]);
}
