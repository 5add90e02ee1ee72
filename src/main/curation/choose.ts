// Which items a person's decision is about.
import type { Input } from '../../shared/api';
import { type Author, isBy } from '../../shared/curation/review';
import { AppError } from '../../shared/errors';
import type { Services } from '../eval/services';
import type { Dataset } from '../store/datasets';
import type { Change } from '../store/reviews';
import { knowsKey } from './blind';
import { decide } from './decide';
import { checkUnchanged } from './items';
import { matchingItems } from './list';

/** In a blind pass, a filter takes only the items that the person has answered, and no item is taken unseen. */
export async function decideOn(
  services: Services,
  dataset: Dataset,
  { items, decision, note, blind, revision }: Input<'curation.decide'>,
  person: Author,
): Promise<Change | null> {
  const { store } = services;
  const isNamed = Array.isArray(items);
  const wanted = isNamed ? [...new Set(items)] : (await matchingItems(services, dataset, items)).map(({ id }) => id);
  return store.db.write(() => {
    const isReady = (id: string) =>
      isNamed
        ? knowsKey(store, dataset, person.name, id)
        : store.reviews.of(dataset.id, id).some((review) => review.answer !== null && isBy(review, person.name));
    const ids = blind ? wanted.filter(isReady) : wanted;
    if (ids.length === 0 && wanted.length > 0)
      throw new AppError('input', 'A blind pass decides only on the items that you have answered. Answer some first.');
    for (const id of ids) checkUnchanged(store, dataset, id, revision, person);
    const rulings = ids.map((item) => ({ item, decision, note }));
    return decide(store, dataset, rulings, person, blind);
  });
}
