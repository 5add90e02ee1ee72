import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { BlindBattle } from '../../src/shared/arena/api';
import { battleRecord, many, meritOf, roundRobin } from '../support/arena';
import { readJson, scratch, write } from '../support/files';
import { releasedWorkspace } from '../support/fixtures';
import { ALL, arena, openArena } from '../support/open-arena';
import { coreOn } from '../support/workspace';

const NAMES = /kestrel|osprey|heron/;

test('with three models, no vote is on an answer whose author was shown on any tab, and every name comes in the end', async () => {
  const { call, next, vote, detail } = await openArena(roundRobin(10));
  const shown = new Set<string>();
  for (let votes = 0; votes < 30; votes++) {
    const battle = (await next())[0] as BlindBattle;
    expect([battle.blind, shown.has(battle.left), shown.has(battle.right)]).toEqual([true, false, false]);
    const { names, blind } = await vote(battle.id, 'left');
    expect(blind).toBe(true);
    if (names) shown.add(battle.left).add(battle.right);
    for (const row of (await call('arena.battles', { arena, judge: 'kim', ...ALL })).rows) {
      const own = await detail(row.id);
      if (NAMES.test(JSON.stringify([row, own]))) shown.add(own.answers.a ?? '').add(own.answers.b ?? '');
    }
  }
  expect([shown.size, await next()]).toEqual([30, []]);
});

test('names that are asked for spoil the battles that share an answer, which come last and are marked', async () => {
  const { call, next, vote, detail } = await openArena(roundRobin(3));
  expect(await vote(1, 'left')).toMatchObject({ names: null, waitsFor: 2 });
  expect((await detail(1)).spoils).toBe(2);
  expect(await call('arena.reveal', { arena, judge: 'kim', battle: 1 })).toMatchObject({ spoiled: [2, 3] });
  const queue = await next('kim', 10);
  expect(queue.map(({ blind }) => blind)).toEqual([...Array(6).fill(true), false, false]);
  expect([(await vote(2, 'tie')).blind, (await vote(2, 'tie', { judge: 'lee' })).blind]).toEqual([false, true]);
  await expect(call('arena.reveal', { arena, judge: 'kim' })).rejects.toThrow('yet to judge 6 battles blind');
  await call('arena.reveal', { arena, judge: 'kim', force: true });
  expect((await next('kim', 10)).some(({ blind }) => blind)).toBe(false);
});

test('a vote that is undone before its names were shown is cast again blind, with its marks back on the same sides', async () => {
  const { call, next, vote } = await openArena(roundRobin(3));
  const marks = { note: 'Hm', criteria: { Accuracy: 'right' }, faults: [{ side: 'left', text: 'Merit' }] } as const;
  for (const battle of await next('kim', 9)) {
    await vote(battle.id, 'left', { ...marks, faults: [...marks.faults] });
    await vote(battle.id === 1 ? 2 : 1, 'tie', { judge: 'lee' });
    expect(await call('arena.undo', { arena, judge: 'kim' })).toEqual({ battle, marks });
  }
});

test('an author stays known under another persona, in a copy of the arena, and to a model that is sampled in', async () => {
  const twin = battleRecord('kestrel-9b', 'heron-1b', { question: 'What is thing 0?', persona: 'a child' });
  const { call, folder, step, next } = await openArena([...many(1), twin]);
  await call('arena.reveal', { arena, judge: 'kim', battle: 1 });
  expect(await next()).toMatchObject([{ blind: false }]);
  await call('import', { path: join(folder, 'battles.json'), name: 'copy' });
  const copy = await call('arena.queue', { arena: 'copy', judge: 'kim', count: 2, except: [] });
  expect(copy.battles.map(({ blind }) => blind)).toEqual([false, false]);
  const { battles } = await call('arena.sample', { arena, model: 'heron-1b', count: 1, seed: 1 });
  await step({ step: 'answer', battles });
  expect((await next('kim', 9)).find(({ id }) => id === battles[0])?.blind).toBe(false);
});

test("an evolved battle keeps its earlier round's names waiting, and its sides do not follow that round's", async () => {
  const { call, step, vote, detail } = await openArena(many(12));
  const sameSide = new Set<boolean>();
  const pairs: [number, number][] = [];
  for (let battle = 1; battle <= 12; battle++) {
    const edits = { question: `Why ${battle}?` };
    pairs.push([battle, (await call('arena.decide', { arena, battle, decision: 'accept', edits })).battle ?? 0]);
  }
  await step({ step: 'answer' });
  for (const [parent, child] of pairs) {
    expect(await vote(parent, 'tie')).toMatchObject({ names: null, waitsFor: 1 });
    const { names } = await vote(child, 'tie');
    sameSide.add((await detail(parent)).models?.a === names?.left);
  }
  expect(sameSide).toEqual(new Set([true, false]));
});

