import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ffmpegPath } from '../../src/main/media/ffmpeg';
import type { Input } from '../../src/shared/api';
import type { BlindBattle } from '../../src/shared/arena/api';
import { CHOICE_LABELS, parseScale } from '../../src/shared/arena/study';
import { battleRecord, many, meritOf, roundRobin } from '../support/arena';
import { cli, cliJson } from '../support/cli';
import { write } from '../support/files';
import { arena, openArena } from '../support/open-arena';
import { contentOf, filesHolding, returnedFile, step } from '../support/packs';

const askedIn = ({ left, right }: BlindBattle) =>
  Object.entries(CHOICE_LABELS).find(([, label]) => `${left}${right}`.includes(`choose “${label}”`))?.[0] as 'left';
const better = (battle: BlindBattle) => (meritOf(battle.left) > meritOf(battle.right) ? 'left' : 'right');
const voteOn = (battle: BlindBattle, more: object = {}) =>
  step(battle.id, { choice: askedIn(battle) ?? better(battle), seconds: 4, ...more });

async function openStudy(records: object[]) {
  const opened = await openArena(records);
  const { call, folder } = opened;
  const pack = async (more: Partial<Input<'packs.arena'>> = {}) => {
    const made = await call('packs.arena', { arena, people: ['Ann'], out: join(folder, 'out'), ...more });
    return { ...made, path: made.packs[0]?.path as string, contents: made.packs.map(({ path }) => contentOf(path)) };
  };
  const merge = (path: string) => call('import', { path }) as ReturnType<typeof call<'arena.import'>>;
  return { ...opened, pack, merge, report: () => call('study.report', { arena }) };
}

test('no byte of a pack names a model, wherever the arena does', async () => {
  const said = { question: 'Is Osprey 2B right?', persona: 'a fan of kestrel-9b', video_id: '-boat' };
  const { call, folder, pack } = await openStudy([battleRecord('kestrel-9b', 'osprey-2b', said)]);
  const [boat, tagged] = [join(folder, arena, 'sea/-boat.mp4'), join(folder, 'tagged.mp4')];
  const chapters = write(
    join(folder, 'chapters.txt'),
    ';FFMETADATA1\ntitle=kestrel-9b\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=2\ntitle=osprey-2b\n',
  );
  const tags = ['-map_metadata', '1', '-metadata:s:v', 'handler_name=kestrel-9b', '-c', 'copy'];
  execFileSync(ffmpegPath(), ['-v', 'error', '-i', boat, '-i', chapters, ...tags, tagged]);
  renameSync(tagged, boat);
  write(join(folder, arena, 'sea/-boat.en.srt'), '1\n00:00:00,000 --> 00:00:01,000\nMade by kestrel-9b\n');
  await call('study.set', { arena, instructions: 'We test KESTREL-9B.' });
  expect(filesHolding(join(folder, arena), /osprey/i)).toEqual(['-boat.mp4']);

  const { path, contents } = await pack();
  expect(filesHolding(path, /kestrel|osprey|-boat|\b(?:claude|gemini|gpt|qwen|llava)/i)).toEqual([]);
  expect(contents[0]?.battles[0]).toMatchObject({ question: 'Is [model] right?' });
  expect(contents[0]?.subtitles[1]).toMatchObject([{ text: 'Made by [model]' }]);
  await call('study.set', { arena, criteria: [{ name: 'Like osprey-2b' }] });
  await expect(pack()).rejects.toThrow(/names a model/);
});

