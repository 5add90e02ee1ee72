// Which slices of a run's items are weaker than the rest, beyond chance and beyond the luck of trying many.
import { FEWEST_VIDEOS } from './compare';
import { tTail } from './interval';

export interface Scored {
  /** From 0 to 1. */
  value: number;
  cluster: string;
  /** A slice is compared with the rest within each stratum, so that a hard task does not make all of its slices look weak. */
  stratum: string;
}

export interface SliceTest {
  /** The mean of the other items of its strata, weighted as the slice is. */
  others: number;
  /** How many standard errors the slice lies above them. */
  z: number;
  /** One-sided, for the slice being weaker. */
  p: number;
}

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

function sumBy<Key>(indices: Iterable<number>, key: (index: number) => Key, term: (index: number) => number) {
  const sums = new Map<Key, number>();
  for (const index of indices) sums.set(key(index), (sums.get(key(index)) ?? 0) + term(index));
  return sums;
}

/** Gives the test of a slice, which is given by its positions in `rows`. It is undefined for one that is too small to test. */
export function sliceTester(rows: readonly Scored[]): (members: readonly number[]) => SliceTest | undefined {
  const all = [...rows.keys()];
  const row = (index: number) => rows[index] as Scored;
  const [stratumOf, clusterOf] = [(index: number) => row(index).stratum, (index: number) => row(index).cluster];
  const sizes = sumBy(all, stratumOf, () => 1);
  const totals = sumBy(all, stratumOf, (index) => row(index).value);
  const sizeAt = (index: number) => sizes.get(stratumOf(index)) as number;
  const residuals = all.map((index) => row(index).value - (totals.get(stratumOf(index)) as number) / sizeAt(index));
  const residual = (index: number) => residuals[index] as number;
  const squares = sumBy(all, stratumOf, (index) => residual(index) ** 2);
  const spreads = all.map((index) => Math.sqrt((squares.get(stratumOf(index)) as number) / sizeAt(index)));
  const clusterSquares = (term: (index: number) => number) =>
    sum([...sumBy(all, clusterOf, term).values()].map((total) => total ** 2));
  // The correlation between two items of one cluster.
  const alone = sum(squares.values());
  const together = clusterSquares((index) => spreads[index] as number) - alone;
  const correlation = together > 1e-9 ? Math.min(1, Math.max(0, (clusterSquares(residual) - alone) / together)) : 0;

  return (members) => {
    const inside = new Set(members);
    const held = sumBy(members, stratumOf, () => 1);
    const shares = all.map((index) => (held.get(stratumOf(index)) ?? 0) / sizeAt(index));
    // A stratum that lies wholly inside the slice has nothing to compare with.
    const compared = all.filter((index) => (shares[index] as number) % 1 !== 0);
    const clusters = (isInside: boolean) =>
      new Set(compared.filter((index) => inside.has(index) === isInside).map(clusterOf)).size;
    const fewest = Math.min(clusters(true), clusters(false));
    if (fewest < FEWEST_VIDEOS) return undefined;
    const weight = (index: number) => Number(inside.has(index)) - (shares[index] as number);
    const scaled = (index: number) => weight(index) * (spreads[index] as number);
    // Either variance alone finds false slices: the first where a small slice happens to agree throughout, the second where accuracy is near 100%.
    const variance = Math.max(
      clusterSquares((index) => weight(index) * residual(index)),
      (1 - correlation) * sum(all.map((index) => scaled(index) ** 2)) + correlation * clusterSquares(scaled),
    );
    const z = variance > 0 ? sum(members.map(residual)) / Math.sqrt(variance) : 0;
    const rest = compared.filter((index) => !inside.has(index));
    const odds = (index: number) => (shares[index] as number) / (1 - (shares[index] as number));
    const others = sum(rest.map((index) => odds(index) * row(index).value)) / sum(rest.map(odds));
    const tail = tTail(z, fewest - 1) / 2;
    return { others, z, p: z < 0 ? tail : 1 - tail };
  };
}

/** Holm's correction: the chance of any false finding among them all stays at the level that each is held to. */
export function holm(ps: readonly number[]): number[] {
  const corrected = [...ps];
  let highest = 0;
  for (const [rank, index] of [...ps.keys()].sort((a, b) => (ps[a] as number) - (ps[b] as number)).entries()) {
    highest = Math.max(highest, Math.min(1, (ps.length - rank) * (ps[index] as number)));
    corrected[index] = highest;
  }
  return corrected;
}
