/** Krippendorff's alpha for nominal values; each unit lists the values that its raters gave. Null where it is undefined. */
export function krippendorffAlpha(units: readonly (readonly string[])[]): number | null {
  const totals = new Map<string, number>();
  let disagreement = 0;
  for (const unit of units) {
    if (unit.length < 2) continue;
    const counts = new Map<string, number>();
    for (const value of unit) counts.set(value, (counts.get(value) ?? 0) + 1);
    let unlike = unit.length * unit.length;
    for (const [value, count] of counts) {
      totals.set(value, (totals.get(value) ?? 0) + count);
      unlike -= count * count;
    }
    disagreement += unlike / (unit.length - 1);
  }
  const all = [...totals.values()].reduce((sum, count) => sum + count, 0);
  const byChance = all ** 2 - [...totals.values()].reduce((sum, count) => sum + count ** 2, 0);
  return byChance === 0 ? null : 1 - ((all - 1) * disagreement) / byChance;
}

export interface Agreement {
  battles: number;
  percent: number | null;
  kappa: number | null;
  /** A row for each of the first rater's labels, and a column for each of the second's. */
  confusion: number[][];
}

/** Percent agreement and Cohen's kappa between two raters. */
export function agreement<T>(pairs: readonly (readonly [T, T])[], labels: readonly T[]): Agreement {
  const share = (holds: (pair: readonly [T, T]) => boolean) => pairs.filter(holds).length / pairs.length;
  const observed = share(([first, second]) => first === second);
  const byChance = labels.reduce<number>(
    (sum, label) => sum + share(([first]) => first === label) * share(([, second]) => second === label),
    0,
  );
  return {
    battles: pairs.length,
    percent: pairs.length ? 100 * observed : null,
    kappa: byChance < 1 ? (observed - byChance) / (1 - byChance) : null,
    confusion: labels.map((row) =>
      labels.map((column) => pairs.filter(([first, second]) => first === row && second === column).length),
    ),
  };
}