test.each([
  ['earlier', 'later'],
  ['later', 'earlier'],
] as const)('the %s copy and then the %s one double nothing and lose nothing', async (...order) => {
  const { call, pack, merge, summary, exported, report } = await openStudy(roundRobin(2));
  await call('study.set', { arena, checkEvery: 3 });
  const [content] = (await pack()).contents as [ReturnType<typeof contentOf<'arena'>>];
  const { battles = [], checks = [] } = Object.groupBy(content.battles, (one) => (askedIn(one) ? 'checks' : 'battles'));
  expect([battles.length, checks.length]).toEqual([6, 2]);
  const [kept, changed, dropped, ...rest] = battles as [BlindBattle, BlindBattle, BlindBattle, BlindBattle];
  const first = [voteOn(kept), voteOn(changed, { choice: 'bad' }), voteOn(dropped)];
  const [passed, failed] = checks.map((check, index) =>
    voteOn(check, index ? { choice: askedIn(check) === 'left' ? 'right' : 'left' } : {}),
  );
  const undone = first.slice(1).map((one) => ({ ...one, undone: true }));
  const skip = voteOn(dropped, { choice: 'skip' });
  const files = {
    earlier: returnedFile(content, [...first, passed]),
    later: returnedFile(content, [
      first[0],
      ...undone,
      passed,
      failed,
      skip,
      ...[changed, ...rest].map((one) => voteOn(one)),
    ]),
  };
  for (const copy of order) await merge(files[copy]);
  for (const copy of order) expect((await merge(files[copy])).merge).toBeNull();

  expect((await summary())?.votes).toBe(5);
  const rows = readFileSync(await exported('votes', 'votes-out.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(rows.filter(({ vote }) => vote.undone)).toHaveLength(2);
  for (const row of rows.filter(({ winner }) => winner))
    expect(row.winner).toBe(meritOf(row['model a answer']) > meritOf(row['model b answer']) ? 'model_a' : 'model_b');
  expect((await report()).judges).toMatchObject([
    { name: 'Ann', votes: 5, pack: { done: 5, total: 6 }, seconds: 4, checks: { passed: 1, total: 2 } },
  ]);

  await call('arena.undoMerge', { arena });
  const [votes, total] = order[0] === 'earlier' ? [3, 1] : [0, 0];
  expect((await report()).judges).toMatchObject([{ votes, checks: { total } }]);
});

test('judges are compared on their overlap, and each model gets its criteria and scales', async () => {
  const { call, folder, pack, merge, report, exported } = await openStudy(many(8));
  const scales = [parseScale('Detail (1-7): 1 is vague')];
  await call('study.set', { arena, criteria: [{ name: 'Timing' }], scales });
  const { packs, contents } = await pack({ people: ['Ann', 'Bob', 'ann '], count: 4, overlap: 50 });
  expect(packs).toMatchObject([
    { count: 4, shared: 2 },
    { person: 'Bob', count: 4, shared: 2 },
  ]);
  // Osprey's answers have more merit. Ann prefers them, and Bob never does.
  for (const [index, content] of contents.entries()) {
    const rated = content.battles.map((battle) => {
      const [best, other] = better(battle) === 'left' ? ['left', 'right'] : ['right', 'left'];
      const Detail = { [best]: 7 - 2 * index, [other]: 2, points: 7 };
      return voteOn(battle, {
        choice: index ? other : best,
        criteria: { Timing: index ? 'tie' : best },
        scales: { Detail },
      });
    });
    await merge(returnedFile(content, rated));
  }
  const { judges, measures } = await report();
  expect(judges).toMatchObject(
    [0, 1].map(() => ({ votes: 4, agreement: { total: 2, correct: 0 }, first: { total: 4 } })),
  );
  expect(measures.map(({ name, model, value }) => [name, model, Number(value.toFixed(6))])).toEqual([
    ['Timing', 'osprey-2b', 75],
    ['Timing', 'kestrel-9b', 25],
    ['Detail', 'osprey-2b', 6],
    ['Detail', 'kestrel-9b', 2],
  ]);
  const { path } = await call('study.export', { arena, table: 'measures', out: join(folder, 'criteria.csv') });
  expect(readFileSync(path, 'utf8')).toContain('Detail (1-7),osprey-2b,6.000');

  await call('import', { path: await exported('battles', 'all.json'), name: 'copy' });
  expect(await call('study.get', { arena: 'copy' })).toMatchObject({ scales });
  expect((await call('study.report', { arena: 'copy' })).measures).toEqual(measures);
});

test('second packs, broken videos, foreign folders and foreign files', async () => {
  const onBoat = battleRecord('kestrel-9b', 'heron-1b', { video_id: '-boat' });
  const { call, folder, pack, merge, report } = await openStudy([...many(3), onBoat]);
  write(join(folder, arena, 'sea/-boat.mp4'), 'not a video');
  const first = await pack();
  const [content] = first.contents as [ReturnType<typeof contentOf<'arena'>>];
  expect(first.warnings).toEqual([expect.stringMatching(/^1 battle is left out: .*-boat/)]);
  expect((await pack()).contents).toEqual(first.contents);
  await expect(pack({ people: ['Bob'] })).rejects.toThrow(/would be replaced/);
  expect((await report()).judges.map(({ name }) => name)).toEqual(['Ann']);

  const steps = content.battles.map((battle) => voteOn(battle));
  await merge(returnedFile(content, steps.slice(0, 1)));
  expect(await call('packs.withdraw', { name: arena, person: 'ann' })).toEqual({ withdrawn: 2 });
  rmSync(first.path, { recursive: true });
  expect((await pack({ people: ['Bob'], count: 2, overlap: 0 })).packs).toMatchObject([{ count: 2, shared: 0 }]);
  const late = await merge(returnedFile(content, [...steps, step(7, { choice: 'tie', seconds: 1 })]));
  expect([late.added.votes, late.findings[0]?.message]).toEqual([2, expect.stringMatching(/1 step is left out/)]);
  await expect(pack({ out: join(folder, 'more') })).rejects.toThrow(/No battle is left for Ann/);

  await expect(merge(returnedFile({ ...content, uid: 'f00' }, steps))).rejects.toThrow(/did not make/);
  await expect(merge(returnedFile(content, [{ ...steps[0], choice: 'maybe' }]))).rejects.toThrow(/step 1: choice/);
});

test('in the app, attention checks come among the battles, can be undone, and are no votes', async () => {
  const { call, next, vote, summary, report } = await openStudy(many(12));
  await call('study.set', { arena, checkEvery: 3 });
  let checks = 0;
  for (let [battle] = await next(); battle; [battle] = await next()) {
    const asked = askedIn(battle);
    await vote(battle.id, asked ? 'skip' : 'tie');
    if (!asked) continue;
    expect(askedIn((await call('arena.undo', { arena, judge: 'kim' })).battle as BlindBattle)).toBe(asked);
    await vote(battle.id, checks++ ? asked : asked === 'left' ? 'right' : 'left');
  }
  expect(checks).toBeGreaterThanOrEqual(2);
  expect((await summary())?.votes).toBe(12);
  expect((await report()).judges).toMatchObject([{ votes: 12, checks: { passed: checks - 1, total: checks } }]);
});

test('the command line sets a study and makes a pack, and a purge takes both', async () => {
  const { call, folder, workspace, merge, next, exported } = await openStudy(many(2));
  const flags = ['--criterion', 'none', '--scale', 'Detail (1-7): 7 is best', '--required', '--check-every', '2'];
  expect((await cliJson(['arena', 'study', arena, ...flags, '--workspace', workspace])).json).toEqual({
    ...{ instructions: '', criteria: [], required: true, checkEvery: 2 },
    scales: [{ name: 'Detail', about: '7 is best', points: 7 }],
  });
  const out = join(folder, 'for-kim');
  const made = await cli(['arena', 'pack', arena, '--for', 'kim', '--out', out, '--workspace', workspace]);
  expect(made.stdout).toContain(`kim: 2 battles, in ${out}`);

  // Kim looks at one battle's names here, after the pack was made.
  await call('arena.reveal', { arena, judge: 'kim', battle: (await next())[0]?.id });
  const content = contentOf(out);
  await merge(
    returnedFile(
      content,
      content.battles.map((battle) => voteOn(battle)),
    ),
  );
  expect(readFileSync(await exported('votes', 'kim.jsonl'), 'utf8').match(/"blind":false/g)).toHaveLength(1);

  const { id } = await call('datasets.remove', { dataset: arena });
  await expect(merge(returnedFile(content, []))).rejects.toThrow(/has been removed/);
  await call('removed.purge', { kind: 'arena', id, confirmed: true });
  await expect(merge(returnedFile(content, []))).rejects.toThrow(/did not make/);
});
