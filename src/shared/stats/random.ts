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
