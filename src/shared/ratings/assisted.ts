// People's ratings, narrowed by model judges: prediction-powered inference with tuned weights, stratified by pair.
// The luck that the judges see (luck.ts) is taken out of people's votes, in one Newton step from people's own ratings.
import { sumOf } from '../stats/sum';
import { fitStrengths, type Rating, type Strengths, toRatings } from './bradley-terry';
import { addFeatures, addProducts, chanceIn, type Game, inOrder } from './fit';
import { type Battle, type Luck, luckIn, type Ruled } from './luck';
import { Matrix } from './matrix';

export interface Verdict extends Game {
  battle: number;
  judge: string;
  blind: boolean;
  inconsistent: boolean;
  round: number;
}

/** `no-others`: it ruled on no other battles of the pairs that people saw. `not-random`: people's battles seem chosen by its verdicts. */
export type JudgeUse = 'used' | 'few-shared' | 'no-others' | 'not-random' | 'no-help';

export interface Assistance {
  /** How many more votes by people would have narrowed the intervals as much. */
  extraVotes: number;
  /** The intervals' width, as a share of that from people's votes alone. */
  width: number;
  /** `shared` counts the battles that people voted on too. */
  judges: { judge: string; verdicts: number; shared: number; use: JudgeUse }[];
  /** Models with no vote by a person. Nothing could correct a judge's bias on them, so they are not rated. */
  unrated: string[];
}

export const FEWEST_SHARED = 20;
/** In standard errors: how clearly a judge must follow people's votes. A random one passes about once in 160 studies. */
const LEAST_EVIDENCE = 2.5;
/** Keeps the weights finite for two judges that always agree. */
const RIDGE = 1e-3;
/** The gain on a model is part that seen in its own battles and part that expected, which weighs as this many battles. */
const EXPECTED_WEIGHT = 30;
/** Each weight that is fitted flatters the gain by about what this many shared battles show. */
const BATTLES_PER_WEIGHT = 6;

/** The battles of the pairs that people voted on, by number, with the models numbered as in `people`. */
function battlesOf(people: Strengths, votes: Verdict[], rulings: Verdict[]): Map<number, Battle> {
  const models = people.playing.length;
  const { weights } = people.fitted;
  const indexOf = new Map(people.playing.map((model, index) => [model, index]));
  const pairs = new Set(votes.map(({ a, b }) => `${a} ${b}`));
  const battles = new Map<number, Battle>();
  for (const { a, b, style, battle } of [...votes, ...rulings]) {
    if (battles.has(battle) || !pairs.has(`${a} ${b}`)) continue;
    const match = {
      a: indexOf.get(a) as number,
      b: indexOf.get(b) as number,
      style: weights.length > models ? style : undefined,
    };
    battles.set(battle, { ...match, chance: chanceIn(match, weights, models), drawn: 0, residual: 0 });
  }
  for (const { battle: number, score, blind } of votes) {
    const battle = battles.get(number) as Battle;
    battle.drawn += Number(blind);
    battle.residual += score - battle.chance;
  }
  return battles;
}

function assess(rulings: Verdict[], battles: Map<number, Battle>): { shared: number; use: JudgeUse; parts: Luck[] } {
  const ruled = [...Map.groupBy(rulings, ({ battle }) => battle)].flatMap(([number, same]) => {
    const battle = battles.get(number);
    const { a, b, round, inconsistent } = same[0] as Verdict;
    // Later rounds are added after people have voted on earlier ones, and the Battles tab lists those where a judge wavered.
    const group = `${a} ${b} ${round} ${inconsistent}`;
    return battle ? { battle, group, score: sumOf(same, ({ score }) => score) / same.length } : [];
  });
  const shared = ruled.filter(({ battle }) => battle.drawn > 0).length;
  const isMixed = (group: Ruled[]) => group.some(({ battle }) => battle.drawn !== group[0]?.battle.drawn);
  const groups = [...Map.groupBy(ruled, ({ group }) => group).values()].filter(isMixed);
  const unused = (use: JudgeUse) => ({ shared, use, parts: [] });
  if (shared < FEWEST_SHARED) return unused('few-shared');
  if (!groups.some((group) => group.some(({ battle }) => battle.drawn === 0))) return unused('no-others');
  const { parts, isRandom } = luckIn(groups);
  if (!isRandom) return unused('not-random');
  const products = parts.map(({ battle, value, scale }) => battle.residual * value * scale);
  const helps = sumOf(products, Number) > LEAST_EVIDENCE * Math.sqrt(sumOf(products, (product) => product ** 2));
  return helps ? { shared, use: 'used', parts } : unused('no-help');
}

/** What is taken from a battle's residual: `value`, and the same scaled for its products with the residual and with itself. */
type Correction = { value: number; withResidual: number; withItself: number };

