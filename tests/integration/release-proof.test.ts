// A release is proved before it is frozen, and says outright what its layout would imply wrongly.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { recognise } from '../../src/main/datasets/recognise';
import { diskFile, walk } from '../../src/main/formats/source';
import type { Item } from '../../src/shared/items';
import { choiceDataset } from '../support/datasets';
import { jsonLines, REFERENCE, readJson, scratch, write } from '../support/files';
import { releasedWorkspace } from '../support/fixtures';
import { replyByContent, SOURCES, scoresOf } from '../support/releases';
import { coreOn, openWorkspace } from '../support/workspace';

const itemsAt = async (path: string) => (await recognise(path, 'dataset')).dataset?.items ?? [];

async function curating(source: (folder: string) => string, answer?: Parameters<typeof openWorkspace>[0]) {
  const opened = await openWorkspace(answer);
  const { call, folder } = opened;
  const path = source(join(folder, 'tc'));
  const { name: dataset } = (await call('datasets.import', { path, questionsOnly: true })).dataset;
  return {
    ...opened,
    dataset,
    reject: (...items: string[]) => call('curation.decide', { dataset, items, decision: 'reject' }),
    freeze: (version: string, ...rules: string[]) =>
      call('release.freeze', { dataset, version, waivers: rules.map((rule) => ({ rule, reason: 'On purpose' })) }),
    exported: (version?: string, media = true) =>
      call('release.export', { dataset, version, media, out: folder, within: true }),
    found: async (rule: string) =>
      (await call('curation.validate', { dataset })).findings.filter((own) => own.rule === rule),
  };
}

const compass = (folder: string) => SOURCES.tempcompass(folder).path;
const quiz = (folder: string) => choiceDataset(folder, 3);

describe('pairs and grading questions', () => {
  test('the questions after a rejected one keep their pairs, in a release and in exported results', async () => {
    const { call, folder, dataset, reject, freeze, exported, run } = await curating(compass, replyByContent);
    await reject('multi-choice/7/direction/1');
    await freeze('v1');
    const { path } = await exported('v1');
    expect(readJson(join(path, 'questions/multi-choice.json'))[7].direction).toEqual([
      { question: expect.stringContaining('Which way, 0?'), answer: 'A. left' },
      {
        ...{ question: expect.stringContaining('Which way, 2?'), answer: 'A. left' },
        framejudge: { conflict: { set: '7', match: 'direction/2' } },
      },
    ]);

    const { id } = await run({ dataset, tasks: ['multi-choice'], frames: 2, judge: null });
    await call('runs.export', { run: id, format: 'predictions', out: join(folder, 'results') });
    const [home] = (await call('runs.report', { run: id })).tasks;
    expect(home?.sets?.total).toBe(2);
    expect((await call('score', { path: join(folder, 'results') })).tasks[0]?.sets).toEqual(home?.sets);
  });

  test('captions graded on a rejected question are an error, until one repair grades them on the next', async () => {
    const { call, dataset, reject, freeze, exported, found } = await curating(compass);
    await reject('multi-choice/7/direction/0');
    const fault = { severity: 'error', fix: 'relink-captions', other: 'multi-choice/7/direction/1' };
    expect(await found('wrong-check')).toMatchObject([fault, fault, fault]);
    expect(await call('curation.check', { dataset, item: 'captioning/7/direction/0' })).toMatchObject([fault]);
    await expect(freeze('v1')).rejects.toThrow(/wrong-check: 3 errors.*direction\/0, which is rejected/);

    const gradedOn = async (version: string) =>
      (await itemsAt((await exported(version)).path)).find(({ check }) => check)?.check?.question;
    await freeze('waived', 'wrong-check');
    expect(await gradedOn('waived')).toBe('Which way, 0?');
    await call('curation.fix', { dataset, fix: 'relink-captions' });
    await freeze('v1');
    expect(await gradedOn('v1')).toBe('Which way, 1?');

    await reject('multi-choice/7/direction/1', 'multi-choice/7/direction/2');
    expect((await found('wrong-check')).map(({ fix }) => fix)).toEqual([undefined, undefined, undefined]);
  });

  test('a damaged field of ours leaves its item out with a finding, and is never ignored', async () => {
    const record = { question: 'Up?', answer: 'yes' };
    const list = [record, { ...record, framejudge: { conflict: 3 } }];
    const path = write(join(scratch(), 'yes_no.json'), { 7: { direction: list } });
    const { dataset } = await recognise(path, 'dataset');
    expect([dataset?.items.length, dataset?.findings[0]?.message]).toEqual([
      1,
      expect.stringContaining('framejudge of 7 / direction / 1'),
    ]);
  });

  test.skipIf(!REFERENCE)(
    'in the real TempCompass too',
    async () => {
      const { call, dataset, reject, freeze, exported, found } = await curating(() => join(REFERENCE, 'tempcompass'));
      expect([...(await found('wrong-check')), ...(await found('empty-question'))]).toEqual([]);
      await reject('multi-choice/1021488277/direction/1', 'multi-choice/1021488277_reverse/direction/0');
      expect((await found('wrong-check')).length).toBe(4);
      await call('curation.fix', { dataset, fix: 'relink-captions' });
      await freeze('v1', 'missing-media', 'duplicate-item');
      const items = await itemsAt((await exported('v1', false)).path);
      const inSet = (task: string) => items.filter((own) => own.task === task && own.conflict?.set === '1021488277');
      const pairs = Map.groupBy(inSet('multi-choice'), ({ conflict }) => conflict?.match);
      expect([...pairs.values()].map((own) => own.map(({ question }) => question))).toEqual([
        ['What is happening in the video?'],
        ['What can be observed in the video?', 'What can be observed in the video?'],
        ['What action is taking place in the video?'],
      ]);
      expect((inSet('captioning').at(-1) as Item).check?.question).toBe('What action is taking place in the video?');
    },
    120_000,
  );
});

