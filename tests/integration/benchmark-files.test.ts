// A benchmark that is nothing but a file, through all that the product does with one.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { benchmarkFileSchema } from '../../src/shared/benchmark-file';
import { reportSheet } from '../../src/shared/stats/sheet';
import { cliJson } from '../support/cli';
import { jsonLines, ROOT, scratch, write } from '../support/files';
import type { Seen } from '../support/model-server';
import { numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const CHOICES = {
  file: `id: kitchen-qa
title: Kitchen QA
source: {questions: test.csv}
fields:
  id: "{clip}-{n}"
  media: "clips/{clip}.mp4"
  question: ask
  options: [first, second]
  answer: {column: gold, is: index1}
facets:
  skill: {column: code, values: {c: counting, o: order}}
solver: {prompt: "Look closely. {question}", frames: 3}
scorer: choice
metrics:
  - {name: macro, over: skill, headline: true}
  - {by: skill}
`,
  table: [
    'test.csv',
    'clip;n;ask;first;second;gold;code;note\na;1;How many cups?;one;two;1;c;x\na;2;How many pans?;one;two;1;c;\nb;1;How many lids?;one;two;2;c;\nb;2;What comes first?;salt;oil;1;o;\n',
  ],
  replies: { m: 'A', other: 'B' },
  sent: 'Look closely. How many cups?\nA. one\nB. two',
  sheet: { headline: 83.33, metrics: { macro: 83.33, counting: 66.67, order: 100 } },
  difference: -66.67,
  edit: { item: 'b-1', key: 'A', headline: 100 },
  rejected: 'a-2',
};

const SPANS = {
  file: `id: when
source: {questions: moments.jsonl}
fields: {id: key, media: "clips/{clip}.mp4", question: caption, answer: stamps}
solver: {frames: 3}
scorer: spans
metrics:
  - {name: r1, value: iou, at_least: 0.5, headline: true}
  - {name: miou, value: iou}
`,
  table: [
    'moments.jsonl',
    jsonLines(
      [
        [0, 2],
        [0, 4],
        [3, 4],
        [0, 1],
      ].map((stamps, key) => ({ key: `k${key}`, clip: key < 2 ? 'a' : 'b', caption: `Event ${key}`, stamps })),
    ),
  ],
  replies: { m: 'From 0 to 2 seconds.', other: '[[3, 4]]' },
  sent: 'The video runs from 0 to 4 seconds',
  sheet: { headline: 75, metrics: { r1: 75, miou: 50 } },
  difference: -50,
  edit: { item: 'k2', key: '0:00-0:02, 3-4', headline: 100 },
  rejected: 'k1',
};

test.each([CHOICES, SPANS])('$table.0 is imported, run, scored, compared, reviewed and released', async (given) => {
  const answer = ({ model }: Seen) => given.replies[model as 'm'];
  const { call, run, server } = await openWorkspace(answer, { m: {}, other: {} });
  const folder = scratch();
  for (const [from, name] of ['a', 'b'].entries())
    numberedVideo(join(folder, `clips/${name}.mp4`), { frames: 40, from });
  const table = write(join(folder, given.table[0] as string), given.table[1] as string);
  const file = write(join(folder, 'mine.yaml'), given.file);
  const imported = await call('datasets.import', { path: file });
  const dataset = imported.dataset.name;
  expect(imported).toMatchObject({ dataset: { items: 4, missing: 0 }, findings: [] });

  const [first, second] = [await run({ dataset, concurrency: 1 }), await run({ dataset, model: 'other' })];
  expect([server.seen[0]?.text, server.seen[0]?.pictures.length]).toEqual([expect.stringContaining(given.sent), 3]);
  const sheetOf = async (id: number) => reportSheet(await call('runs.report', { run: id }));
  expect(await sheetOf(first.id)).toMatchObject(given.sheet);
  expect(first.overall.accuracy).toBeCloseTo(given.sheet.headline);
  expect((await call('runs.compare', { a: first.id, b: second.id })).overall?.difference).toBeCloseTo(given.difference);

  const { items } = await call('runs.report', { run: first.id });
  const plain = write(
    join(scratch(), 'plain.jsonl'),
    jsonLines(items.map(({ id }) => ({ id, prediction: given.replies.m }))),
  );
  expect((await cliJson(['score', plain, '--dataset', table, '--benchmark', file])).json).toMatchObject(given.sheet);
  expect(await sheetOf((await call('datasets.import', { path: plain })).runs[0]?.id ?? 0)).toMatchObject(given.sheet);

  // The workspace has all that it needs.
  rmSync(file);
  await call('curation.edit', { dataset, reviewer: 'ann', item: given.edit.item, edit: { key: given.edit.key } });
  expect((await sheetOf(first.id)).headline).toBe(given.edit.headline);
  await call('curation.decide', { dataset, reviewer: 'ann', items: [given.rejected], decision: 'reject' });
  await call('release.freeze', { dataset, version: '1' });
  const released = await call('release.export', { dataset, version: '1', out: join(scratch(), 'release') });
  expect(released.warnings).toEqual(['1 rejected item left out.']);

  const elsewhere = await openWorkspace(answer);
  const there = await elsewhere.run({ dataset: await elsewhere.bring(released.path), concurrency: 1 });
  expect(there).toMatchObject({ benchmark: imported.dataset.benchmark, total: 3, overall: { accuracy: 100 } });
  expect(elsewhere.server.seen[0]?.text).toBe(server.seen[0]?.text);
});

test('a changed file rescores the stored runs', async () => {
  const { call, run, folder, server } = await openWorkspace();
  for (const name of ['a', 'b']) numberedVideo(join(folder, `clips/${name}.mp4`), { frames: 10 });
  write(join(folder, 'test.csv'), CHOICES.table[1] as string);
  const bring = async (text: string) =>
    (await call('datasets.import', { path: write(join(folder, 'b.yaml'), text) })).dataset.name;
  const { id } = await run({ dataset: await bring(CHOICES.file) });
  await bring(CHOICES.file.replace('over: skill, ', ''));
  expect([(await call('runs.get', { run: id })).overall.accuracy, server.seen.length]).toEqual([75, 4]);
});

test.each([
  ['scorer: choice', 'scorer: choise', 'line 13: "scorer" cannot be "choise". Use one of: auto, choice,'],
  ['question: ask', 'qestion: ask', 'line 7: There is no key "qestion" here. Use one of: id, media, question,'],
  ['"clips/{clip}.mp4"', '{clip}', 'line 6: "media" must be text. Put quotes around it.'],
  ['frames: 3', 'frames: 0', 'line 12: "frames" must be at least 1.'],
  ['is: index1', 'is: one', 'line 9: "is" cannot be "one". Use one of: letter,'],
  ['{by: skill}', '{by: level}', 'line 16: There is no facet "level". Add it under "facets"'],
  ['{by: skill}', '{name: x, value: iou}', 'line 16: The scorer "choice" gives no "iou".'],
  [' {question}', '', 'line 12: Put {question} where the question goes'],
  ['id: kitchen-qa\n', '', 'line 1: "id" is missing.'],
  ['[first, second]', '[first, third]', 'has no column "third". Its columns are: clip, n, ask,'],
])('writing %s as %s gets the line and the fix', async (right, wrong, message) => {
  const { call, folder } = await openWorkspace();
  const path = write(join(folder, 'test.csv'), CHOICES.table[1] as string);
  const benchmark = write(join(folder, 'b.yaml'), CHOICES.file.replace(right, wrong));
  await expect(call('datasets.import', { path, benchmark })).rejects.toThrow(message);
});

test('the published schema is the one that is enforced', async () => {
  const schema = z.toJSONSchema(benchmarkFileSchema, { io: 'input', target: 'draft-7' });
  const path = join(ROOT, 'configs/benchmark.schema.json');
  if (process.env.FRAMEJUDGE_WRITE_SCHEMA) write(path, JSON.stringify(schema, null, 2));
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual(schema);
});
