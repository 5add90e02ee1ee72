// Takes videos or pictures out of a dataset, with the questions and notes that were made from them. Their files stay.
import type { Input, Outputs } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { count } from '../../../shared/text';
import { actingAs } from '../../store/changes';
import { itemOf } from '../../store/items';
import { lastFromSource } from '../../store/reimport';
import { takeOutMedium } from '../../store/removed-media';
import type { Store } from '../../store/store';
import { personNamed } from '../author';
import { mediumOf } from './media';

/** One gesture, which undo takes back whole. */
export function removeMedia(store: Store, input: Input<'make.remove'>): Outputs['make.remove'] {
  const dataset = store.datasets.named(input.dataset);
  const person = personNamed(input.person);
  const remove = () => {
    const names = [...new Set(input.media.map((name) => mediumOf(store, dataset, name).name))];
    const rows = names.flatMap((name) => store.items.onMedium(dataset.id, name));
    const imported = rows.find((row) => lastFromSource(store.items, dataset.id, row));
    if (imported)
      throw new AppError(
        'input',
        `${itemOf(imported).media.name} has questions from ${dataset.source}, which the next import would bring back. Reject them in the review, or take them out of that source.`,
      );
    const what = names.length === 1 ? names[0] : count(names.length, 'file');
    const summary = `Removed ${what}${rows.length ? `, with ${count(rows.length, 'item')}` : ''}`;
    const change = store.reviews.begin(dataset.id, person, summary);
    const updates = rows.map((before) => ({ before, item: itemOf(before), position: null, anew: true }));
    store.items.save(dataset.id, updates, change);
    store.changes.keepRemoved(change, { media: names.map((name) => takeOutMedium(store.db, dataset.id, name)) });
    return change;
  };
  return actingAs(person.name, () => store.db.write(remove));
}