describe('what a layout cannot hold', () => {
  test('a choice item with no question is refused, and is not lost if that is waived', async () => {
    const { call, dataset, freeze, exported } = await curating(quiz);
    await call('curation.edit', { dataset, item: 'q1', edit: { question: '' } });
    await expect(freeze('v1')).rejects.toThrow('empty-question: 1 error');
    await freeze('v1', 'empty-question');
    expect(await itemsAt((await exported('v1')).path)).toHaveLength(3);
  });

  test('an alert with no key is refused, where it would come back as "no"', async () => {
    const { call, dataset, freeze } = await curating((folder) => SOURCES.streamgaze(folder).path);
    await call('curation.edit', { dataset, item: 'proactive_gaze_triggered_alert/0/0/1', edit: { key: null } });
    await expect(freeze('v1')).rejects.toThrow('proactive_gaze_triggered_alert/0/0/1 (its key');
    expect(await call('release.list', { dataset })).toEqual([]);
  });

  test('subtitles go with their video, and a rejected reference answer is not judged against', async () => {
    const { folder, call, server, bring } = await openWorkspace(replyByContent);
    const { name: dataset } = (await call('datasets.import', SOURCES.videoautobench(join(folder, 'in')))).dataset;
    await call('curation.decide', { dataset, items: ['rejected/q0'], decision: 'reject' });
    await call('release.freeze', { dataset, version: 'v1' });
    const release = { dataset, version: 'v1', out: folder, within: true };
    const { tasks } = await scoresOf(call, await bring((await call('release.export', release)).path));
    expect(tasks.map(({ total }) => total)).toEqual([3, 4]);
    expect(server.callsTo('m').filter(({ text }) => text.includes('Mind the step.'))).toHaveLength(2);
    write(join(folder, 'library/a.srt'), '1\n00:00:01,000 --> 00:00:02,000\nOther words.\n');
    await expect(call('release.export', release)).rejects.toThrow('a.srt has changed');
  });

  test('a picture that is only on the web keeps its address, and its row', async () => {
    const row = { image_url: 'https://pictures.invalid/a?size=2', question: 'Which?', answer: 'red', tags: 'x' };
    const { freeze, exported } = await curating((folder) => write(join(folder, 'web.jsonl'), jsonLines([row])));
    await freeze('v1');
    const { path, warnings } = await exported('v1');
    expect([warnings, (await itemsAt(path))[0]?.media.url]).toEqual([[], row.image_url]);
  });
});

