// `rate` on vote tables: the streamed reader, the assisted board, and the tables that it writes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readVoteTables } from '../../src/main/arena/files/vote-stream';
import type { Verdict } from '../../src/shared/ratings/assisted';
import { leaderboard } from '../../src/shared/ratings/board';
import { seededRandom } from '../../src/shared/stats/random';
import { cliJson } from '../support/cli';
import { jsonLines, scratch, write } from '../support/files';
import { biasedJudge, evenRatings, panel, study } from '../support/studies';
import { coreOn } from '../support/workspace';

type Row = Record<string, string | number>;
const csv = (rows: Row[]) => [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)].join('\n');

function open() {
  const folder = scratch();
  const { call } = coreOn(join(folder, 'workspace'));
  const save = (name: string, rows: Row[]) =>
    write(join(folder, name), name.endsWith('.csv') ? csv(rows) : jsonLines(rows));
  return { folder, call, save };
}

const rowOf = ({ a, b, score }: Verdict, turned = false): Row => ({
  model_a: `m${turned ? b : a}`,
  model_b: `m${turned ? a : b}`,
  winner: ['model_b', 'tie', 'model_a'][2 * (turned ? 1 - score : score)] as string,
});

/** Without the noise of floating point, or the choice among a rater's spellings. */
const settled = (value: unknown) =>
  JSON.parse(
    JSON.stringify(value, (_, part) => (typeof part === 'number' ? Number(part.toFixed(5)) : part)).toLowerCase(),
  );

test('tables that are streamed rate as the same rows do when read whole', async () => {
  const { call, save } = open();
  const cells = {
    judge: ['ann', 'aNn ', 'cy', ''],
    judge_kind: ['human', 'Model', ''],
    anony: ['true', 'false'],
    topic_category: ['sea', ''],
    evol: ['true', 'false'],
    video_id: ['v1', 'v2'],
  };
  const names = { id: ['1', '2', ''], question: ['Why?', 'How?'], battle_id: ['p', 'q'], note: [''] };
  const tables = fc
    .tuple(fc.subarray(Object.entries(cells)), fc.constantFrom(...Object.entries(names)))
    .chain(([columns, name]) => {
      const all = [
        ['left', ['x', 'y']],
        ['right', ['y', 'x', 'z']],
        ['winner', ['left', 'tie', 'y', '?']],
        name,
        ...columns,
      ] as const;
      const row = fc.record(Object.fromEntries(all.map(([column, values]) => [column, fc.constantFrom(...values)])));
      const rows = fc.array(row, { minLength: 3, maxLength: 12, size: 'max' });
      // A battle_id that comes again for another battle, or from a rater who said otherwise, is a fault of the table.
      const mended = (table: Row[]) =>
        table.map((one, at) =>
          one.battle_id
            ? {
                ...one,
                battle_id: `${one.battle_id}${one.left}${one.right}${one.video_id}${one.evol}`,
                judge: `r${at}`,
              }
            : one,
        );
      return fc.array(rows.map(mended), { minLength: 1, maxLength: 2 });
    });
  await fc.assert(
    fc.asyncProperty(tables, fc.boolean(), async (given, twice) => {
      const rated = async (ending: string) => {
        // Each file has raters of its own.
        const renamed = (row: Row, file: number) => (row.judge ? { ...row, judge: `${file}${row.judge}` } : row);
        const paths = given.map((rows, file) =>
          save(
            `t${file}.${ending}`,
            rows.map((row) => renamed(row, file)),
          ),
        );
        expect(readVoteTables(paths.map((path) => ({ path }))) !== undefined).toBe(ending === 'csv');
        return settled(
          await call('arena.rate', { paths: twice ? [...paths, paths[0] as string] : paths, board: 'combined' }),
        );
      };
      expect(await rated('csv')).toEqual(await rated('jsonl'));
    }),
    { numRuns: 100, seed: 1 },
  );
});

