// A board as tables and sentences, for the Leaderboard and the command line alike.
import { pText } from '../compare/measures';
import { fixed, type NumberCell, type Table } from '../tables';
import { count, some } from '../text';
import { type Assistance, FEWEST_SHARED } from './assisted';
import type { Standings } from './board';

export const RATING_VIEWS = ['ratings', 'pairs'] as const;
export type RatingView = (typeof RATING_VIEWS)[number];

export function assistanceText({ judges, extraVotes, width }: Assistance): string {
  const used = judges.filter(({ use }) => use === 'used');
  if (used.length === 0)
    return `These are people's ratings alone${judges.length ? '' : ', as no model judge has given a verdict'}.`;
  const verdicts = count(
    used.reduce((sum, judge) => sum + judge.verdicts, 0),
    'verdict',
  );
  return `${verdicts} by ${some(used.map(({ judge }) => judge))} were worth ${count(extraVotes, 'more human vote')}: the intervals are ${(100 * (1 - width)).toFixed(0)}% narrower than from people's votes alone.`;
}

/** Why a judge was not used, or a model not rated, and what would mend it. */
export function assistanceWarnings({ judges, unrated }: Assistance): string[] {
  const reasons = judges.flatMap(({ judge, shared, use }) => {
    if (use === 'used') return [];
    const reason = {
      'few-shared': `people voted blind on ${count(shared, 'battle')} that it judged, and ${FEWEST_SHARED} are needed`,
      'no-others':
        'it helps only with battles that people have not judged. Have it judge more battles of the same pairs',
      'not-random':
        "people's battles seem to have been chosen by its verdicts, which biases their own ratings too. Draw each pair's battles at random, as the judging queue does",
      'no-help': `on ${count(shared, 'shared battle')} it does not follow people's votes closely enough to help`,
    }[use];
    return `${judge} is not used: ${reason}.`;
  });
  return unrated.length ? [...reasons, `Not rated, as no person has judged them: ${some(unrated)}.`] : reasons;
}

const pCell = (p: number): NumberCell => ({ text: pText(p), csv: String(Number(p.toPrecision(3))) });

function ratingTable({ models }: Standings): Table {
  const rows = models.map(({ model, rating, low, high, battles, ranks, flags }) => [
    model,
    ...[rating, low, high].map((value) => fixed(value)),
    ...ranks,
    battles,
    flags.join(' '),
  ]);
  return [['model', 'rating', 'low', 'high', 'best rank', 'worst rank', 'battles', 'flags'], ...rows];
}

function pairTable({ pairs }: Standings): Table {
  const rows = pairs.map(({ a, b, battles, wins, ties, losses, winRate, low, high, p, adjustedP }) => [
    ...[a, b, battles, wins, ties, losses],
    ...[winRate, low, high].map((value) => fixed(value)),
    ...[p, adjustedP].map(pCell),
  ]);
  return [
    ['model', 'against', 'battles', 'wins', 'ties', 'losses', 'win rate', 'low', 'high', 'p', 'p (Holm)'],
    ...rows,
  ];
}

/** `notes` give the method, for a caption. */
export function ratingView(view: RatingView, board: Standings): { table: Table; notes: string[] } {
  const verdicts = count(board.battles, board.assistance ? 'human vote' : 'verdict');
  if (view === 'ratings') {
    const method = `Bradley-Terry ratings from ${verdicts}, with 95% intervals clustered by battle.`;
    return {
      table: ratingTable(board),
      notes: board.assistance ? [method, assistanceText(board.assistance)] : [method],
    };
  }
  const method = `From ${verdicts}. The win rate (%) counts a tie as half a win, and its 95% interval is clustered by battle. p is from a two-sided sign-flip test over battles, and Holm's correction is for ${count(board.pairs.length, 'pair')}.`;
  return { table: pairTable(board), notes: [method] };
}
