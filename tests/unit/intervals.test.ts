// Intervals of ratings against known truths. bench/intervals.ts runs the same studies with more trials.
import { describe, expect, test } from 'vitest';
import { assistedRatings, type Verdict } from '../../src/shared/ratings/assisted';
import { bradleyTerry } from '../../src/shared/ratings/bradley-terry';
import { emptyCell, type Game } from '../../src/shared/ratings/fit';
import { pairWorth } from '../../src/shared/ratings/next-pair';
import { pairResults } from '../../src/shared/ratings/pairs';
import { seededRandom } from '../../src/shared/stats/random';
import {
  biasedJudge,
  type Design,
  evenRatings,
  type Judge,
  measured,
  namesOf,
  panel,
  play,
  randomJudge,
  study,
  verdict,
} from '../support/studies';

const TRUTH = evenRatings(8, 400);
const NAMES = namesOf(TRUTH);
const truthOf = (model: string) => TRUTH[Number(model)] as number;
const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seededRandom(seed + 1));
const unclustered = (games: Game[]) => games.map(({ a, b, score }) => ({ a, b, score }));
const widthOf = (games: Game[]) => measured([bradleyTerry(NAMES, games)], truthOf).width;

describe('several votes on one battle', () => {
  test('with five judges who mostly agree the intervals cover the truth, which they would not if votes counted apart', () => {
    const panels = seeds(100).map((random) => panel(TRUTH, 300, 5, 0.85, random));
    const coverage = (all: Game[][]) =>
      measured(
        all.map((games) => bradleyTerry(NAMES, games)),
        truthOf,
      ).coverage;
    expect(coverage(panels)).toBeGreaterThanOrEqual(0.93);
    expect(coverage(panels.map(unclustered))).toBeLessThan(0.8);
  });

  test('copies of a vote add nothing, and independent judges add nearly all', () => {
    const copies = panel(TRUTH, 400, 5, 1, seededRandom(1));
    expect(widthOf(copies) / widthOf(copies.filter((_, index) => index % 5 === 0))).toBeCloseTo(1, 2);
    const apart = panel(TRUTH, 400, 5, 0, seededRandom(1));
    expect(widthOf(apart) / widthOf(unclustered(apart))).toBeLessThan(1.1);
  });
});

test('intervals cover the truth when the queue chooses the pairs among close models', () => {
  const truth = evenRatings(12, 200);
  const boards = seeds(50).map((random) => {
    const cells = truth.flatMap((_, b) => truth.slice(0, b).map((_other, a) => emptyCell(a, b)));
    const games: Game[] = [];
    while (games.length < 500) {
      const { worth } = pairWorth(cells, truth.length);
      // Four at a time, to save fits.
      for (const { cell } of cells
        .map((cell) => ({ cell, value: worth(cell.a, cell.b) }))
        .sort((x, y) => y.value - x.value)
        .slice(0, 4)) {
        const score = play(truth, cell, random);
        games.push({ a: cell.a, b: cell.b, score });
        cell.games += 1;
        cell.score += score;
      }
    }
    return bradleyTerry(namesOf(truth), games);
  });
  const coverage = (all: typeof boards) => measured(all, (model) => truth[Number(model)] as number).coverage;
  const unwidened = boards.map((board) =>
    board.map(({ low, high, ...one }) => {
      const half = Math.min(high - one.rating, one.rating - low);
      return { ...one, low: one.rating - half, high: one.rating + half };
    }),
  );
  expect(coverage(boards)).toBeGreaterThanOrEqual(0.94);
  expect(coverage(unwidened)).toBeLessThan(0.92);
});

