import { useEffect } from 'react';
import { call } from '../../../api/transport';
import { usePerson } from '../../../ui/drafts';

/** Draws nothing. Put it beside a text that gives away an item's key, so that no later answer to it counts as blind. */
export function KeyShown({ dataset, item }: { dataset: string; item: string }) {
  const { name: reviewer } = usePerson();
  useEffect(() => {
    call('curation.shown', { dataset, item, reviewer }).catch(() => undefined);
  }, [dataset, item, reviewer]);
  return null;
}
