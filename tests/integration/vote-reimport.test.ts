// After any change to a vote table, an arena that imports it again rates as the file itself does.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { databasePath } from '../../src/main/store/location';
import { seededRandom } from '../../src/shared/stats/random';
import { jsonLines, scratch, write } from '../support/files';
import { workbookOf } from '../support/saving';
import { coreOn } from '../support/workspace';

type Row = Record<string, string>;
const WINNERS = ['model_a', 'model_b', 'tie'];

/** Few models, so that most rows have an equal. */
function drawn(count: number, seed: number): Row[] {
  const random = seededRandom(seed);
  const pick = (values: string[]) => values[Math.floor(random() * values.length)] as string;
  return Array.from({ length: count }, () => ({
    model_a: 'red',
    model_b: pick(['blue', 'green']),
    winner: pick(WINNERS),
  }));
}

const gridOf = (rows: Row[]) => [Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row))];

function open() {
  const folder = scratch();
  const { call } = coreOn(join(folder, 'workspace'));
  const save = (name: string, rows: Row[]) => write(join(folder, name), gridOf(rows).join('\n'));
  const bring = (path: string, name?: string) => call('arena.import', { path, name });
  const board = async (path: string) => {
    const { battles, models } = await call('arena.rate', { paths: [path] });
    return [battles, models.map(({ model, rating }) => `${model} ${rating.toFixed(3)}`).sort()];
  };
  return { folder, call, save, bring, board };
}

describe.each<[string, (serial: number, position: number) => Row]>([
  ['bare rows', () => ({})],
  ['rows with raters', (serial) => ({ judge: `rater${serial % 2}` })],
  ['rows with ids', (serial) => ({ id: `b${serial >> 1}`, judge: `rater${serial % 3}` })],
  ['rows whose ids are their numbers', (_, position) => ({ id: String(position) })],
  ['rows with questions', (serial) => ({ question: `Why ${serial % 3}?`, judge: `rater${serial % 2}` })],
])('%s', (_, more) => {
  test('added, inserted, removed, reordered and corrected', async () => {
    const { save, bring, board } = open();
    const pool = drawn(9, 1);
    const version = fc.array(fc.tuple(fc.nat(8), fc.option(fc.constantFrom(...WINNERS))), {
      minLength: 1,
      maxLength: 9,
    });
    await fc.assert(
      fc.asyncProperty(version, async (picks) => {
        const rows = picks.map(([serial, winner], position) => ({
          ...pool[serial],
          ...more(serial, position),
          ...(winner && { winner }),
        }));
        const path = save('votes.csv', rows);
        const { arena } = await bring(path);
        expect([arena.name, arena.votes]).toEqual(['votes', rows.length]);
        expect(await board('votes')).toEqual(await board(path));
        expect(await bring(path)).toMatchObject({ added: { battles: 0, votes: 0 }, findings: [] });
      }),
      { numRuns: 25 },
    );
  });

  test('renamed, copied and saved in other formats', async () => {
    const { folder, save, bring } = open();
    const rows = drawn(23, 2).map((row, index) => ({ ...row, ...more(2 * index, index) }));
    const counts = async (path: string) => {
      const { arena, added } = await bring(path);
      return [arena.name, arena.votes, added.votes];
    };
    await bring(save('votes.csv', rows.slice(0, 17)));
    expect(await counts(save('votes.csv', rows.slice(0, 20)))).toEqual(['votes', 20, 3]);
    renameSync(join(folder, 'votes.csv'), join(folder, 'final.csv'));
    expect(await counts(join(folder, 'final.csv'))).toEqual(['votes', 20, 0]);
    expect(await counts(write(join(folder, 'final.xlsx'), workbookOf(gridOf(rows.slice(0, 20)))))).toEqual([
      'votes',
      20,
      0,
    ]);
    expect(await counts(write(join(folder, 'final (1).jsonl'), jsonLines(rows)))).toEqual(['votes', 23, 3]);
    expect(await counts(join(folder, 'final.csv'))).toEqual(['votes', 23, 0]);
  });
});

