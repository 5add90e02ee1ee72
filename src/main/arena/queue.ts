// The order in which battles are offered to a person.
import { scoreOf, verdictsOf } from '../../shared/arena/verdicts';
import { type Game, toCells } from '../../shared/ratings/fit';
import { pairWorth } from '../../shared/ratings/next-pair';
import type { JudgedHead } from './arenas';

/** A battle on which a model judge contradicted itself is worth this many others of its pair. */
const INCONSISTENT = 4;
/** A second person's vote on a battle tells less than a first vote on another. */
const ALREADY_VOTED = 0.25;

/**
 * The `count` best of `open`. Those in `ahead` are on their way to the screen and count as if tied, so that the next
 * ones are not all of one pair. A lower `delay` always comes first.
 */
export function nextBattles(
  all: JudgedHead[],
  open: JudgedHead[],
  ahead: JudgedHead[],
  count: number,
  delay: (head: JudgedHead) => number,
): JudgedHead[] {
  const names = [...new Set(all.flatMap(({ models }) => [models.a, models.b]))];
  const place = new Map(names.map((name, index) => [name, index]));
  const game = ({ models }: JudgedHead, score: number): Game => ({
    a: place.get(models.a) as number,
    b: place.get(models.b) as number,
    score,
  });
  const verdicts = new Map(all.map((head) => [head, verdictsOf(head.votes)]));
  const voted = (head: JudgedHead) =>
    (verdicts.get(head) ?? []).flatMap(({ kind, winner }) =>
      kind === 'person' && winner ? game(head, scoreOf(winner)) : [],
    );
  const games = [...all.flatMap(voted), ...ahead.map((head) => game(head, 0.5))];
  const candidates = new Set(
    open.map((head) => {
      const unsettled = voted(head).length === 0;
      const weight = unsettled
        ? verdicts.get(head)?.some((verdict) => verdict.inconsistent)
          ? INCONSISTENT
          : 1
        : ALREADY_VOTED;
      return { head, weight, delay: delay(head), ...game(head, 0.5) };
    }),
  );

  const chosen: JudgedHead[] = [];
  while (chosen.length < count && candidates.size) {
    const { worth } = pairWorth(
      toCells(
        games.filter(({ a, b }) => a !== b),
        names.length,
      ),
      names.length,
    );
    const scored = [...candidates].map((candidate) => ({
      candidate,
      value: candidate.weight * worth(candidate.a, candidate.b),
    }));
    // Equal battles go by their uid, which is a hash: in no order of video, and the same after a restart.
    const { candidate } = scored.reduce((best, other) =>
      (best.candidate.delay - other.candidate.delay ||
        other.value - best.value ||
        best.candidate.head.uid.localeCompare(other.candidate.head.uid)) > 0
        ? other
        : best,
    );
    candidates.delete(candidate);
    chosen.push(candidate.head);
    games.push(candidate);
  }
  return chosen;
}
