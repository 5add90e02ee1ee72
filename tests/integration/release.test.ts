import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addItems } from '../../src/main/curation/items';
import { recognise } from '../../src/main/datasets/recognise';
import { Store } from '../../src/main/store/store';
import type { Item } from '../../src/shared/items';
import { cli, cliJson } from '../support/cli';
import { choiceDataset, tempCompassFolder } from '../support/datasets';
import { filesHolding, jsonLines, REFERENCE, readJson, readLines, scratch, write } from '../support/files';
import { streamGazeFolder } from '../support/gaze';
import { numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const itemsAt = async (path: string) => (await recognise(path, 'dataset')).dataset?.items ?? [];
const MISSING = [{ rule: 'missing-media', reason: 'Sent apart' }];
const ALL = { offset: 0, limit: 100 };

function expectSameJson(source: string, out: string, names: string[]): void {
  for (const name of names) expect(readJson(join(out, name)), name).toEqual(readJson(join(source, name)));
}

describe('layouts', () => {
  test('TempCompass comes back equal, and its custom rows run with captions and sets intact', async () => {
    const { folder, call, bring, run } = await openWorkspace();
    const source = tempCompassFolder(join(folder, 'tc'));
    const dataset = await bring(source);
    const { path, warnings } = await call('release.export', { dataset, out: join(folder, 'out') });
    expect(warnings).toEqual(['1 missing file left out: 17.mp4.']);
    const files = readdirSync(join(source, 'questions')).map((name) => `questions/${name}`);
    expectSameJson(source, path, [...files, 'meta_info.json']);
    expect(await itemsAt(path)).toEqual(await itemsAt(source));

    const own = await run({ dataset: await bring(path), judge: 'judge', available: true });
    const rows = await run({ dataset: await bring(join(path, 'items.jsonl')), judge: 'judge', available: true });
    expect(rows).toMatchObject({ benchmark: 'custom', total: 10, done: 10, overall: { failed: 0 } });
    const setsOf = async ({ id }: { id: number }) =>
      (await call('runs.report', { run: id })).tasks.reduce((sum, { sets }) => sum + (sets?.total ?? 0), 0);
    expect(await setsOf(rows)).toBe(await setsOf(own));
    expect(readLines(join(path, 'items.jsonl'))[0]).toMatchObject({ media: 'videos/900.mp4', note: 'kept' });
  });

  test('StreamGaze comes back equal, with gaze that needed an offset as a table that needs none', async () => {
    const { folder, call, bring } = await openWorkspace();
    const source = join(streamGazeFolder(join(folder, 'sg')), 'dataset');
    const dataset = await bring(source);
    const [{ id: media = 0 } = {}] = (await call('gaze.videos', { dataset, ...ALL })).rows;
    await call('gaze.attach', {
      dataset,
      media,
      source: { path: join(source, 'gaze/walk.csv'), offset: 1, flipY: true },
    });
    const { path, warnings } = await call('release.export', { dataset, out: join(folder, 'out') });
    expect(warnings).toEqual(['1 missing file left out: gone.mp4.']);
    expectSameJson(
      source,
      path,
      readdirSync(join(source, 'qa')).map((name) => `qa/${name}`),
    );
    const [, first = ''] = readFileSync(join(path, 'gaze/walk.csv'), 'utf8').split('\n');
    expect(first.split(',').map((cell) => Number(cell).toFixed(3))).toEqual(['1.005', '0.050', '0.900']);
    expect(readLines(join(path, 'items.jsonl')).at(-1)).toMatchObject({ answer: 'yes', end: 20, target_object: 'cup' });
    expect((await call('datasets.import', { path })).dataset).toMatchObject({ items: 13, gaze: 1, missing: 1 });
  });

  test('VideoAutoBench comes back equal, and is one custom row for each question', async () => {
    const { folder, call, bring } = await openWorkspace();
    const record = { video_id: 'v.1', persona: 'A cook', question: 'Why?', note: [1] };
    const questions = { 7: { ...record, 'selected answer': 'Heat.', 'rejected answer': 'Cold.' } };
    const dataset = await bring(write(join(folder, 'in/bench.json'), questions));
    const { path } = await call('release.export', { dataset, out: join(folder, 'out'), media: false });
    expect(readJson(join(path, 'videoautobench.json'))).toEqual(questions);
    expect(readLines(join(path, 'items.jsonl'))).toMatchObject([{ answer: 'Heat.', 'rejected answer': 'Cold.' }]);
  });

  test('VisualNeedle comes back equal, and its custom rows keep the target and the other answers', async () => {
    const { folder, call, bring } = await openWorkspace();
    const canvas = { width: 40, height: 30, channels: 3, background: 'red' } as const;
    write(join(folder, 'in/images/shelf.png'), await sharp({ create: canvas }).png().toBuffer());
    const row = { id: 'n1', image_path: 'images/shelf.png', question: 'Is it red?', answer: 'yes', note: 'kept' };
    const source = write(
      join(folder, 'in/needles.jsonl'),
      jsonLines([{ ...row, alt_answers: ['是'], bbox: [1, 2, 3, 4] }]),
    );
    const { path, warnings } = await call('release.export', { dataset: await bring(source), out: join(folder, 'out') });
    expect(warnings).toEqual([]);
    expect(await itemsAt(path)).toEqual(await itemsAt(source));
    expect(await itemsAt(join(path, 'items.jsonl'))).toMatchObject([
      { task: 'custom', kind: 'open', alsoRight: ['是'], evidence: { box: [1, 2, 3, 4] }, extra: { note: 'kept' } },
    ]);
  });

  test('media from outside the folder are brought in under names of their own, or named where they are', async () => {
    const { folder, call, bring } = await openWorkspace();
    const rows = ['a', 'b'].map((side, from) => {
      numberedVideo(join(folder, side, 'clip.mp4'), { frames: 5, from });
      return { media: `../${side}/clip.mp4`, question: `Is it ${side}?`, answer: 'yes' };
    });
    const dataset = await bring(write(join(folder, 'in/own.jsonl'), jsonLines(rows)));
    const { path } = await call('release.export', { dataset, out: join(folder, 'out') });
    expect(readLines(join(path, 'items.jsonl')).map(({ media }) => media)).toEqual([
      'media/clip.mp4',
      'media/clip-2.mp4',
    ]);
    expect(readFileSync(join(path, 'media/clip-2.mp4'))).toEqual(readFileSync(join(folder, 'b/clip.mp4')));
    const lines = await call('release.export', { dataset, format: 'custom', out: join(folder, 'far/off/rows.jsonl') });
    expect((await call('datasets.import', { path: lines.path })).dataset).toMatchObject({ items: 2, missing: 0 });
  });
});

describe('versions', () => {
  test('errors refuse a version unless waived; its card, differences and checksums follow; later edits do not', async () => {
    const { folder, workspace, call, bring } = await openWorkspace();
    const source = tempCompassFolder(join(folder, 'tc'));
    const dataset = await bring(source);
    await expect(call('release.freeze', { dataset, version: 'v1' })).rejects.toThrow(
      /errors remain.*missing-media: 5/s,
    );
    const blank = [{ rule: 'missing-media', reason: ' ' }];
    await expect(call('release.freeze', { dataset, version: 'v1', waivers: blank })).rejects.toThrow('needs a reason');
    await call('release.freeze', { dataset, version: 'v1', licence: 'CC BY 4.0', waivers: MISSING });
    await expect(call('release.freeze', { dataset, version: 'V1', waivers: MISSING })).rejects.toThrow('never changes');

    const yesNo = readJson(join(source, 'questions/yes_no.json'));
    yesNo[17].direction.pop();
    write(join(source, 'questions/yes_no.json'), yesNo);
    await bring(source);
    await call('curation.edit', {
      dataset,
      item: 'yes_no/900/direction/1',
      edit: { question: 'Is the cart | flying?' },
    });
    const store = new Store(workspace);
    onTestFinished(() => store.db.close());
    const [first] = (await itemsAt(source)) as [Item];
    const worded = { ...first.source, question: first.source.question.replace(first.question, 'Which way?') };
    const made = { ...first, id: 'made', question: 'Which way?', source: worded };
    addItems(store, store.datasets.named(dataset), { items: [made], author: { kind: 'model', name: 'writer' } });

    const card = await call('release.freeze', { dataset, version: 'v2', waivers: MISSING });
    expect(card).toMatchObject({ licence: 'CC BY 4.0', items: 15, changes: { added: 1, changed: 1, removed: 1 } });
    expect(card.tasks[0]).toMatchObject({ task: 'multi-choice', items: 4, keys: { A: 3, B: 1 } });
    const second = await call('release.export', { dataset, version: 'v2', out: folder, within: true });
    expect(second.path).toBe(join(folder, 'tc-v2'));
    expect(second.warnings).toEqual(['1 missing file left out: 17.mp4.']);
    const text = (name: string) => readFileSync(join(second.path, name), 'utf8');
    for (const line of [
      'CC BY 4.0',
      '| The model writer | yes | 1 | 0 |',
      '| missing-media | error | 4 | Sent apart |',
    ])
      expect(text('README.md')).toContain(line);
    expect(text('CHANGES.md')).toContain('| question | Is the cart rolling right? | Is the cart \\| flying? |');
    expect(text('questions/multi-choice.json')).toContain('Which way?\\nA. rolling left');
    expect(filesHolding(second.path, folder)).toEqual([]);
    if (process.platform === 'linux') execFileSync('sha256sum', ['--check', 'SHA256SUMS'], { cwd: second.path });

    const earlier = await call('release.export', { dataset, version: 'v1', out: join(folder, 'v1') });
    expect(filesHolding(earlier.path, 'flying')).toEqual([]);
    expect((await call('release.changes', { dataset, ...ALL })).total).toBe(0);
  });

  test('a release follows edits and leaves out what was rejected', async () => {
    const { folder, call, bring } = await openWorkspace();
    await bring(tempCompassFolder(join(folder, 'tc')));

    const signed = { dataset: 'tc', reviewer: 'Someone' };
    const edit = { options: ['The cart stands.', 'The cart goes left.'], key: '2' };
    await call('curation.edit', { ...signed, item: 'caption_matching/900/direction/0', edit });
    await call('curation.decide', { ...signed, items: {}, decision: 'accept' });
    await call('curation.decide', { ...signed, items: { search: '17.mp4' }, decision: 'reject' });
    const card = await call('release.freeze', { dataset: 'tc', version: 'v1' });
    expect(card).toMatchObject({ items: 10, errors: [], review: { accepted: 10, rejected: 5, reviewers: 1 } });
    expect(card.origins.map(({ origin }) => origin)).toEqual([
      'Imported from tc',
      'Imported from tc, edited by a person',
    ]);
    const { path, warnings } = await call('release.export', { dataset: 'tc', version: 'v1', out: join(folder, 'out') });
    expect(warnings).toEqual(['5 rejected items left out.']);
    expect(readJson(join(path, 'questions/caption_matching.json'))).toMatchObject({
      900: { direction: [{ answer: 'Option 2: The cart goes left.' }] },
    });
    expect([...filesHolding(path, '17.mp4'), ...filesHolding(path, 'Someone')]).toEqual([]);
  });

  test('an export touches no source, overwrites nothing, and leaves nothing when it fails', async () => {
    const { folder, call, bring } = await openWorkspace();
    const source = tempCompassFolder(join(folder, 'tc'));
    const [dataset, file] = [await bring(source), choiceDataset(join(folder, 'own'), 1)];
    const to = (out: string, name = dataset, version?: string) =>
      call('release.export', { dataset: name, version, out });
    await expect(to(source)).rejects.toThrow('is the source');
    await expect(to(join(source, 'release'))).rejects.toThrow('lies within the source');
    await expect(to(file, await bring(file))).rejects.toThrow('is the source');
    await expect(to(join(folder, 'own'))).rejects.toThrow('nothing is overwritten');
    await expect(to(join(file, '../clip.mp4/out'))).rejects.toThrow('cannot be written');

    await call('release.freeze', { dataset, version: 'v1', waivers: MISSING });
    const video = join(source, 'videos/900_reverse.mp4');
    const out = join(folder, 'exports/v1');
    renameSync(video, join(folder, 'own/900_reverse.mp4'));
    await expect(to(out, dataset, 'v1')).rejects.toThrow('is missing now');
    numberedVideo(video, { frames: 7 });
    await expect(to(out, dataset, 'v1')).rejects.toThrow('has changed since');
    expect(readdirSync(join(folder, 'exports'))).toEqual([]);
    const next = await call('release.freeze', { dataset, version: 'v2', waivers: MISSING });
    expect(next.changes).toEqual({ added: 0, changed: 0, removed: 0, replaced: 1 });
  });

  test('on the command line', async () => {
    const folder = scratch();
    const at = ['--workspace', join(folder, 'workspace')];
    const out = join(folder, 'out');
    await cli(['import', tempCompassFolder(join(folder, 'tc')), ...at]);
    const frozen = await cliJson(['release', 'freeze', 'tc', '1.0', '--waive', 'missing-media=a = b', ...at]);
    expect(frozen.json.errors).toMatchObject([{ rule: 'missing-media', waived: 'a = b' }]);
    expect((await cli(['export', 'tc', '--format', 'tempcompass', '--no-media', '--out', out, ...at])).status).toBe(0);
    expect(['questions', 'videos', 'items.jsonl'].map((name) => existsSync(join(out, name)))).toEqual([
      true,
      false,
      false,
    ]);
    write(join(out, 'questions/yes_no.json'), '{}');
    expect(await cli(['release', 'verify', out])).toMatchObject({
      status: 1,
      stdout: 'changed  questions/yes_no.json\n',
    });
  });
});

describe.skipIf(!REFERENCE)('the real questions', () => {
  test('TempCompass and VideoAutoBench export as equal JSON, and as custom rows that lose nothing', async () => {
    const { folder, call } = await openWorkspace();
    const exported = async (source: string, name: string) => {
      await call('datasets.import', { path: source, name, questionsOnly: true });
      const { path, warnings } = await call('release.export', { dataset: name, out: join(folder, name), media: false });
      expect(warnings).toEqual([]);
      return path;
    };
    const source = join(REFERENCE, 'tempcompass');
    const files = readdirSync(join(source, 'questions')).map((name) => `questions/${name}`);
    expectSameJson(source, await exported(source, 'tc'), [...files, 'meta_info.json']);
    const bench = join(REFERENCE, 'videoautobench/videoautobench.latest.json');
    expect(readJson(join(await exported(bench, 'vab'), 'videoautobench.json'))).toEqual(readJson(bench));
  });
});