test('Battles and Agreement give a vote on the sides that the person saw', async () => {
  const { call, step, next, vote, detail } = await openArena(roundRobin(3));
  await step({ step: 'judge', models: ['judge'] });
  const battles = await next('kim', 9);
  for (const { id, left, right } of battles) {
    await vote(id, 'left', { criteria: { Accuracy: 'left' } });
    const { answers, votes } = await detail(id);
    expect(answers).toEqual({ a: left, b: right });
    expect(votes?.at(-1)).toMatchObject({ winner: 'a', swapped: false, detail: { criteria: { Accuracy: 'a' } } });
    expect(votes?.[0]?.winner).toBe(meritOf(left) > meritOf(right) ? 'a' : 'b');
  }
  const agreed = battles.filter(({ left, right }) => meritOf(left) > meritOf(right)).length;
  expect((await call('arena.reliability', { arena })).models[0]?.agreement.confusion).toEqual([
    [agreed, 0, 9 - agreed],
    [0, 0, 0],
    [0, 0, 0],
  ]);
});

test('what was shown travels with an export, and a vote whose names waited spoils nothing there', async () => {
  const [here, there] = [await openArena(roundRobin(2)), await openArena(roundRobin(2))];
  await here.vote(1, 'left');
  await here.vote(4, 'left');
  await here.call('arena.reveal', { arena, judge: 'kim', battle: 4 });
  await there.call('import', { path: await here.exported('votes', 'kim.jsonl') });
  expect([(await there.vote(2, 'tie')).blind, (await there.vote(5, 'tie')).blind]).toEqual([true, false]);
});

test('a second person is given battles that the first has judged', async () => {
  const { call, next, vote } = await openArena(roundRobin(20));
  for (const judge of ['kim', 'lee'])
    for (let votes = 0; votes < 12; votes++) await vote((await next(judge))[0]?.id ?? 0, 'left', { judge });
  const { sharedBattles } = (await call('arena.reliability', { arena })).people;
  expect(sharedBattles).toBeGreaterThanOrEqual(4);
  expect(sharedBattles).toBeLessThan(7);
});

test('names that differ in case or Unicode form are one judge: when voting, exporting, merging and rating', async () => {
  const { call, folder, next, vote } = await openArena(many(2));
  await vote(1, 'left', { judge: 'Zoë' });
  await vote(2, 'left', { judge: 'zoe\u0308' });
  expect(await next('ZOË')).toEqual([]);
  const { files } = await call('arena.export', { arena, format: 'history', judge: 'ZOË', out: folder });
  expect(readJson(files[0] ?? '')).toHaveLength(2);
  const path = write(join(folder, 'v.csv'), 'left,right,winner,judge\nx,y,left,ZOË\nx,y,right,zoë\n');
  expect((await call('import', { path, name: arena })).changes.renamed).toEqual([
    { from: 'ZOË', to: 'Zoë' },
    { from: 'zoë', to: 'Zoë' },
  ]);
  expect(await call('import', { path, name: arena })).toMatchObject({ merge: null, arena: { votes: 4 } });
  expect((await call('arena.reliability', { arena })).people.names).toEqual(['Zoë']);
  expect((await call('arena.rate', { paths: [path] })).reliability.people.names).toEqual(['ZOË']);
});

// Émile judged the three battles of "One?", the last as "émile", and asked for the names of one on "Three?". Lee skipped one
// on "One?" and judged another, then judged one on "Two?", undid it and judged another. All were stored as blind.
test('format 6 votes are marked by what had been shown, in a workspace and in its export', async () => {
  const folder = scratch();
  const { call } = coreOn(releasedWorkspace('format-6-arena', folder));
  const marks = async (name: string, from = call) =>
    (await from('arena.verdicts', { arena: name })).rows.map(({ judge, blind }) => `${judge} ${blind}`);
  const expected = ['Émile true', 'Émile false', 'Émile false', 'Lee true', 'Lee false'];
  expect(await marks(arena)).toEqual(expected);
  const { battles } = await call('arena.queue', { arena, judge: 'Émile', count: 9, except: [] });
  expect(battles.map(({ question, blind }) => `${question} ${blind}`)).toEqual([
    ...Array(3).fill('Two? true'),
    ...Array(3).fill('Three? false'),
  ]);
  const cut = (await call('arena.battles', { arena, judge: 'Émile', show: 'cut-off', ...ALL })).rows;
  const details = await Promise.all(cut.map(({ id }) => call('arena.battle', { arena, judge: 'Émile', battle: id })));
  expect(details.map(({ cutOff, answers }) => cutOff.map((side) => answers[side]))).toEqual(
    Array(2).fill(['Answer 2 to One?']),
  );

  const path = join(folder, 'votes.jsonl');
  expect(await call('import', { path })).toMatchObject({ arena: { name: arena }, merge: null });
  expect((await call('arena.rate', { paths: [path], blindOnly: true })).battles).toBe(2);
  const other = coreOn(join(folder, 'other'));
  await other.call('import', { path });
  expect(await marks('votes', other.call)).toEqual(expected);
});
