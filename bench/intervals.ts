// Whether the ratings' 95% intervals hold the truth with several votes on a battle, and on the assisted board. Seeded.
// With FRAMEJUDGE_REFERENCE_DATA, the assisted board is also tried on llmfao's crowd and its GPT-3 judge.
import { join } from 'node:path';
import { readVoteTables } from '../src/main/arena/files/vote-stream';
import { toVerdicts } from '../src/shared/arena/verdicts';
import { assistedRatings, type Verdict } from '../src/shared/ratings/assisted';
import { bradleyTerry } from '../src/shared/ratings/bradley-terry';
import { seededRandom } from '../src/shared/stats/random';
import {
  biasedJudge,
  type Design,
  evenRatings,
  measured,
  namesOf,
  panel,
  type Random,
  randomJudge,
  study,
} from '../tests/support/studies';

const TRIALS = Number(process.argv[2] ?? 300);
const TRUTH = evenRatings(8, 400);
const trials = <T>(trial: (random: Random) => T): T[] =>
  Array.from({ length: TRIALS }, (_, seed) => trial(seededRandom(1000 + seed)));
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
const print = (...cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);

console.log(
  `${TRIALS} trials a row.\n\n| Five judges on each of | Coverage | If votes counted apart |\n|---|---:|---:|`,
);
for (const battles of [100, 300, 1000]) {
  const panels = trials((random) => panel(TRUTH, battles, 5, 0.85, random));
  const coverage = (isClustered: boolean) => {
    const boards = panels.map((votes) =>
      bradleyTerry(namesOf(TRUTH), isClustered ? votes : votes.map(({ a, b, score }) => ({ a, b, score }))),
    );
    return percent(measured(boards, (model) => TRUTH[Number(model)] as number).coverage);
  };
  print(`${battles} battles`, coverage(true), coverage(false));
}

type Study = { votes: Verdict[]; rulings: Verdict[] };

function assistedRow(
  title: string,
  names: string[],
  truthOf: (model: string) => number,
  draw: (random: Random) => Study,
) {
  const boards = trials((random) => {
    const { votes, rulings } = draw(random);
    const ruled = new Map(rulings.toReversed().map((ruling) => [ruling.battle, ruling]));
    const agrees = ({ a, score, battle }: Verdict) =>
      ruled.get(battle)?.score === (ruled.get(battle)?.a === a ? score : 1 - score);
    const agreement = votes.filter(agrees).length / votes.length;
    return { people: bradleyTerry(names, votes), agreement, ...assistedRatings(names, votes, rulings) };
  });
  const mean = (of: (board: (typeof boards)[number]) => number) =>
    boards.reduce((sum, board) => sum + of(board), 0) / TRIALS;
  const people = measured(
    boards.map((board) => board.people),
    truthOf,
  );
  const { coverage, width } = measured(
    boards.map((board) => board.models),
    truthOf,
  );
  const worth = mean(({ assistance }) => assistance.extraVotes).toFixed(0);
  print(
    title,
    percent(mean(({ agreement }) => agreement)),
    percent(people.coverage),
    percent(coverage),
    (width / people.width).toFixed(3),
    worth,
  );
}

const DESIGNS: Record<string, Partial<Design>> = {
  'A judge that favours the weakest model': {},
  'The same, models over 150 points': { truth: evenRatings(8, 150) },
  'The same, people see close pairs only': { gets: ({ a, b }) => Math.abs(a - b) < 3 },
  'Two such judges': { judges: [biasedJudge, biasedJudge] },
  'A random judge': { judges: [randomJudge] },
};

console.log(
  '\n| 600 votes | Agreement | Coverage, people | Coverage, assisted | Width | Worth, in votes |\n|---|---:|---:|---:|---:|---:|',
);
for (const [title, changes] of Object.entries(DESIGNS)) {
  const design = { truth: TRUTH, battles: 6000, votes: 600, judges: [biasedJudge], ...changes };
  assistedRow(
    title,
    namesOf(design.truth),
    (model) => design.truth[Number(model)] as number,
    (random) => study(design, random),
  );
}

const reference = process.env.FRAMEJUDGE_REFERENCE_DATA;
const llmfao =
  reference &&
  readVoteTables([
    { path: join(reference, 'llmfao/crowd-comparisons.csv') },
    { path: join(reference, 'llmfao/gpt3-crowd-comparisons.csv'), modelJudge: 'gpt3' },
  ]);
if (llmfao) {
  const { models, rows } = toVerdicts(llmfao.battles);
  const of = (kind: string) => rows.filter((row) => row.kind === kind && row.score !== null) as Verdict[];
  const [crowd, judged] = [of('person'), Map.groupBy(of('model'), ({ battle }) => battle)];
  const truth = new Map(bradleyTerry(models, crowd).map(({ model, rating }) => [model, rating]));
  // The crowd's votes are the population, so their ratings are the truth. Each vote that is drawn is a new battle, with the judge's verdict on it.
  const resampled = (random: Random): Study => {
    const drawn = Array.from({ length: 6000 }, () => crowd[Math.floor(random() * crowd.length)] as Verdict);
    return {
      votes: drawn.slice(0, 600).map((vote, battle) => ({ ...vote, battle })),
      rulings: drawn.flatMap((vote, battle) => judged.get(vote.battle)?.map((ruling) => ({ ...ruling, battle })) ?? []),
    };
  };
  assistedRow(`llmfao, ${models.length} models`, models, (model) => truth.get(model) as number, resampled);
}
