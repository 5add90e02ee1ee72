// Each pair's own record, with an interval and a test. No rating is involved.
import { type Cluster, clusteredShare, sharedCluster, tTail } from '../stats/interval';
import { holm } from '../stats/slices';
import { battleCount, type Game } from './fit';

/** Of `a`, the higher on the board, against `b`. Wins, ties and losses count verdicts, of which a battle may have several. */
export interface PairResult {
  a: string;
  b: string;
  battles: number;
  wins: number;
  ties: number;
  losses: number;
  /** From 0 to 100, a tie being half a win. `low` and `high` bound a 95% interval, clustered by battle. */
  winRate: number;
  low: number;
  high: number;
  /** Two-sided, against an even match. */
  p: number;
  /** After Holm's correction for all pairs. */
  adjustedP: number;
}

/** Beyond either of these the normal curve is close enough. */
const MOST_EXACT_BATTLES = 60;
const MOST_EXACT_LEAD = 600;
/** Student's t with so many degrees of freedom stands for the normal curve. */
const MANY = 1000;

/** The chance of so large a total if each battle's lead were as likely to go to either model. With one verdict each, the sign test. */
function signFlipTest(battles: Cluster[]): number {
  let [lead, most, squares, decided] = [0, 0, 0, 0];
  for (const { sum, size } of battles) {
    const own = 2 * sum - size;
    lead += own;
    most += Math.abs(own);
    squares += own * own;
    if (own !== 0) decided++;
  }
  const total = Math.abs(lead);
  if (total === 0) return 1;
  if (decided > MOST_EXACT_BATTLES || most > MOST_EXACT_LEAD) return tTail((total - 1) / Math.sqrt(squares), MANY);
  // By how much of `most` goes to one model.
  const chances = new Float64Array(most + 1).fill(1, 0, 1);
  for (const size of battles.map(({ sum, size }) => Math.abs(2 * sum - size)).filter(Boolean))
    for (let share = most; share >= 0; share--)
      chances[share] = ((chances[share] as number) + (share < size ? 0 : (chances[share - size] as number))) / 2;
  return Math.min(1, 2 * chances.subarray((most + total) / 2).reduce((sum, chance) => sum + chance));
}

/** `order` lists the names of the models in `games`, best first, and the pairs come in that order. */
export function pairResults(names: readonly string[], games: readonly Game[], order: readonly string[]): PairResult[] {
  const places = names.map((name) => order.indexOf(name));
  const records = new Array<{ wins: number; ties: number; losses: number; clusters: Cluster[] }>(order.length ** 2);
  let battles = battleCount(games);
  const sums = new Float32Array(battles + games.length);
  const sizes = new Uint32Array(sums.length);
  const keys = new Uint32Array(sums.length);
  for (const { a, b, score, battle = battles++ } of games) {
    const first = places[a] as number;
    const second = places[b] as number;
    const key = Math.min(first, second) * order.length + Math.max(first, second);
    records[key] ??= { wins: 0, ties: 0, losses: 0, clusters: [] };
    const record = records[key];
    const share = first < second ? score : 1 - score;
    if (share === 1) record.wins++;
    else if (share === 0) record.losses++;
    else record.ties++;
    keys[battle] = key;
    sizes[battle] = (sizes[battle] as number) + 1;
    sums[battle] = (sums[battle] as number) + share;
  }
  sizes.subarray(0, battles).forEach((size, battle) => {
    if (size) records[keys[battle] as number]?.clusters.push(sharedCluster(sums[battle] as number, size));
  });
  // `flatMap` passes over the pairs that never met.
  const results = records.flatMap(({ clusters, ...counts }, key) => {
    const { value, low, high } = clusteredShare(clusters);
    return {
      a: order[Math.floor(key / order.length)] as string,
      b: order[key % order.length] as string,
      battles: clusters.length,
      ...counts,
      winRate: 100 * value,
      low: 100 * low,
      high: 100 * high,
      p: signFlipTest(clusters),
    };
  });
  const adjusted = holm(results.map(({ p }) => p));
  return results.map((result, index) => ({ ...result, adjustedP: adjusted[index] as number }));
}
