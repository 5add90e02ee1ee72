// A table's rows need not be in memory together: an array will do, and so will something that makes them anew for each pass.

export interface Rows<T> extends Iterable<T> {
  readonly length: number;
}

/** One pass, with `some`, `take` and the like. */
export const each = <T>(rows: Iterable<T>) => Iterator.from(rows);

/** `change` runs again on each pass. */
export const mapLazily = <T, U>(rows: Rows<T>, change: (row: T, index: number) => U): Rows<U> => ({
  length: rows.length,
  [Symbol.iterator]: () => each(rows).map(change),
});

export const joined = <T>(parts: Rows<T>[]): Rows<T> => ({
  length: parts.reduce((sum, { length }) => sum + length, 0),
  *[Symbol.iterator]() {
    for (const part of parts) yield* part;
  },
});
