import type { ReviewAgreement } from '../../../shared/curation/api';
import { byPerson, DECISIONS, type Decision, lastOfEach } from '../../../shared/curation/review';
import { agreement, krippendorffAlpha } from '../../../shared/ratings/agreement';
import type { Dataset } from '../../store/datasets';
import type { Store } from '../../store/store';
import { matchesKey } from '../decide';

/** Over each person's last decision on each item. One that settles a dispute was made in view of the others, and is left out. */
export function reviewAgreement(store: Store, dataset: Dataset): ReviewAgreement {
  const reviewers = new Map<string, ReviewAgreement['reviewers'][number]>();
  const rowOf = (name: string) => {
    const row = reviewers.get(name) ?? { name, accept: 0, reject: 0, flag: 0, blind: 0, blindMatches: 0 };
    reviewers.set(name, row);
    return row;
  };
  const units: Map<string, Decision>[] = [];
  const { byId } = store.datasets.items(dataset.id);
  for (const [id, all] of store.reviews.all(dataset.id)) {
    const item = byId.get(id);
    if (!item) continue;
    const reviews = all.filter(byPerson);
    const decided = reviews.filter(({ decision }) => decision);
    for (const { author, decision } of lastOfEach(decided)) rowOf(author.name)[decision as Decision] += 1;
    for (const { author, answer } of lastOfEach(reviews.filter((review) => review.answer !== null))) {
      const matches = matchesKey(dataset, item, answer as string);
      rowOf(author.name).blind += Number(matches !== null);
      rowOf(author.name).blindMatches += Number(matches === true);
    }
    units.push(
      new Map(
        decided.filter(({ settles }) => !settles).map(({ author, decision }) => [author.name, decision as Decision]),
      ),
    );
  }
  const names = [...reviewers.keys()].sort();
  const shared = units.filter((unit) => unit.size > 1);
  const pairs = names.flatMap((a, index) =>
    names.slice(index + 1).flatMap((b) => {
      const both = shared
        .filter((unit) => unit.has(a) && unit.has(b))
        .map((unit) => [unit.get(a), unit.get(b)] as const);
      const { percent, kappa } = agreement<Decision | undefined>(both, DECISIONS);
      return percent === null ? [] : { a, b, items: both.length, percent, kappa };
    }),
  );
  return {
    reviewers: names.map(rowOf),
    pairs,
    shared: shared.length,
    alpha: krippendorffAlpha(shared.map((unit) => [...unit.values()])),
  };
}
