import { cpSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { tempCompassFolder } from '../support/datasets';
import { jsonLines, readJson, write } from '../support/files';
import { numberedVideo, numbersOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const ALL = { offset: 0, limit: 1000 };

async function tempCompass(...options: Parameters<typeof openWorkspace>) {
  const opened = await openWorkspace(...options);
  return { ...opened, path: tempCompassFolder(join(opened.folder, 'tc')) };
}

describe('TempCompass', () => {
  test("items keep the source's order, and importing again changes nothing", async () => {
    const { path, call } = await tempCompass();
    const first = await call('datasets.import', { path });
    expect(first).toMatchObject({
      findings: [],
      dataset: { name: 'tc', items: 15, media: 3, missing: 1, sets: 1, revision: 1 },
    });
    const { rows } = await call('datasets.items', { dataset: 'tc', task: 'multi-choice', ...ALL });
    expect(rows.map((row) => [row.id, row.missing])).toEqual([
      ['multi-choice/900/direction/0', false],
      ['multi-choice/900_reverse/direction/0', false],
      ['multi-choice/17/direction/0', true],
    ]);
    expect(await call('datasets.import', { path })).toEqual(first);
  });

  test('a missing video is listed and relinked, and the link outlasts another import', async () => {
    const { folder, path, call, bring } = await tempCompass();
    const dataset = await bring(path);
    expect((await call('datasets.media', { dataset, ...ALL })).rows.filter(({ missing }) => missing)).toEqual([
      { name: '17.mp4', path: join(path, 'videos/17.mp4'), items: 5, missing: true },
    ]);
    numberedVideo(join(folder, 'drive/deep/17.MP4'), { frames: 3 });
    expect(await call('datasets.relink', { dataset, path: join(folder, 'drive') })).toMatchObject({
      found: 1,
      missing: 0,
      ambiguous: [],
    });
    expect((await call('datasets.import', { path })).dataset.missing).toBe(0);
  });

  test('a broken file is named with its line; the others load, and what it held before stays', async () => {
    const { path, call } = await tempCompass();
    await call('datasets.import', { path });
    const file = join(path, 'questions/yes_no.json');
    write(file, readFileSync(file, 'utf8').slice(0, 200));
    expect(await call('datasets.import', { path })).toMatchObject({
      dataset: { items: 15, revision: 1 },
      findings: [{ message: expect.stringMatching(/yes_no\.json, line 3, column \d+: not valid JSON/) }],
    });
    expect((await call('datasets.import', { path, name: 'fresh' })).dataset.items).toBe(9);
    await expect(call('datasets.import', { path: file })).rejects.toThrow(/yes_no\.json, line 3/);
  });

  test('a faulty entry is flagged, and never renumbers the rest', async () => {
    const { folder, call } = await openWorkspace();
    const entries = [
      { question: 'Q?\nA. x\nB. y', answer: 'C. z' },
      'junk',
      { question: 'R?\nA. x\nB. y', answer: 'B. y' },
    ];
    const { dataset, findings } = await call('datasets.import', {
      path: write(join(folder, 'odd name.json'), { 'v.mp4': { action: entries } }),
    });
    expect(findings.map((finding) => finding.rule)).toEqual(['unreadable', 'answer-not-in-options']);
    expect((await call('datasets.items', { dataset: dataset.name, ...ALL })).rows.map((row) => row.id)).toEqual([
      'multi-choice/v/action/0',
      'multi-choice/v/action/2',
    ]);
  });

  test('an unknown layout is told what is known', async () => {
    const { folder, call } = await openWorkspace();
    write(join(folder, 'other/data.json'), { hello: [1] });
    await expect(call('datasets.import', { path: join(folder, 'other') })).rejects.toThrow(
      /other holds no questions or results.*TempCompass: a folder with.*columns media and question/s,
    );
  });

  test('a set lines up its questions, and one answer to both videos is flagged and scores 0', async () => {
    const { path, call, bring, run } = await tempCompass((seen) =>
      /yes or no/.test(seen.text) ? 'Yes' : 'It is rolling left.',
    );
    const dataset = await bring(path);
    expect((await call('datasets.sets', { dataset, oneAnswer: true, ...ALL })).total).toBe(0);
    const { id } = await run({ dataset, available: true, judge: 'baseline-judge' });
    expect(
      (await call('runs.report', { run: id })).tasks.map(({ sets }) => [sets?.correct, sets?.total, sets?.oneAnswer]),
    ).toEqual([
      [0, 1, 1],
      [0, 2, 2],
      [0, 1, 1],
      [0, 1, 1],
    ]);
    expect((await call('datasets.sets', { dataset, oneAnswer: true, ...ALL })).rows).toMatchObject([
      { id: '900', oneAnswer: ['m'] },
    ]);
    const { questions } = await call('datasets.set', { dataset, set: '900' });
    expect(questions[1]?.members).toMatchObject([
      {
        item: { question: 'Is the cart rolling left?', key: 'yes' },
        answers: [{ outcome: 'correct', oneAnswer: true }],
      },
      { item: { question: 'Is the cart rolling left?', key: 'no' }, answers: [{ outcome: 'wrong', oneAnswer: true }] },
    ]);
  });

  test("exports are the authors' files, and each scores as the run did", async () => {
    const { folder, path, call, bring, run } = await tempCompass((seen) => {
      if (seen.model === 'judge')
        return /caption below/.test(seen.text)
          ? 'Answer: A'
          : /Which fits/.test(seen.text)
            ? 'No comment'
            : 'Verdict: correct';
      return /Where/.test(seen.text) ? 'A.</s>' : 'Hmm.';
    });
    const { id } = await run({ dataset: await bring(path), judge: 'judge' });
    const out = join(folder, 'out');
    expect((await call('runs.export', { run: id, out })).files).toHaveLength(9);
    const text = readFileSync(join(out, 'predictions/m/multi-choice.json'), 'utf8');
    expect(text.match(/^ {4}"\w+"/gm)?.map((key) => key.trim())).toEqual(['"900"', '"900_reverse"', '"17"']);
    const asked = readJson(join(path, 'questions/multi-choice.json'));
    expect(JSON.parse(text)).toMatchObject({
      900: { direction: [{ ...asked[900].direction[0], prediction: 'A.</s>' }] },
      17: { direction: [{ prediction: null }] },
    });
    const merged = readJson(join(out, 'merged_result.json'));
    expect(merged.yes_no).toEqual(readJson(join(out, 'auto_eval_results/m/yes_no.json')));
    expect(merged.yes_no[900].direction[0]).toEqual({
      question: 'Is the cart rolling left?',
      'gt-answer': 'yes',
      'video-llm-prediction': 'Hmm.',
      match_success: false,
      'chatgpt-response': 'Verdict: correct',
      rating: 1,
    });
    expect(merged.captioning[900].direction[0]).toMatchObject({
      'chatgpt-answer': 'A. rolling left',
      'gt-answer': 'A. rolling left',
      rating: 1,
    });

    const outcomes = ({ items }: { items: { id: string; outcome: string }[] }) =>
      items.map((line) => [line.id, line.outcome]);
    const original = outcomes(await call('runs.report', { run: id }));
    expect(new Set(original.map(([, outcome]) => outcome)).size).toBe(4);
    for (const part of ['', 'auto_eval_results/m', 'merged_result.json'])
      expect(outcomes(await call('score', { path: join(out, part) }))).toEqual(original);
  });

  test('imported predictions need no dataset, and can be judged with no call to their model', async () => {
    const { folder, path, server, call } = await tempCompass(() => 'Answer: B');
    for (const task of ['multi-choice', 'captioning']) {
      write(
        join(folder, `theirs/${task}.json`),
        readFileSync(join(path, `questions/${task}.json`), 'utf8').replaceAll('"answer"', '"response": "B", "answer"'),
      );
    }
    const { runs } = await call('datasets.import', { path: join(folder, 'theirs') });
    const run = runs[0]?.id ?? 0;
    expect(await call('runs.get', { run })).toMatchObject({
      model: 'theirs',
      overall: { total: 6, correct: 1, unread: 3 },
    });
    await call('runs.resume', { run, judge: 'judge' });
    expect((await call('runs.wait', { run })).overall).toMatchObject({ correct: 2, unread: 0 });
    expect(server.seen.map((seen) => seen.model)).toEqual(['judge', 'judge', 'judge']);
    expect((await call('datasets.import', { path: join(folder, 'theirs') })).runs).toEqual(runs);
  });

  test('removing can be undone', async () => {
    const { path, call, bring, run } = await tempCompass();
    const dataset = await bring(path);
    await run({ dataset, limit: 1 });
    const { id } = await call('datasets.remove', { dataset });
    expect([await call('datasets.list', {}), await call('runs.list', {})]).toEqual([[], []]);
    await call('datasets.restore', { id });
    expect(await call('runs.list', {})).toMatchObject([{ dataset, done: 1 }]);
  });
});

describe('own questions', () => {
  test('a table with every kind of question, windows, pictures, tags and a set', async () => {
    const replies: Record<string, string> = { Way: 'to the left', Still: 'No.', Count: 'Two', Hue: 'crimson' };
    const { folder, server, call, bring, run } = await openWorkspace(
      (seen) => replies[seen.text.split('?')[0] ?? ''] ?? 'Verdict: correct',
    );
    numberedVideo(join(folder, 'media/a.mp4'), { frames: 100 });
    write(
      join(folder, 'p.png'),
      await sharp({ create: { width: 30, height: 20, channels: 3, background: 'red' } })
        .png()
        .toBuffer(),
    );
    const table = [
      'Media;Question;A;B;Answer;Start;End;Tags;Group;Author',
      'media\\a.mp4;Way?;left;right;Left;0;00:02;motion, easy;pair;kim',
      'media\\a.mp4;Way?;left;right;b;2,5;4;motion;pair;',
      'media/a.mp4;Still?;;;NO;;;;;',
      'p.png;Count?;;;2;;;;;',
      'p.png;Hue?;;;red;;;;;',
    ];
    const dataset = await bring(write(join(folder, 'mine.csv'), table.join('\r\n')));
    const { id } = await run({ dataset, judge: 'judge', frames: 2, concurrency: 1 });
    const { items, tasks } = await call('runs.report', { run: id });
    expect(items.map((line) => [line.id, line.read, line.outcome])).toEqual([
      ['0', 'A', 'correct'],
      ['1', 'A', 'wrong'],
      ['2', 'no', 'correct'],
      ['3', 'Two', 'correct'],
      ['4', 'crimson', 'correct'],
    ]);
    expect(tasks).toMatchObject([
      {
        task: 'custom',
        matched: 4,
        groups: [
          { name: 'easy', total: 1 },
          { name: 'motion', total: 2 },
        ],
        sets: { total: 1, correct: 0, oneAnswer: 1 },
      },
    ]);
    expect(await numbersOn(server.seen[1]?.pictures ?? [])).toEqual([25, 40]);
    expect(server.seen[3]?.pictures).toHaveLength(1);
    expect(server.seen.map((seen) => seen.text)).toMatchSnapshot();
    expect((await call('datasets.item', { dataset, item: '0' })).item.extra).toEqual({ Author: 'kim' });
  });

  test('faulty rows are named by line, and the rest import', async () => {
    const { folder, call } = await openWorkspace();
    const row = { media: 'a.mp4', question: 'Q?', options: ['A. up', 'B. down'], answer: 'B. down' };
    const rows = [
      row,
      { ...row, answer: 'sideways' },
      { ...row, start: 'soon' },
      { ...row, media: '' },
      { ...row, start: 5, end: 2 },
      { ...row, id: 0 },
      { ...row, answer: null },
    ];
    const { dataset, findings } = await call('datasets.import', {
      path: write(join(folder, 'q.jsonl'), `${jsonLines(rows)}{broken\n`),
    });
    expect(dataset.items).toBe(4);
    expect(findings.map(({ rule, message }) => `${/line (\d+)/.exec(message)?.[1]} ${rule}`).sort()).toEqual([
      '2 answer-not-in-options',
      '3 unreadable',
      '4 unreadable',
      '5 unreadable',
      '6 duplicate-id',
      '7 missing-answer',
      '8 unreadable',
    ]);
    expect((await call('datasets.item', { dataset: 'q', item: '0' })).item).toMatchObject({
      key: 'B',
      options: [{ text: 'up' }, { text: 'down' }],
    });
  });

  test('relinking tells files of one name apart by their folders, and never guesses', async () => {
    const { folder, call, bring } = await openWorkspace();
    const dataset = await bring(
      write(
        join(folder, 'q.jsonl'),
        jsonLines(['a/clip.mp4', 'b/clip.mp4'].map((media) => ({ media, question: 'Q?', answer: 'yes' }))),
      ),
    );
    const lone = numberedVideo(join(folder, 'drive/clip.mp4'), { frames: 5 });
    expect(await call('datasets.relink', { dataset, path: join(folder, 'drive') })).toMatchObject({
      found: 0,
      missing: 2,
      ambiguous: ['a/clip.mp4', 'b/clip.mp4'],
    });
    cpSync(lone, join(folder, 'drive/b/clip.mp4'));
    renameSync(lone, join(folder, 'other.mp4'));
    expect(await call('datasets.relink', { dataset, path: join(folder, 'drive') })).toMatchObject({
      found: 1,
      missing: 1,
    });
    expect(
      await call('datasets.relink', { dataset, media: 'a/clip.mp4', path: join(folder, 'other.mp4') }),
    ).toMatchObject({ missing: 0 });
  });
});
