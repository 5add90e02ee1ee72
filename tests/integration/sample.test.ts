import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sampleOf } from '../../src/main/eval/sample';
import { reportText } from '../../src/main/hosts/cli/text';
import type { Item } from '../../src/shared/items';
import { runLabel } from '../../src/shared/runs';
import { seededRandom, shuffled } from '../../src/shared/stats/random';
import { reportSheet } from '../../src/shared/stats/sheet';
import { jsonLines, scratch, write } from '../support/files';
import { canvas } from '../support/pictures';
import { openWorkspace } from '../support/workspace';

const item = (id: number, task: string, video: number, set?: number) =>
  ({ id: String(id), task, media: { name: `v${video}` }, conflict: set && { set: `s${set}` } }) as unknown as Item;
const ids = (items: Item[]) => items.map(({ id }) => id).sort();

test('each task gets its share, and the smallest is not left out', () => {
  const items = Array.from({ length: 1000 }, (_, id) => item(id, id < 700 ? 'a' : id < 995 ? 'b' : 'c', id));
  const counts = Object.values(Object.groupBy(sampleOf(items, 101), ({ task }) => task)).map((part) => part?.length);
  expect(counts).toEqual([70, 30, 1]);
});

test('videos and sets stay whole, the order of the file plays no part, and a larger sample holds a smaller', () => {
  for (let seed = 0; seed < 30; seed++) {
    const random = seededRandom(seed);
    const pick = (below: number) => Math.floor(random() * below);
    const items = Array.from({ length: 300 }, (_, id) =>
      item(id, `t${pick(4)}`, pick(150), pick(5) ? 0 : 1 + pick(40)),
    );
    const sample = sampleOf(items, 40, seed);
    const isLinked = (other: Item) =>
      sample.some(
        ({ media, conflict }) => media.name === other.media.name || (conflict && conflict.set === other.conflict?.set),
      );
    expect(sample.length).toBeGreaterThanOrEqual(40);
    expect(sample).toEqual(items.filter(isLinked));
    expect(ids(sampleOf(shuffled(items), 40, seed))).toEqual(ids(sample));
    expect(ids(sampleOf(items, 120, seed))).toEqual(expect.arrayContaining(ids(sample)));
    expect(ids(sampleOf(items, 40, seed + 1))).not.toEqual(ids(sample));
  }
});

test('every model gets the same sample, whatever is on disk, and its score says that it is one', async () => {
  const { call, run, bring } = await openWorkspace(() => 'A', { m: {}, other: {} });
  const folder = scratch();
  const picture = await canvas(16, 16, 'red').png().toBuffer();
  const rows = Array.from({ length: 20 }, (_, id) => ({
    id,
    media: `${id >> 1}.png`,
    question: `Q${id}`,
    options: ['x', 'y'],
    answer: 'A',
  }));
  for (const { media } of rows) write(join(folder, media), picture);
  const path = write(join(folder, 'set.jsonl'), jsonLines(rows));
  const dataset = await bring(path);
  const asked = async (id: number) => (await call('runs.report', { run: id })).items.map((line) => line.id);

  const first = await run({ dataset, sample: 5, seed: 3 });
  const sample = await asked(first.id);
  expect(sample).toHaveLength(6);
  rmSync(join(folder, `${Number(sample[0]) >> 1}.png`));
  expect(await asked((await run({ dataset, model: 'other', sample: 5, seed: 3, available: true })).id)).toEqual(
    sample.slice(2),
  );
  expect(await asked((await run({ dataset, sample: 5, seed: 3, start: 2, limit: 1 })).id)).toEqual([sample[2]]);

  const report = await call('runs.report', { run: first.id });
  const exported = async (format: string) =>
    (await call('runs.export', { run: first.id, format, out: scratch() })).files[0] as string;
  expect(reportSheet(report).sample).toEqual({ size: 5, seed: 3 });
  for (const text of [runLabel(first), reportText(report), readFileSync(await exported('csv'), 'utf8')])
    expect(text).toContain('sample of 5, seed 3');
  expect(await call('score', { path: await exported('results'), dataset: path })).toMatchObject({
    sample: report.sample,
    missing: 0,
  });

  expect((await run({ dataset, sample: 20 })).sample).toBeNull();
});
