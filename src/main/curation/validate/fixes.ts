// The repairs that validation offers. Each is one gesture, and so one step of undo.

import type { Fault, Fix } from '../../../shared/curation/findings';
import type { Author } from '../../../shared/curation/review';
import { bareQuestion, type Item } from '../../../shared/items';
import { seededRandom } from '../../../shared/stats/random';
import { count } from '../../../shared/text';
import type { Dataset } from '../../store/datasets';
import type { Change } from '../../store/reviews';
import type { Store } from '../../store/store';
import { rulesOf } from '../benchmark';
import { decide } from '../decide';
import { Revising } from '../edit/save';
import { inRandomOrder } from '../make/chance';
import { favouredPlace, keyedChoices, keyPlace } from './balance';
import { plain } from './fault';
import { keptItems, textFaults } from './index';
import { canReorder } from './item-rules';
import { matchOf } from './pair-rules';

/**
 * New orders of options that spread the keys evenly. Matching questions of a conflicting set move alike, so that keys
 * which lay in different places still do, and always giving one letter still fails the set.
 */
export function balancedOrders(items: Item[], seed: number): Map<Item, number[]> {
  const random = seededRandom(seed);
  const mix = <T>(values: T[]): T[] => inRandomOrder(values, random);
  const keysAt = new Map<string, number>();
  const orders = new Map<Item, number[]>();
  const units = Map.groupBy(items, (item) => `${item.options.length} ${item.conflict ? matchOf(item) : item.id}`);
  for (const members of mix([...units.values()])) {
    const indices = mix((members[0] as Item).options.map((_, index) => index));
    const slots = (order: number[]) => members.map((item) => `${order.length} ${order.indexOf(keyPlace(item))}`);
    const crowding = (order: number[]) => slots(order).reduce((sum, slot) => sum + (keysAt.get(slot) ?? 0), 0);
    const order = indices
      .map((_, turn) => [...indices.slice(turn), ...indices.slice(0, turn)])
      .reduce((best, next) => (crowding(next) < crowding(best) ? next : best));
    for (const slot of slots(order)) keysAt.set(slot, (keysAt.get(slot) ?? 0) + 1);
    for (const item of members) orders.set(item, order);
  }
  return orders;
}

function reshuffle(revising: Revising, items: Item[], seed: number): void {
  for (const choices of Map.groupBy(keyedChoices(items), (item) => item.task).values()) {
    if (!favouredPlace(choices)) continue;
    for (const [item, order] of balancedOrders(choices.filter(canReorder), seed)) {
      const options = order.map((index) => item.options[index]?.text as string);
      revising.edit(item.id, { options, key: item.options[order.indexOf(keyPlace(item))]?.label });
    }
  }
}

function mergeOptions(revising: Revising, { item: id }: Fault): void {
  const item = revising.current(id as string);
  const alike = Map.groupBy(item.options, ({ text }) => plain(text)).values();
  const kept = [...alike].map((same) => same.find(({ label }) => label === item.key) ?? same[0]);
  revising.edit(item.id, { options: kept.map((option) => option?.text as string) });
}

/** A verdict that a results file records was ruled on the earlier question, and is not read again against this one's key. */
function relinkCaption(revising: Revising, { item, other }: Fault): void {
  const check = bareQuestion(revising.current(other as string));
  revising.put({ ...revising.current(item as string), check, sourceKey: undefined });
}

/** To `only` that item, or else wherever it applies. Null if there was nothing to repair. */
export function applyFix(
  store: Store,
  dataset: Dataset,
  fix: Fix,
  { seed, only, author }: { seed: number; only?: string; author: Author },
): Change | null {
  return store.db.write(() => {
    const items = keptItems(store, dataset);
    const kept = new Set(items.map(({ id }) => id));
    const rules = rulesOf(dataset);
    const found = [
      ...textFaults(items, rules),
      ...(rules.faults?.(items, store.datasets.items(dataset.id).list, (id) => !kept.has(id)) ?? []),
    ];
    const faults = found.filter((fault) => fault.fix === fix && (only ?? fault.item) === fault.item);
    if (fix === 'reject-duplicates') {
      const rulings = faults.map(({ item, other }) => ({
        item: item as string,
        decision: 'reject' as const,
        note: `Repeats ${other}.`,
      }));
      return decide(store, dataset, rulings, author);
    }
    const revising = new Revising(store, dataset);
    if (fix === 'reshuffle') reshuffle(revising, items, seed);
    else for (const fault of faults) (fix === 'merge-options' ? mergeOptions : relinkCaption)(revising, fault);
    const summaries = {
      reshuffle: `Reshuffled options with seed ${seed}`,
      'merge-options': `Dropped ${count(faults.length, 'repeated option')}`,
      'relink-captions': `Gave ${count(faults.length, 'caption')} a kept question to be graded on`,
    };
    return revising.commit({ kind: 'rule', name: fix }, summaries[fix]);
  });
}
