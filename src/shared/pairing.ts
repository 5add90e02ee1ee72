/** Pairs the members of two lists, each at most once. Earlier passes are the surer ones, and later ones take what is left. */
export class Pairing<L, R> {
  readonly pairs = new Map<L, R>();
  private readonly taken = new Set<R>();

  constructor(
    private readonly left: readonly L[],
    private readonly right: readonly R[],
  ) {}

  unpaired(): [L[], R[]] {
    return [this.left.filter((entry) => !this.pairs.has(entry)), this.right.filter((entry) => !this.taken.has(entry))];
  }

  add(left: L, right: R): void {
    this.pairs.set(left, right);
    this.taken.add(right);
  }

  /** Those with equal keys, in their order. One whose key is undefined sits this pass out. */
  byKey(leftKey: (entry: L) => string | undefined, rightKey: (entry: R) => string | undefined): this {
    const [left, right] = this.unpaired();
    const waiting = Map.groupBy(left.length ? right.reverse() : [], rightKey);
    waiting.delete(undefined);
    for (const entry of waiting.size ? left : []) {
      const other = waiting.get(leftKey(entry))?.pop();
      if (other !== undefined) this.add(entry, other);
    }
    return this;
  }
}
