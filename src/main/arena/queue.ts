// The order in which battles are offered to a person. It never looks at a model judge's verdict, and within a pair it is
// a random draw: the assisted board depends on both.
import { hasVoteBy, scoreOf, verdictsOf } from '../../shared/arena/verdicts';
import { type Game, toCells } from '../../shared/ratings/fit';
import { pairWorth } from '../../shared/ratings/next-pair';
import { hashOf } from '../formats/hash';
import type { JudgedHead } from './arenas';

/** A second person's vote on a battle tells less than a first vote on another. */
const ALREADY_VOTED = 0.25;
/** Agreement among people needs shared battles: one in so many of a person's is one that another has judged, up to `SHARED_WANTED`. */
const SHARED_EVERY = 3;
const SHARED_WANTED = 30;

interface Request {
  all: JudgedHead[];
  open: JudgedHead[];
  /** On their way to the screen. They count as if tied, so that the next ones are not all of one pair. */
  ahead: JudgedHead[];
  judge: string;
  count: number;
  /** A lower one always comes first. */
  delay(head: JudgedHead): number;
}

/** The `count` best of `open`. */
export function nextBattles({ all, open, ahead, judge, count, delay }: Request): JudgedHead[] {
  const names = [...new Set(all.flatMap(({ models }) => [models.a, models.b]))];
  const indexOf = new Map(names.map((name, index) => [name, index]));
  const game = ({ models }: JudgedHead, score: number): Game => ({
    a: indexOf.get(models.a) as number,
    b: indexOf.get(models.b) as number,
    score,
  });
  const verdicts = new Map(all.map((head) => [head, verdictsOf(head.votes)]));
  const voted = (head: JudgedHead) =>
    (verdicts.get(head) ?? []).flatMap(({ kind, winner }) =>
      kind === 'person' && winner ? game(head, scoreOf(winner)) : [],
    );
  const games = [...all.flatMap(voted), ...ahead.map((head) => game(head, 0.5))];
  const isShared = (head: JudgedHead) =>
    (verdicts.get(head) ?? []).some(
      (verdict) => verdict.kind === 'person' && verdict.judge !== judge && verdict.winner,
    );
  const taken = [...all.filter((head) => hasVoteBy(head.votes, judge)), ...ahead];
  const candidates = new Set(
    open.map((head) => {
      const shared = voted(head).length > 0;
      const weight = shared ? ALREADY_VOTED : 1;
      return { head, weight, shared, lot: hashOf(head.uid), delay: delay(head), ...game(head, 0.5) };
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
    const wantsShared = taken.filter(isShared).length < Math.min(SHARED_WANTED, (taken.length + 1) / SHARED_EVERY);
    const scored = [...candidates].map((candidate) => ({
      candidate,
      wanted: Number(wantsShared && candidate.shared),
      value: candidate.weight * worth(candidate.a, candidate.b),
    }));
    // Equal battles go by a hash of their uid: in no order of video, and the same after a restart.
    const { candidate } = scored.reduce((best, other) =>
      (best.candidate.delay - other.candidate.delay ||
        other.wanted - best.wanted ||
        other.value - best.value ||
        Number(best.candidate.lot > other.candidate.lot)) > 0
        ? other
        : best,
    );
    candidates.delete(candidate);
    chosen.push(candidate.head);
    taken.push(candidate.head);
    games.push(candidate);
  }
  return chosen;
}