test('other tables add to an arena, however many of their rows are equal by chance', async () => {
  const { save, bring } = open();
  let total = 0;
  for (const [seed, count] of [40, 40, 3, 200, 12].entries()) {
    total += count;
    const rows = drawn(count, seed + 1).map((row) => ({ ...row, judge: 'ann' }));
    expect(await bring(save(`week${seed}.csv`, rows), 'all')).toMatchObject({ arena: { votes: total }, findings: [] });
  }
});

test('two raters who agree on a whole sheet both count, and so do two model judges under one path', async () => {
  const { call, save, bring } = open();
  const rows = drawn(8, 3).map((row, id) => ({ ...row, id: `b${id}` }));
  await bring(save('rater1.csv', rows), 'sheet');
  expect((await bring(save('rater12.csv', rows), 'sheet')).arena).toMatchObject({ battles: 8, votes: 16 });
  const path = save('judged.csv', drawn(12, 4));
  await bring(path);
  for (const modelJudge of ['one', 'two', 'two']) await call('arena.import', { path, modelJudge });
  expect((await call('arena.list', {})).find(({ name }) => name === 'judged')).toMatchObject({
    votes: 0,
    modelVerdicts: 24,
  });
});

test('a file that is overwritten with other votes is refused, and the earlier ones stay', async () => {
  const { save, bring, board } = open();
  const by = (judge: string) => drawn(20, 5).map((row) => ({ ...row, judge }));
  await bring(save('votes.csv', by('ann')));
  await expect(bring(save('votes.csv', by('bob')))).rejects.toThrow(/keeps only 0 of the 20 votes/);
  expect((await board('votes'))[0]).toBe(20);
});

test("Chatbot Arena's anony and MT-Bench's inconsistent tie", async () => {
  const { folder, call, save } = open();
  const row = (winner: string) => ({ model_a: 'red', model_b: 'blue', winner });
  const votes = [...'aabbbb'].map((side, index) => ({ ...row(`model_${side}`), anony: index < 3 }));
  const blind = await call('arena.rate', {
    paths: [write(join(folder, 'a.jsonl'), jsonLines(votes))],
    blindOnly: true,
  });
  expect([blind.battles, blind.models[0]?.model, blind.models[0]?.rating.toFixed(2)]).toEqual([3, 'red', '1060.21']);
  const rows = ['model_a', 'model_a', 'model_b', 'tie (inconsistent)', 'tie (inconsistent)'].map(row);
  const tied = await call('arena.rate', { paths: [save('b.csv', rows)] });
  expect([tied.battles, tied.unread, tied.models[0]?.rating.toFixed(2)]).toEqual([5, 0, '1035.22']);
});

test('a no-break space makes no second model, but a spelling that is already stored stays', async () => {
  const { folder, call, save, bring, board } = open();
  const rows = (space: string) => [
    { model_a: 'big red', model_b: 'blue', winner: 'model_b' },
    { model_a: `big${space}red`, model_b: 'blue', winner: `big${space}red` },
  ];
  const [clean, pasted] = [save('clean.csv', rows(' ')), save('pasted.csv', rows('\u00a0'))];
  expect(await board(pasted)).toEqual(await board(clean));
  expect(await board((await bring(pasted)).arena.name)).toEqual(await board(clean));

  const earlier = save('earlier.csv', [{ model_a: 'old\u00a0one', model_b: 'blue', winner: 'tie' }]);
  new Sqlite(databasePath(join(folder, 'workspace'))).exec("UPDATE battles SET model_b = 'old\u00a0one'").close();
  const { arena } = await call('arena.import', { path: earlier, separate: true });
  expect((await board(arena.name))[1]).toContain('old\u00a0one 1000.000');
});
