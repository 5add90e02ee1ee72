// How many votes the arena's queue needs against random pairs, and whether the 95% intervals cover the truth. Seeded.
import { bradleyTerry } from '../src/shared/ratings/bradley-terry';
import { type Cell, emptyCell, type Game } from '../src/shared/ratings/fit';
import { pairWorth } from '../src/shared/ratings/next-pair';
import { seededRandom } from '../src/shared/stats/random';
import { measured, namesOf, play } from '../tests/support/studies';

interface Scenario {
  models: number;
  spread: number;
  /** The votes of random pairs whose rank accuracy the queue has to reach. */
  budgets: number[];
}

const SCENARIOS: Scenario[] = [
  { models: 20, spread: 300, budgets: [1000, 2000, 4000] },
  { models: 11, spread: 900, budgets: [250, 500, 1000] },
];
const TRIALS = Number(process.argv[2] ?? 200);
const FIRST_SEED = Number(process.argv[3] ?? 1000);
const CHECKS = 20;

type Spacing = 'even' | 'uniform';
type Policy = 'random' | 'queue';

function trial({ models, spread, budgets }: Scenario, spacing: Spacing, policy: Policy, seed: number) {
  const random = seededRandom(seed);
  const places = Array.from({ length: models }, (_, model) => ({
    at: spacing === 'even' ? model / (models - 1) : random(),
    order: random(),
  }));
  const [low, high] = [Math.min(...places.map(({ at }) => at)), Math.max(...places.map(({ at }) => at))];
  const points = places.sort((x, y) => x.order - y.order).map(({ at }) => (spread * (at - low)) / (high - low));
  const mean = points.reduce((sum, value) => sum + value) / models;
  const truth = points.map((value) => 1000 + value - mean);
  const names = namesOf(truth);
  const cells: Cell[] = truth.flatMap((_, a) => truth.slice(a + 1).map((_other, step) => emptyCell(a, a + 1 + step)));
  const games: Game[] = [];
  const checks: { misordered: number; coverage: number; width: number }[] = [];
  const votes = budgets.at(-1) as number;
  let strengths: Float64Array | undefined;

  while (games.length < votes) {
    let cell = cells[Math.floor(random() * cells.length)] as Cell;
    if (policy === 'queue') {
      const next = pairWorth(cells, models, strengths);
      strengths = next.strengths;
      let most = next.worth(cell.a, cell.b);
      for (const other of cells) {
        const worth = next.worth(other.a, other.b);
        if (worth > most) [cell, most] = [other, worth];
      }
    }
    const score = play(truth, cell, random);
    games.push({ a: cell.a, b: cell.b, score });
    cell.games += 1;
    cell.score += score;
    if (games.length < (votes * (checks.length + 1)) / CHECKS) continue;

    const rated = new Map(bradleyTerry(names, games).map((rating) => [Number(rating.model), rating]));
    const lead = (values: (model: number) => number, { a, b }: Cell) => Math.sign(values(a) - values(b));
    const wrong = cells.map(
      (pair) =>
        Math.abs(
          lead((model) => rated.get(model)?.rating ?? 1000, pair) - lead((model) => truth[model] as number, pair),
        ) / 2,
    );
    checks.push({
      misordered: wrong.reduce((sum, value) => sum + value) / cells.length,
      ...measured([[...rated.values()]], (model) => truth[Number(model)] as number),
    });
  }
  return checks;
}

function curve(scenario: Scenario, spacing: Spacing, policy: Policy) {
  const trials = Array.from({ length: TRIALS }, (_, index) => trial(scenario, spacing, policy, FIRST_SEED + index));
  const mean = (check: number, measure: 'misordered' | 'coverage' | 'width') =>
    trials.reduce((sum, checks) => sum + (checks[check]?.[measure] ?? 0), 0) / TRIALS;
  return Array.from({ length: CHECKS }, (_, check) => ({
    votes: ((scenario.budgets.at(-1) as number) * (check + 1)) / CHECKS,
    misordered: mean(check, 'misordered'),
    coverage: mean(check, 'coverage'),
    width: mean(check, 'width'),
  }));
}

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

console.log(`${TRIALS} trials a row. Rank accuracy is the share of model pairs in the right order.\n`);
console.log(
  '| Models | Spacing | Random votes | Rank accuracy | Queue votes | Fewer | Coverage, random | Coverage, queue | Width, queue over random |\n|---|---|---:|---:|---:|---:|---:|---:|---:|',
);
for (const scenario of SCENARIOS) {
  for (const spacing of ['even', 'uniform'] as const) {
    const [random, queue] = [curve(scenario, spacing, 'random'), curve(scenario, spacing, 'queue')];
    for (const budget of scenario.budgets) {
      const at = random.findIndex(({ votes }) => votes >= budget);
      const goal = random[at]?.misordered ?? 0;
      // The point from which the queue stays at least as accurate, not its first lucky dip.
      const last = queue.findLastIndex(({ misordered }) => misordered > goal);
      const [before, after] = [queue[last], queue[last + 1]];
      const needed =
        before && after
          ? before.votes +
            ((after.votes - before.votes) * (before.misordered - goal)) / (before.misordered - after.misordered)
          : after?.votes;
      const saving = needed === undefined ? ['more', 'none'] : [Math.ceil(needed), percent(1 - needed / budget)];
      const row = [
        `${scenario.models} over ${scenario.spread}`,
        spacing,
        budget,
        percent(1 - goal),
        ...saving,
        percent(random[at]?.coverage ?? 0),
        percent(queue[at]?.coverage ?? 0),
        ((queue[at]?.width ?? 0) / (random[at]?.width ?? 0)).toFixed(2),
      ];
      console.log(`| ${row.join(' | ')} |`);
    }
  }
}