describe('the assisted board', () => {
  const DESIGN: Design = { truth: TRUTH, battles: 2000, votes: 400, judges: [biasedJudge] };
  const rated = ({ votes, rulings }: { votes: Verdict[]; rulings: Verdict[] }, style = false) => ({
    people: bradleyTerry(NAMES, votes, style),
    ...assistedRatings(NAMES, votes, rulings, style),
  });
  const drawn = (design: Partial<Design> = {}) => study({ ...DESIGN, ...design }, seededRandom(1));
  const usesIn = ({ assistance }: ReturnType<typeof rated>) => assistance.judges.map(({ use }) => use);
  function trials(count: number, design: Partial<Design>) {
    const boards = seeds(count).map((random) => rated(study({ ...DESIGN, ...design }, random)));
    const { coverage, width } = measured(
      boards.map(({ models }) => models),
      truthOf,
    );
    return {
      coverage,
      ratio:
        width /
        measured(
          boards.map(({ people }) => people),
          truthOf,
        ).width,
    };
  }

  test('600 votes and 6,000 verdicts of a judge that favours the weakest model give honest, narrower intervals', () => {
    const { coverage, ratio } = trials(60, { battles: 6000, votes: 600 });
    expect(coverage).toBeGreaterThanOrEqual(0.93);
    expect(coverage).toBeLessThanOrEqual(0.97);
    expect(ratio).toBeLessThanOrEqual(0.82);
  });

  test('they stay honest when people see close pairs only', () => {
    const { coverage, ratio } = trials(40, { gets: ({ a, b }) => Math.abs(a - b) < 3 });
    expect([coverage >= 0.93, ratio < 0.82]).toEqual([true, true]);
  });

  test.each<[string, string, Partial<Design>]>([
    ['a random judge', 'no-help', { judges: [randomJudge] }],
    ['a judge that always ties', 'no-help', { judges: [() => 0.5] }],
    ['few shared battles', 'few-shared', { votes: 19 }],
    ['no other battles', 'no-others', { battles: 400 }],
    ["people given the judge's ties", 'not-random', { gets: (_, ruled, random) => ruled === 0.5 || random() < 0.3 }],
    [
      "people given one model's losses",
      'not-random',
      { gets: ({ a, b }, ruled) => (a !== 3 && b !== 3) || ruled === Number(b === 3) },
    ],
  ])("%s leaves people's ratings as they are, and says why", (_, use, design) => {
    const board = rated(drawn(design));
    expect([board.models, usesIn(board), board.assistance.extraVotes]).toEqual([board.people, [use], 0]);
  });

  test('votes that were not blind correct nothing', () => {
    const { votes, rulings } = drawn();
    expect(usesIn(rated({ rulings, votes: votes.map((vote) => ({ ...vote, blind: false })) }))).toEqual(['few-shared']);
  });

  test('battles on which the judge wavered may be oversampled', () => {
    const { votes, rulings } = drawn({ gets: (_, ruled, random) => ruled === 0.5 || random() < 0.3 });
    const marked = rulings.map((ruling) => ({ ...ruling, inconsistent: ruling.score === 0.5 }));
    expect(usesIn(rated({ votes, rulings: marked }))).toEqual(['used']);
  });

  test('a second good judge adds to the gain, and a useless one or a copy changes nothing', () => {
    const { votes, rulings } = drawn({ judges: [biasedJudge, biasedJudge, randomJudge] });
    const by = (...judges: number[]) => rulings.filter(({ judge }) => judges.includes(Number(judge.at(-1))));
    const alone = rated({ votes, rulings: by(0) });
    expect(rated({ votes, rulings: by(0, 1) }).assistance.extraVotes).toBeGreaterThan(
      1.15 * alone.assistance.extraVotes,
    );
    expect(rated({ votes, rulings: by(0, 2) }).models).toEqual(alone.models);
    const twice = rated({ votes, rulings: [...by(0), ...by(0).map((ruling) => ({ ...ruling, judge: 'copy' }))] });
    expect(twice.models).toMatchObject(alone.models.map(({ rating }) => ({ rating: expect.closeTo(rating, 1) })));
  });

  test('a model that the judge cannot judge, or never saw, keeps about its interval while the others narrow', () => {
    const blindToThree: Judge = (battle, random) =>
      battle.a === 3 || battle.b === 3 ? randomJudge(battle, random) : battle.score;
    const { votes, rulings } = drawn({ judges: [blindToThree] });
    for (const kept of [rulings, rulings.filter(({ a, b }) => a !== 3 && b !== 3)]) {
      const { models, people } = rated({ votes, rulings: kept });
      const ratio = (name: string) => {
        const [after, before] = [models, people].map(
          (board) => measured([board.filter(({ model }) => model === name)], truthOf).width,
        );
        return (after as number) / (before as number);
      };
      expect([ratio('3') > 0.95 && ratio('3') < 1.001, ratio('5') < 0.75]).toEqual([true, true]);
    }
  });

  test('a model that only the judge saw is not rated, and an unbeaten one stays finite and flagged', () => {
    const { votes, rulings } = drawn();
    const kept = votes.filter(
      ({ a, b, score }) => a !== 0 && b !== 0 && (a === 7 ? score === 1 : b !== 7 || score === 0),
    );
    const { models, people, assistance } = rated({
      votes: kept.filter(({ a, b, battle }) => (a !== 7 && b !== 7) || battle < 40),
      rulings,
    });
    expect([assistance.unrated, assistance.width < 0.9]).toEqual([['0'], true]);
    expect(models[0]).toMatchObject({
      model: '7',
      flags: ['undefeated'],
      rating: expect.closeTo(people[0]?.rating ?? 0, -2),
    });
    expect(models.reduce((sum, { rating }) => sum + rating / 7, 0)).toBeCloseTo(1000);
  });

  test('sides and style control change nothing that they should not', () => {
    const { votes, rulings } = drawn();
    const turned = rulings.map((ruling) => ({ ...ruling, a: ruling.b, b: ruling.a, score: 1 - ruling.score }));
    const plain = rated({ votes, rulings });
    expect(rated({ votes, rulings: turned })).toEqual(plain);
    const styled = (all: Verdict[]) => all.map((one) => ({ ...one, style: [(one.battle % 5) / 2 - 1] }));
    const { models, assistance } = rated({ votes: styled(votes), rulings: styled(rulings) }, true);
    expect(assistance.width).toBeCloseTo(plain.assistance.width, 1);
    for (const { model, rating } of plain.models)
      expect(Math.abs((models.find((other) => other.model === model)?.rating ?? 0) - rating)).toBeLessThan(10);
  });
});