describe('prompts, name and version', () => {
  const PROMPT = 'Look twice. {question}';

  async function released() {
    const home = await curating(quiz);
    write(join(home.workspace, 'prompts/custom-choice.txt'), `${PROMPT}\n`);
    write(join(home.workspace, 'prompts/make-record.txt'), 'No run of this dataset uses this one.');
    await home.call('release.freeze', { dataset: home.dataset, version: '1.0', licence: 'CC0' });
    rmSync(join(home.workspace, 'prompts'), { recursive: true });
    const out = join(home.folder, 'download');
    await home.call('release.export', { dataset: home.dataset, version: '1.0', out });
    return { ...home, out };
  }

  test('reach a run elsewhere, before that workspace’s own prompt, and go on into the next release', async () => {
    const { out } = await released();
    const { call, workspace, server, run } = await openWorkspace();
    write(join(workspace, 'prompts/custom-choice.txt'), 'Mine. {question}');
    const { dataset, findings } = await call('datasets.import', { path: out });
    expect(dataset).toMatchObject({
      name: 'quiz-1.0',
      release: { name: 'quiz', version: '1.0', licence: 'CC0', prompts: ['custom-choice'] },
    });
    expect(findings).toMatchObject([{ rule: 'own-prompt' }]);
    const { settings } = await run({ dataset: dataset.name, limit: 1 });
    expect(server.seen[0]?.text).toContain('Look twice. Question 0?');
    expect(settings.prompts).toEqual({ 'custom-choice': expect.stringMatching(/^dataset /) });
    expect(await call('release.freeze', { dataset: dataset.name, version: 'v2' })).toMatchObject({
      licence: 'CC0',
      prompts: { 'custom-choice': PROMPT },
    });
  });

  test('are found from the question file and in a zip, but not from another file in the folder', async () => {
    const { out, folder } = await released();
    const entries = walk(out).map((name) => [`top/${name}`, diskFile(join(out, name)).bytes()]);
    const zip = write(join(folder, 'release.zip'), Buffer.from(zipSync(Object.fromEntries(entries))));
    const other = write(join(out, 'mine.jsonl'), diskFile(join(out, 'items.jsonl')).text());
    const versionAt = async (path: string) => (await recognise(path, 'dataset')).dataset?.manifest?.version;
    expect(await Promise.all([join(out, 'items.jsonl'), zip, other].map(versionAt))).toEqual(['1.0', '1.0', undefined]);
  });

  test('a changed prompt is a change, and one file says that it has no place for it', async () => {
    const { call, dataset, folder } = await released();
    expect((await call('release.changes', { dataset, offset: 0, limit: 9 })).rows).toMatchObject([
      { id: 'prompts/custom-choice.txt', fields: [{ before: PROMPT }] },
    ]);
    const { warnings } = await call('release.export', { dataset, version: '1.0', out: join(folder, 'rows.jsonl') });
    expect(warnings).toEqual([expect.stringContaining('custom-choice')]);
  });

  test.each([
    [{ prompts: { '../../models': 'x' } }, 'which this FrameJudge lacks'],
    [{ prompts: { 'custom-choice': 'No place for it.' } }, 'must hold {question}'],
    [{ prompts: { 'custom-choice': { file: 'prompt.txt' } } }, 'prompts.custom-choice is not as it was exported'],
  ])('a release.json with %j is refused', async (fields, message) => {
    const folder = scratch();
    write(join(folder, 'items.jsonl'), jsonLines([{ media: 'a.mp4', question: 'Up?', answer: 'yes' }]));
    const card = { dataset: 'quiz', benchmarkTitle: 'Own questions', version: 'v1', licence: null };
    write(join(folder, 'release.json'), { ...card, ...fields });
    await expect(recognise(folder, 'dataset')).rejects.toThrow(message);
  });

  test('a version that was frozen in format 6 exports and verifies, and says which prompts it lacks', async () => {
    const folder = scratch();
    const workspace = releasedWorkspace('format-6', folder);
    write(join(workspace, 'prompts/custom-choice.txt'), PROMPT);
    const { call } = coreOn(workspace);
    const { path, warnings } = await call('release.export', { dataset: 'fx', version: 'v1', out: join(folder, 'out') });
    expect(warnings[0]).toMatch(/frozen without its prompts.*custom-choice/);
    expect(await call('release.verify', { path })).toMatchObject({ changed: [], missing: [], unlisted: [] });
    expect((await call('datasets.import', { path })).dataset).toMatchObject({ name: 'fx-v1', items: 3, missing: 0 });
  });
});