test.each<[string, (vote: Verdict) => Row]>([
  ['an id', ({ battle, judge }) => ({ id: battle, judge })],
  ['an id and no rater', ({ battle }) => ({ question_id: battle })],
  ['a battle_id', ({ battle, judge }) => ({ battle_id: `b${battle}`, judge })],
  ['a question', ({ battle, judge }) => ({ question: `Why ${battle}?`, judge })],
])('rows that share %s are one battle, on either side, in a file and in an arena', async (_, more) => {
  const { call, save } = open();
  const votes = panel(evenRatings(3, 200), 30, 3, 1, seededRandom(1));
  const rows = votes.map((vote, index) => ({ ...rowOf(vote, index % 3 === 1), ...more(vote) }));
  const once = await call('arena.rate', {
    paths: [
      save(
        'once.csv',
        rows.filter((_, index) => index % 3 === 0),
      ),
    ],
  });
  await call('arena.import', { path: save('votes.csv', rows) });
  const boards = [
    ...(await Promise.all(
      [save('a.csv', rows), save('a.jsonl', rows), 'votes'].map((path) => call('arena.rate', { paths: [path] })),
    )),
    leaderboard({ verdicts: await call('arena.verdicts', { arena: 'votes' }), filter: { board: 'people' } }),
  ];
  for (const { models, pairs, battles } of boards) {
    expect([battles, pairs.map((pair) => [pair.battles, pair.p])]).toEqual([
      90,
      once.pairs.map((pair) => [pair.battles, pair.p]),
    ]);
    expect(models).toMatchObject(once.models.map(({ model, low }) => ({ model, low: expect.closeTo(low, -1) })));
  }
});

const { votes, rulings } = study(
  { truth: evenRatings(3, 300), battles: 300, votes: 80, judges: [biasedJudge] },
  seededRandom(1),
);
const withId = (vote: Verdict) => ({ id: vote.battle, ...rowOf(vote) });
const MIXED = [
  ...rulings.map((ruling) => ({ ...withId(ruling), judge_kind: 'Model' })),
  ...votes.map((vote) => ({ ...withId(vote), judge_kind: 'human' })),
];

test('the assisted board is the same from one table, from two, and from an arena that imported it twice', async () => {
  const { call, save } = open();
  const assisted = (paths: string[], modelVotes?: string[]) =>
    call('arena.rate', { paths, modelVotes, board: 'assisted' });
  const path = save('study.csv', MIXED);
  const { models, assistance, battles, reliability } = await assisted([path]);
  expect([battles, assistance?.judges]).toEqual([80, [{ judge: 'study', verdicts: 300, shared: 80, use: 'used' }]]);
  expect([(assistance?.extraVotes ?? 0) > 20, reliability.models[0]?.agreement.battles]).toEqual([true, 80]);

  const [people, judge] = [save('people.csv', votes.map(withId)), save('judge.csv', rulings.map(withId))];
  expect(settled((await assisted([people, judge], [judge])).models)).toEqual(settled(models));
  for (const _ of [1, 2]) {
    await call('arena.import', { path });
    expect(settled((await assisted(['study'])).models)).toEqual(settled(models));
  }
  expect((await assisted([people])).warnings).toEqual([expect.stringContaining('judge_kind')]);
  await expect(assisted([judge], [judge])).rejects.toThrow(/no vote is a person's/);
  await expect(call('arena.rate', { paths: [path], board: 'assisted', judge: 'gpt' })).rejects.toThrow(/It has: study/);
});

test.each(['csv', 'jsonl'])("a judge_kind that is not known is never counted as a person's, in %s", async (ending) => {
  const { call, save } = open();
  const rows = ['Ｈuman.', 'gpt-4'].map((judge_kind) => ({ left: 'x', right: 'y', winner: 'left', judge_kind }));
  expect(await call('arena.rate', { paths: [save(`a.${ending}`, rows)] })).toMatchObject({
    battles: 1,
    warnings: [expect.stringMatching(/record 2 .*judge_kind is "gpt-4". Write human or model/)],
  });
});

test('--out writes the pairs, or the ratings, and replaces only its own file', async () => {
  const { folder, call, save } = open();
  const paths = [save('study.csv', MIXED)];
  const out = join(folder, 'pairs.csv');
  const { json } = await cliJson(['rate', ...paths, '--board', 'assisted', '--out', out, '--workspace', folder]);
  const [head, first] = readFileSync(out, 'utf8').split('\n');
  const { a, b, battles, wins, ties, losses } = json.pairs[0];
  expect(head).toBe('model,against,battles,wins,ties,losses,win rate,low,high,p,p (Holm)');
  expect([first?.startsWith([a, b, battles, wins, ties, losses, ''].join()), json.assistance.width < 0.9]).toEqual([
    true,
    true,
  ]);

  const written = async (name: string, view?: 'ratings') =>
    readFileSync(
      (await call('arena.rateToFile', { paths, board: 'assisted', out: join(folder, name), view })).file,
      'utf8',
    );
  expect(await written('a.tex')).toMatch(/Holm's correction is for 3 pairs.*\\begin\{tabular\}\{llr{9}\}/s);
  expect(await written('a.md', 'ratings')).toMatch(/\| m2 \| 1\d{3}\.\d \|.*were worth \d+ more human votes/s);
  await expect(written('study.csv')).rejects.toThrow(/--force/);
  await expect(written('a.pdf')).rejects.toThrow(/\.tex, \.md or \.csv/);
});
