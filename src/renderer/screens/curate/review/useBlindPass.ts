import { useEffect } from 'react';
import { setParams, useRoute } from '../../../app/route';
import { useDraft } from '../../../ui/drafts';

/** A blind pass goes on after a reload or a look at another tab. A link to the items of one state or rule ends it. */
export function useBlindPass(dataset: string): [blind: boolean, toggle: () => void] {
  const { tab = 'review', blind: linked, state, rule } = useRoute((route) => route.params);
  const [stored, store] = useDraft('review/blind', false, dataset);
  const blind = linked !== undefined || (stored && !(tab === 'review' && (state || rule)));
  useEffect(() => {
    if (blind !== stored) store(blind);
  });
  const toggle = () => {
    setParams({ blind: undefined, state: undefined, rule: undefined, item: undefined });
    store(!blind);
  };
  return [blind, toggle];
}
