// Who has met whom, which decides whether ratings are finite and whether they compare.
import type { Cell } from './fit';

export type RatingFlag = 'undefeated' | 'winless' | 'disconnected';

function reachable(edges: number[][]): Set<number>[] {
  return edges.map((_, start) => {
    const seen = new Set([start]);
    for (const node of seen) for (const next of edges[node] ?? []) seen.add(next);
    return seen;
  });
}

export interface Meetings {
  /** The same number for models that are linked by battles. */
  island: number[];
  /** The same number for models that each took points off the other, directly or through others. Within one, the maximum is finite. */
  tier: number[];
  flags: RatingFlag[][];
}

export function meetings(cells: Cell[], models: number): Meetings {
  const everyone = Array.from({ length: models }, (_, model) => model);
  const scoredOn = everyone.map(() => new Set<number>());
  const met = everyone.map(() => new Set<number>());
  for (const { a, b, score, games } of cells) {
    if (score > 0) scoredOn[a]?.add(b);
    if (score < games) scoredOn[b]?.add(a);
    met[a]?.add(b);
    met[b]?.add(a);
  }
  const [linked, above] = [met, scoredOn].map((edges) => reachable(edges.map((set) => [...set]))) as [
    Set<number>[],
    Set<number>[],
  ];
  const isAbove = (a: number, b: number) => above[a]?.has(b) ?? false;
  const island = linked.map((others) => Math.min(...others));
  const tier = everyone.map((model) => everyone.findIndex((other) => isAbove(model, other) && isAbove(other, model)));
  const sizes = tier.map((level) => tier.filter((other) => other === level).length);
  const flags = everyone.map((model) => {
    const rivals = everyone.filter((other) => island[other] === island[model] && tier[other] !== tier[model]);
    // The main body of a board is not "undefeated" because one straggler never won.
    const apart =
      rivals.some((other) => (sizes[other] as number) >= (sizes[model] as number)) ||
      (rivals.length > 0 && sizes[model] === 1);
    const modelFlags: (RatingFlag | false)[] = [
      apart && !rivals.some((other) => isAbove(other, model)) && 'undefeated',
      apart && !rivals.some((other) => isAbove(model, other)) && 'winless',
      island.some((other) => other !== island[model]) && 'disconnected',
    ];
    return modelFlags.filter((flag) => flag !== false);
  });
  return { island, tier, flags };
}