/** Weighs the judges by least squares, which makes the variance smallest. */
function combined(judges: Luck[][]): Map<Battle, Correction> {
  const scaled = judges.map(
    (parts) => new Map(parts.map(({ battle, value, scale }) => [battle, value * Math.sqrt(scale)])),
  );
  const products = Matrix.of(judges.length, (x, y) => {
    const sum = sumOf([...(scaled[x] ?? [])], ([battle, value]) => value * (scaled[y]?.get(battle) ?? 0));
    return x === y ? sum * (1 + RIDGE) : sum;
  });
  const weights = products
    .inverse()
    .apply(judges.map((parts) => sumOf(parts, ({ battle, value, scale }) => battle.residual * value * scale)));
  const corrections = new Map<Battle, Correction>();
  for (const [judge, weight] of weights.entries())
    for (const { battle, value, scale } of judges[judge] ?? []) {
      const correction = corrections.get(battle) ?? { value: 0, withResidual: 0, withItself: 0 };
      correction.value += weight * value;
      correction.withResidual += weight * value * scale;
      correction.withItself += weight * value * Math.sqrt(scale);
      corrections.set(battle, correction);
    }
  return corrections;
}

/** The share of each model's variance that the corrections remove. It is below 0 for a model that they harm. */
function gains(people: Strengths, battles: Battle[], corrections: Map<Battle, Correction>, weights: number): number[] {
  const models = people.playing.length;
  const { covariance } = people.fitted;
  const [before, removed, expected] = [0, 0, 0].map(() => new Matrix(covariance.size)) as [Matrix, Matrix, Matrix];
  const shared = people.playing.map(() => 0);
  for (const battle of battles) {
    const { withResidual = 0, withItself = 0 } = corrections.get(battle) ?? {};
    addProducts(before, battle, battle.residual ** 2, models);
    addProducts(removed, battle, 2 * battle.residual * withResidual - withItself ** 2, models);
    addProducts(expected, battle, withItself ** 2, models);
    if (battle.drawn && corrections.has(battle))
      for (const model of [battle.a, battle.b]) shared[model] = (shared[model] as number) + 1;
  }
  const trace = (matrix: Matrix) => sumOf([...matrix.diagonal().subarray(0, models)], Number);
  const overall = Math.min(1, trace(removed) / trace(before) || 0);
  const trust = 1 / (1 + (2 * BATTLES_PER_WEIGHT * weights) / sumOf(shared, Number));
  const [total, seen, foreseen] = [before, removed, expected].map((sums) => covariance.around(sums).diagonal());
  return shared.map((count, model) => {
    const own = Math.min(1, (seen?.[model] ?? 0) / (total?.[model] || 1));
    const usual = Math.min(overall, (foreseen?.[model] ?? 0) / people.covariance.at(model, model));
    return (trust * (count * own + EXPECTED_WEIGHT * usual)) / (count + EXPECTED_WEIGHT);
  });
}

/** The battles of a model that the judges would harm, or whose strength has no finite estimate, are left as people judged them. */
function narrowed(people: Strengths, battles: Battle[], judges: Luck[][]): Strengths {
  const models = people.playing.length;
  const spared = people.flags.map((flags) => flags.includes('undefeated') || flags.includes('winless'));
  for (;;) {
    const kept = judges
      .map((parts) => parts.filter(({ battle: { a, b }, value }) => value !== 0 && !spared[a] && !spared[b]))
      .filter((parts) => parts.length > 0);
    if (kept.length === 0) return people;
    const corrections = combined(kept);
    const gained = gains(people, battles, corrections, kept.length);
    const harmed = [...gained.keys()].filter((model) => (gained[model] as number) < 0 && !spared[model]);
    for (const model of harmed) spared[model] = true;
    if (harmed.length) continue;

    const luck = new Float64Array(people.fitted.weights.length);
    for (const [battle, { value }] of corrections) addFeatures(luck, battle, value, models);
    const step = people.fitted.covariance.apply(luck);
    const left = (model: number) => Math.sqrt(1 - Math.max(0, gained[model] as number));
    return {
      ...people,
      strengths: people.strengths.map((strength, model) => strength - (step[model] as number)),
      covariance: Matrix.of(models, (a, b) => left(a) * left(b) * people.covariance.at(a, b)),
    };
  }
}

/** `votes` are people's and `rulings` are model judges'. Where no judge helps, the ratings are exactly people's. */
export function assistedRatings(
  names: readonly string[],
  allVotes: readonly Verdict[],
  allRulings: readonly Verdict[],
  controlStyle = false,
): { models: Rating[]; assistance: Assistance } {
  const [votes, rulings] = [allVotes.map(inOrder), allRulings.map(inOrder)];
  const people = fitStrengths(votes, names.length, controlStyle);
  const battles = battlesOf(people, votes, rulings);
  const judges = [...Map.groupBy(rulings, ({ judge }) => judge)]
    .sort(([x], [y]) => (x < y ? -1 : 1))
    .map(([judge, own]) => ({ judge, verdicts: own.length, ...assess(own, battles) }));
  const assisted = narrowed(
    people,
    [...battles.values()],
    judges.map(({ parts }) => parts),
  );

  const left = [...assisted.covariance.diagonal()].map(
    (variance, model) => variance / people.covariance.at(model, model),
  );
  const width = sumOf(left, Math.sqrt) / left.length || 1;
  const ruledOn = new Set(rulings.flatMap(({ a, b }) => [a, b]));
  return {
    models: toRatings(names, assisted),
    assistance: {
      extraVotes: Math.round(votes.length * (width ** -2 - 1)),
      width,
      judges: judges.map(({ parts: _, use, ...judge }) => ({
        ...judge,
        use: use === 'used' && assisted === people ? 'no-help' : use,
      })),
      unrated: names.filter((_, model) => ruledOn.has(model) && !people.playing.includes(model)),
    },
  };
}
