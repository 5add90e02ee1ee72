export const sumOf = <T>(values: readonly T[], term: (value: T) => number): number =>
  values.reduce((sum, value) => sum + term(value), 0);