describe("a pair's record", () => {
  const battles = (a: number, b: number, scores: number[], judges = 1, from = 0) =>
    scores.flatMap((score, battle) => Array.from({ length: judges }, () => verdict(a, b, score, from + battle, 'p')));
  const NINE_TO_ONE = [...Array(9).fill(1), 0, 0.5, 0.5];

  test("is the sign test, told from the better model's side, and Holm corrects it", () => {
    const games = [
      ...battles(
        0,
        1,
        NINE_TO_ONE.map((score) => 1 - score),
      ),
      ...battles(0, 2, [1, 1, 0], 1, 20),
    ];
    expect(pairResults(NAMES, games, ['1', '0', '2'])).toMatchObject([
      {
        a: '1',
        b: '0',
        battles: 12,
        wins: 9,
        ties: 2,
        losses: 1,
        winRate: expect.closeTo(83.33),
        p: 22 / 1024,
        adjustedP: 44 / 1024,
      },
      { a: '0', b: '2', wins: 2, losses: 1, p: 1 },
    ]);
  });

  test('five equal votes on each battle are no more evidence than one', () => {
    const [five] = pairResults(NAMES, battles(0, 1, NINE_TO_ONE, 5), NAMES);
    expect(five).toMatchObject({ battles: 12, wins: 45, p: 22 / 1024 });
    expect(five?.low).toBeLessThan(60);
  });

  test('with many battles p is close to the exact 0.0569', () => {
    expect(pairResults(NAMES, battles(0, 1, [...Array(60).fill(1), ...Array(40).fill(0)]), NAMES)[0]?.p).toBeCloseTo(
      0.0569,
      2,
    );
  });

  test('among equal models, few studies find any pair apart', () => {
    const found = seeds(100).filter((random) =>
      pairResults(NAMES, panel(evenRatings(8, 0), 300, 3, 0.85, random), NAMES).some(
        ({ adjustedP }) => adjustedP < 0.05,
      ),
    );
    expect(found.length).toBeLessThanOrEqual(5);
  });
});
