import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Core } from '../../src/main/api/core';
import { battleRecord, CONTESTANTS, MODELS, many, meritOf, PERSONA, scripted } from '../support/arena';
import { jsonLines, readJson, scratch, write } from '../support/files';
import { NEVER, type Seen } from '../support/model-server';
import { ALL, arena, openArena } from '../support/open-arena';
import { numberedVideo, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

describe('steps', () => {
  test('questions, answers and verdicts: each asked once, with subtitles among the frames and no persona for a contestant', async () => {
    const { server, step, summary, call } = await openArena();
    await step({ step: 'simulate', models: ['examiner'] });
    await call('arena.ask', { arena, video: '-boat', persona: PERSONA, question: 'By hand?' });
    expect(
      (await call('arena.video', { arena, video: '-boat' })).questions.map(({ qid, author }) => [qid, author]),
    ).toEqual([
      ['-boat_1', 'examiner'],
      ['-boat_2', 'examiner'],
      ['-boat_3', 'examiner'],
      ['-boat_4', null],
    ]);
    for (const _twice of [1, 2]) {
      await step({ step: 'answer', models: CONTESTANTS, pair: true });
      await step({ step: 'judge', models: ['judge'] });
    }
    expect(await summary()).toMatchObject({ questions: 7, battles: 21, waiting: 0, modelVerdicts: 21, unread: 0 });
    expect(['examiner', ...CONTESTANTS, 'judge'].map((model) => server.callsTo(model).length)).toEqual([
      2, 7, 7, 7, 42,
    ]);

    const asked = CONTESTANTS.flatMap((model) => server.callsTo(model));
    expect(JSON.stringify(asked.map((seen) => seen.body))).not.toContain('lighthouse');
    const byHand = asked.find((seen) => seen.text.includes('By hand?')) as Seen;
    expect(await numbersOn(byHand.pictures)).toEqual([0, 12, 24, 36, 49]);
    expect(
      (byHand.body.messages[0].content as { text?: string }[]).map((part) => part.text ?? 'frame'),
    ).toMatchSnapshot();
    const judged = server.callsTo('judge').map((seen) => seen.text);
    expect(judged.every((text) => text.includes(PERSONA) && !/kestrel|osprey|heron/.test(text))).toBe(true);

    const { models, reliability } = await call('arena.rate', { paths: [arena], topic: 'sea' });
    expect(models.map(({ model, battles, flags }) => [model, battles, flags])).toEqual([
      ['kestrel-9b', 8, ['undefeated']],
      ['osprey-2b', 8, []],
      ['heron-1b', 8, ['winless']],
    ]);
    expect(reliability.models).toMatchObject([{ first: { accuracy: 50 }, inconsistent: { accuracy: 0, total: 21 } }]);
    expect((await call('arena.verdicts', { arena })).rows[0]).toEqual({
      a: expect.any(Number),
      b: expect.any(Number),
      score: expect.any(Number),
      battle: 0,
      inconsistent: false,
      style: expect.any(Array),
      kind: 'model',
      judge: 'judge',
      blind: true,
      replaced: false,
      length: 15,
      topic: expect.any(String),
      round: 0,
    });
  });

  test('a judge that always says A is inconsistent: a tie, shown as position bias, and no matter to the queue', async () => {
    const { server, step, next, call } = await openArena(many(12));
    server.answer = (seen) => (/thing 7/.test(seen.text) ? '[Overall Judge]\nA' : scripted(seen));
    const before = await next();
    await step({ step: 'judge', models: ['judge'] });
    expect((await call('arena.reliability', { arena })).models).toMatchObject([
      { first: { correct: 13, total: 24 }, inconsistent: { correct: 1, total: 12 }, longer: { correct: 0, total: 11 } },
    ]);
    expect((await call('arena.verdicts', { arena })).rows.filter((row) => row.score === 0.5)).toHaveLength(1);
    expect(await next()).toEqual(before);
  });

  test('an unreadable verdict is kept and counted, and that order alone is asked again', async () => {
    const { server, step, call, detail } = await openArena(many(2));
    server.answer = (seen) =>
      /thing 1.*answer_a>\nMerit 2/s.test(seen.text) ? 'Both have their charms.' : scripted(seen);
    expect(await step({ step: 'judge', models: ['judge'] })).toMatchObject([
      { done: 1, total: 2, failures: [{ jobs: 1 }] },
    ]);
    expect(await call('arena.rate', { paths: [arena] })).toMatchObject({ battles: 1, unread: 1 });
    server.answer = scripted;
    await step({ step: 'judge', models: ['judge'] });
    expect([server.seen.length, await call('arena.rate', { paths: [arena] })]).toMatchObject([
      5,
      { battles: 2, unread: 0 },
    ]);
    await call('arena.reveal', { arena, judge: 'kim', battle: 2 });
    const { votes, models } = await detail(2);
    expect(
      votes?.map(({ winner, detail: { response } }) => (winner ? models?.[winner as 'a' | 'b'] : response)),
    ).toEqual(['osprey-2b', 'Both have their charms.', 'osprey-2b']);
  });

  test('judging that is cancelled between the two orders resumes with the second', async () => {
    const { config, server, call } = await openArena(many(3));
    server.answer = (seen) => (server.seen.length > 3 ? NEVER : scripted(seen));
    const [run = 0] = (await call('arena.start', { arena, step: 'judge', models: ['judge'], concurrency: 1 })).runs;
    await vi.waitUntil(() => server.seen.length === 4, 30_000);
    await call('runs.cancel', { run });
    expect(await call('work.wait', { run })).toMatchObject({ status: 'cancelled', done: 1 });
    server.answer = scripted;
    write(config, server.config({ ...MODELS, judge: { temperature: 0.9 } }));
    await expect(call('work.resume', { run })).rejects.toThrow(/have changed.*start the step again/);
    write(config, server.config(MODELS));
    await call('work.resume', { run });
    expect([await call('work.wait', { run }), server.seen.length]).toMatchObject([{ status: 'done', done: 3 }, 7]);
    expect(await call('runs.list', {})).toEqual([]);
  });

  test('a missing video or broken subtitles fail their own battles only', async () => {
    const { folder, step } = await openArena([
      battleRecord('x', 'y'),
      battleRecord('x', 'y', { video_id: 'gone' }),
      battleRecord('x', 'y', { video_id: '-boat' }),
    ]);
    write(join(folder, arena, 'sea/-boat.en.srt'), '1\nsoon --> later\nHello');
    const [work] = await step({ step: 'judge', models: ['judge'] });
    expect(work).toMatchObject({
      status: 'done',
      done: 1,
      failures: [
        { message: expect.stringContaining('gone.mp4 is missing') },
        { message: expect.stringContaining('-boat.en.srt, subtitle 1') },
      ],
    });
  });
});

describe('judging by hand', () => {
  test('sides are shuffled, names are hidden and masked, and the vote lands on the right model', async () => {
    const { next, vote, call, detail, exported } = await openArena(many(10));
    const shown = await next('kim', 10);
    const before = [
      shown,
      await call('arena.list', {}),
      await call('arena.battles', { arena, judge: 'kim', ...ALL }),
      await detail(1),
    ];
    expect(JSON.stringify(before)).not.toMatch(/kestrel|osprey/);
    expect(new Set(shown.map(({ left }) => left))).toEqual(new Set(['Merit 1, says [model]', 'Merit 2']));
    expect((await call('arena.battles', { arena, judge: 'kim', model: 'osprey-2b', ...ALL })).total).toBe(0);
    for (const { id, left } of shown) {
      const [better, worse] = meritOf(left) === 2 ? (['left', 'right'] as const) : (['right', 'left'] as const);
      const { names } = await vote(id, better, {
        criteria: { Accuracy: better },
        faults: [{ side: worse, text: 'says' }],
        note: ' ok ',
      });
      expect(names?.[better]).toBe('osprey-2b');
    }
    expect(
      readJson(await exported('history', 'h.json')).flatMap(({ votes }: { votes: object[] }) => votes),
    ).toMatchObject(
      Array(10).fill({
        winner: 'b',
        judge: 'kim',
        blind: true,
        detail: { seconds: 2, note: 'ok', criteria: { Accuracy: 'b' }, faults: [{ side: 'a' }] },
      }),
    );
    expect([await next(), (await detail(1, 'lee')).models]).toEqual([[], null]);
  });

  test('a double press is one vote, and a vote after the reveal is not blind', async () => {
    const { vote, call, detail } = await openArena(many(2));
    const ticket = randomUUID();
    expect(await vote(1, 'left', { ticket })).toEqual(await vote(1, 'right', { ticket }));
    expect((await detail(1)).votes).toMatchObject([{ blind: true }]);
    await call('arena.reveal', { arena, judge: 'kim', battle: 2 });
    expect([(await vote(2, 'tie')).blind, (await vote(2, 'tie', { judge: 'lee' })).blind]).toEqual([false, true]);
  });

  test('undo, vote again, restart: one vote, with its history kept', async () => {
    const { workspace, next, vote, call } = await openArena(many(1));
    const [first] = await next();
    await vote(1, 'left');
    expect((await call('arena.undo', { arena, judge: 'kim' })).battle).toEqual({ ...first, blind: false });
    await vote(1, 'bad');
    const restarted = new Core({ workspace });
    onTestFinished(() => restarted.close());
    expect((await restarted.call('arena.verdicts', { arena })).rows).toMatchObject([{ score: 0.5, blind: false }]);
    expect(
      (await restarted.call('arena.battle', { arena, judge: 'kim', battle: 1 })).votes?.map(({ undone }) => undone),
    ).toEqual([true, false]);
  });

  test('a skip reveals nothing, counts for nothing, goes last, and can be undone', async () => {
    const { next, vote, call, summary } = await openArena(many(3));
    const id = (await next())[0]?.id ?? 0;
    expect((await vote(id, 'skip')).names).toBeNull();
    expect([(await next('kim', 3)).at(-1), await summary()]).toMatchObject([
      { id, blind: true },
      { votes: 0, unread: 0 },
    ]);
    await call('arena.undo', { arena, judge: 'kim' });
    expect((await next())[0]?.id).toBe(id);
  });

  test('the queue turns to the pair whose order is in doubt', async () => {
    const table = (a: string, b: string, wins: number) =>
      Array.from({ length: 30 }, (_, n) => ({ model_a: a, model_b: b, winner: n < wins ? 'model_a' : 'model_b' }));
    const { next, call } = await openArena([
      ...table('top', 'mid1', 28),
      ...table('top', 'mid2', 28),
      ...table('mid1', 'mid2', 16),
      ...many(5, 'top', 'mid1'),
      ...many(5, 'mid1', 'mid2'),
      ...many(5, 'top', 'mid2'),
    ]);
    const { names } = await call('arena.reveal', { arena, judge: 'kim', battle: (await next())[0]?.id ?? 0 });
    expect(Object.values(names ?? {}).sort()).toEqual(['mid1', 'mid2']);
  });

  test("two people's vote files merge without doubles, and an undo carries over", async () => {
    const [kim, lee] = [await openArena(many(3)), await openArena(many(3))];
    for (const battle of [1, 2, 3]) await kim.vote(battle, 'tie');
    for (const battle of [1, 2]) await lee.vote(battle, 'bad', { judge: 'lee' });
    const file = async (own: typeof kim) =>
      (await own.call('arena.export', { arena, format: 'votes', out: scratch() })).files[0] ?? '';
    const [early, theirs] = [await file(kim), await file(lee)];
    await kim.call('arena.undo', { arena, judge: 'kim' });
    const late = await file(kim);
    for (const path of [early, late, early, theirs]) await lee.call('import', { path });
    expect(await lee.call('arena.list', {})).toMatchObject([{ battles: 3, votes: 4 }]);
    expect(await lee.call('arena.rate', { paths: [late, early, theirs, theirs] })).toMatchObject({
      battles: 4,
      reliability: { people: { names: ['kim', 'lee'], sharedBattles: 2 } },
    });
  });
});

describe('evolution', () => {
  test('marked faults reach the examiner, only a strictly harder question is kept, and both models answer it anew', async () => {
    const { server, step, vote, call, detail, next } = await openArena(many(4));
    await vote(1, 'tie', { faults: [{ side: 'left', text: 'a wrong colour' }] });
    await step({ step: 'evolve', models: ['examiner'] });
    expect((await detail(1)).evolution).toMatchObject({
      status: 'proposed',
      question: 'Harder: What is thing 0?',
      difficulty: { old: { Overall: 2 }, new: { Accuracy: 4, Overall: 4 } },
    });
    expect(server.callsTo('examiner').filter(({ text }) => /In answer [AB]: "a wrong colour"/.test(text))).toHaveLength(
      1,
    );
    expect((await detail(4)).evolution?.status).toBe('not-harder');
    await expect(call('arena.decide', { arena, battle: 4, decision: 'accept' })).rejects.toThrow(/no harder/);
    await call('arena.decide', { arena, battle: 3, decision: 'reject' });
    const { battles } = await call('arena.gather', { arena });
    expect(battles).toHaveLength(2);

    server.seen.length = 0;
    await step({ step: 'answer', battles });
    expect(server.seen.map(({ model, text }) => [model, /Harder/.test(text), text.includes(PERSONA)]).sort()).toEqual([
      ...Array(2).fill(['kestrel-9b', true, false]),
      ...Array(2).fill(['osprey-2b', true, false]),
    ]);
    expect((await next('kim', 9)).filter(({ round }) => round === 1)).toHaveLength(2);
    expect((await detail(battles[0] ?? 0)).lineage.map(({ round, difficulty }) => [round, difficulty])).toEqual([
      [0, 2],
      [1, 4],
    ]);
  });

  test('by hand over two rounds, with an undo that never takes a vote with it', async () => {
    const { call, step, vote, detail, summary } = await openArena(many(1));
    const edits = (question: string) => ({ question, faults: { a: 'Wrong', b: '' }, weaknesses: { a: '', b: '' } });
    const accept = async (battle: number, question: string) =>
      (await call('arena.decide', { arena, battle, decision: 'accept', edits: edits(question) })).battle ?? 0;
    await expect(accept(1, '')).rejects.toThrow(/Write a new question/);
    const second = await accept(1, 'Why?');
    await step({ step: 'answer' });
    await accept(second, 'Why, exactly?');
    expect((await detail(1)).lineage.map(({ question, waiting }) => [question, waiting])).toEqual([
      ['What is thing 0?', false],
      ['Why?', false],
      ['Why, exactly?', true],
    ]);
    await call('arena.decide', { arena, battle: second, decision: 'reopen' });
    await vote(second, 'left');
    await expect(call('arena.decide', { arena, battle: 1, decision: 'reopen' })).rejects.toThrow(/has been judged/);
    expect(await summary()).toMatchObject({ battles: 2, votes: 1 });
  });
});

describe('files', () => {
  const judged = (verdict: string, more: object = {}) =>
    battleRecord('x', 'y', {
      'GPT4o Judge response': 'Because.',
      Accuracy: 'Fine.\n```',
      'Overall Judge': verdict,
      seen_by: 'lab',
      ...more,
    });

  test('battles that share a qid, equal ones too, survive every export with the same ratings', async () => {
    const history = [
      judged('Model A is Better\n```'),
      judged('Model A is Better\n```'),
      judged('B', { 'model b': 'z' }),
      judged('Tie (both bad)', { qid: '@CART_1' }),
      judged('Who knows', { qid: '../../up' }),
    ];
    const { folder, call } = await openArena(history);
    const { models } = await call('arena.rate', { paths: [arena] });
    expect(await call('arena.rate', { paths: [join(folder, 'battles.json')] })).toMatchObject({
      battles: 4,
      unread: 1,
      models,
    });
    for (const [format, name, unread] of [
      ['battles', 'b.json', 1],
      ['history', 'h.zip', 1],
      ['judge', 'judge', 1],
      ['leaderboard', 'l.zip', 0],
    ] as const) {
      const out = join(folder, 'out', name);
      await call('arena.export', { arena, format, out });
      expect(await call('arena.rate', { paths: [out] })).toMatchObject({ battles: 4, unread, models });
      expect(await call('import', { path: out })).toMatchObject({
        arena: { name: arena },
        added: { battles: 0, votes: 0 },
      });
      expect(await call('import', { path: out, name: format })).toMatchObject({ added: { battles: 4 + unread } });
    }
    expect(readdirSync(join(folder, 'out/judge')).sort()).toEqual([
      '@CART_1-4.jsonl',
      '@cart_1-2.jsonl',
      '@cart_1-3.jsonl',
      '@cart_1.jsonl',
      '_.._up.jsonl',
    ]);
    expect(Object.keys(unzipSync(readFileSync(join(folder, 'out/l.zip'))))).toContain('l/@cart_1.jsonl');
    expect(readJson(join(folder, 'out/judge/@cart_1.jsonl'))).toMatchObject({ ...judged('A'), Accuracy: 'Fine.' });
  });

  test('an export that another script has changed keeps a new verdict, and gives no vote to a model that was not there', async () => {
    const { folder, call, vote } = await openArena(many(1));
    await vote(1, 'tie');
    const [record] = readJson((await call('arena.export', { arena, format: 'history', out: folder })).files[0] ?? '');
    const rejudged = { ...record, 'GPT4o Judge response': 'Because.', 'Overall Judge': 'B' };
    const path = write(join(folder, 'changed.json'), [rejudged, { ...record, 'model a': 'newcomer' }]);
    expect(await call('import', { path })).toMatchObject({
      added: { battles: 1, votes: 1 },
      arena: { votes: 1, modelVerdicts: 1 },
    });
    expect((await call('arena.verdicts', { arena })).models).not.toContain('newcomer');
  });

  test('a bad record is reported by file and position while the rest load', async () => {
    const { folder, call } = await openArena();
    write(join(folder, 'mixed/list.json'), [judged('A'), { 'model a': 'x' }, 7, judged('B', { votes: [{ uid: 1 }] })]);
    write(join(folder, 'mixed/cut.jsonl'), '{"model a": "x", "mod');
    write(join(folder, 'mixed/good.jsonl'), jsonLines([judged('B', { question: 'Other?' })]));
    const { battles, warnings } = await call('arena.rate', { paths: [join(folder, 'mixed')] });
    expect([battles, warnings]).toEqual([
      2,
      [
        /cut\.jsonl, line 1/,
        /list\.json, entry 3/,
        /list\.json, record 2 \(line \d+\): a battle needs two models/,
        /record 4 .*votes\.0\.uid/,
      ].map((pattern) => expect.stringMatching(pattern)),
    ]);
  });

  test('vote tables in either spelling, with every row counted and an odd winner unread', async () => {
    const { folder, call } = await openArena();
    const csv = write(
      join(folder, 'v.csv'),
      'Left;Right;Winner;Rater\nx;y;left;kim\nx;y;left;kim\ny;x;right;lee\nx;y;RIGHT;lee\nx;y;maybe;lee\n',
    );
    const lines = write(
      join(folder, 'v.jsonl'),
      jsonLines(
        ['model_a', 'model_a', 'tie', 'tie (bothbad)'].map((winner) => ({ model_a: 'x', model_b: 'y', winner })),
      ),
    );
    for (const [path, unread] of [
      [csv, 1],
      [lines, 0],
    ] as const) {
      expect(await call('arena.rate', { paths: [path] })).toMatchObject({
        battles: 4,
        unread,
        models: [{ model: 'x', rating: expect.closeTo(1095.42, 1) }, { model: 'y' }],
      });
    }
  });

  test("LongVideoBench's folder gives each video once, with its length group, topic and shifted subtitles", async () => {
    const { folder, call } = await openWorkspace();
    const record = {
      video_id: '@v-1',
      video_path: '1.mp4',
      subtitle_path: '1_en.json',
      duration_group: 600,
      topic_category: 'Cooking',
      starting_timestamp_for_subtitles: 100,
      question: 'Q?',
    };
    write(join(folder, 'lvb/lvb_val.json'), [record, record, { ...record, video_id: 'absent', video_path: '2.mp4' }]);
    write(join(folder, 'lvb/subtitles/1_en.json'), [{ timestamp: [101, null], text: 'Stir.' }]);
    numberedVideo(join(folder, 'lvb/videos/1.mp4'), { frames: 20 });
    expect(await call('import', { path: join(folder, 'lvb') })).toMatchObject({
      arena: { name: 'lvb', videos: 2, missing: 1 },
    });
    expect((await call('arena.video', { arena: 'lvb', video: '@v-1' })).video.subtitles).toEqual([
      { start: 1, end: null, text: 'Stir.' },
    ]);
    // A history finds its videos in the workspace's copy of LongVideoBench.
    expect(
      await call('import', { path: write(join(folder, 'h.json'), [judged('A', { video_id: '@v-1' })]) }),
    ).toMatchObject({ arena: { name: 'h', missing: 0 } });
    expect((await call('arena.verdicts', { arena: 'h' })).rows).toMatchObject([{ length: 600, topic: 'Cooking' }]);
  });
});
