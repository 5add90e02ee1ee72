/** Numbers from 0 up to 1 that depend only on the seed: a counter, scrambled by multiplications and shifts. */
export function seededRandom(seed: number): () => number {
  let counter = Math.imul(seed | 0, 0x85ebca6b);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** The same values in a seeded order, in which none keeps its place. */
export function shuffled<T>(values: readonly T[], seed = 1): T[] {
  const random = seededRandom(seed);
  const mixed = [...values];
  for (let last = mixed.length - 1; last > 0; last--) {
    const other = Math.floor(random() * last);
    [mixed[last], mixed[other]] = [mixed[other] as T, mixed[last] as T];
  }
  return mixed;
}

const SCRAMBLES_TRIED = 200;
/** By length, on which alone the order depends. */
const scrambles = new Map<number, number[]>();

/**
 * A fixed order that hides which way the values ran. A plain shuffle often keeps a drift, or its ends in order, and
 * those are enough to tell left from right. So this is the seeded shuffle with the least drift and the closest ends.
 */
export function scrambled<T>(values: readonly T[]): T[] {
  const order = scrambles.get(values.length) ?? leastTelling([...values.keys()]);
  scrambles.set(values.length, order);
  return order.map((index) => values[index] as T);
}

function leastTelling(places: number[]): number[] {
  const last = places.length - 1;
  const spread = places.reduce((sum, index) => sum + (index - last / 2) ** 2, 0);
  const hint = (order: number[]): number => {
    const drift = order.reduce((sum, from, to) => sum + (from - last / 2) * (to - last / 2), 0) / spread;
    const ends = ((order[last] as number) - (order[0] as number)) / last;
    return Math.abs(drift) + Math.abs(ends) + Number(ends > 0);
  };
  const orders = Array.from({ length: SCRAMBLES_TRIED }, (_, seed) => shuffled(places, seed));
  return orders.reduce((best, order) => (hint(order) < hint(best) ? order : best));
}
