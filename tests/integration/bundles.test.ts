import { cpSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { numberOf, tempCompassFolder } from '../support/datasets';
import { jsonLines, scratch, write } from '../support/files';
import { releasedWorkspace } from '../support/fixtures';
import { needleSet, ON_TARGET, turnOf, zoom } from '../support/pictures';
import { machine, quizRows, resultsOf, TEXT_ONLY, usualAnswer, writeQuiz } from '../support/transfer';
import { numberedVideo } from '../support/videos';
import { coreOn, openWorkspace } from '../support/workspace';

type Opened = Awaited<ReturnType<typeof openWorkspace>>;

const PRICED = { m: { price: { input: 1000, output: 0 } }, judge: { price: { input: 0, output: 0 } } };
const textOf = (path: string) => gunzipSync(readFileSync(path)).toString();
const bundleOf = async ({ call }: Opened, runs: number[]) =>
  (await call('bundle.write', { runs, out: join(scratch(), 'runs.fjbundle') })).path;
const bring = async ({ call }: Opened, path: string, more = {}) => {
  const report = await call('import', { path, ...more });
  if (!('bundle' in report)) throw new Error('It was not taken for a bundle.');
  return report;
};
// biome-ignore lint/suspicious/noExplicitAny: a forged line may hold anything.
const forged = (path: string, change: (line: any) => unknown) => {
  const lines = textOf(path)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  lines.forEach(change);
  return write(join(scratch(), 'forged'), gzipSync(jsonLines(lines)));
};
async function reproduce({ call }: Opened, run: object, more = {}) {
  const [id] = (await call('reproduce.start', { runs: [run as never], ...more })).ids;
  return { ...(await call('runs.wait', { run: id })), report: await call('reproduce.report', { run: id }) };
}

describe('a bundle', () => {
  test('gives the same table in a new workspace, with no model, no media and no call, and only once', async () => {
    const author = await machine(quizRows(), PRICED);
    // The second run takes some replies from the cache.
    const ids = [
      (await author.run({ limit: 5, system: 'Be brief.' })).id,
      (await author.run({ system: 'Be brief.' })).id,
    ];
    ids.push((await author.run({ repeats: 2, circular: true, step: 3, label: 'ours' })).id);
    await author.call('labels.set', {
      run: ids[1],
      item: 'q0',
      change: { overrule: 'correct', note: 'The key is wrong.' },
    });
    const path = await bundleOf(author, ids);
    expect((await bring(author, path)).runs.map(({ id, isNew }) => [id, isNew])).toEqual(ids.map((id) => [id, false]));

    const reader = await openWorkspace(undefined, {});
    expect(await bring(reader, path, { dryRun: true })).toMatchObject({ dry_run: true, dataset: { items: 8 } });
    expect(await reader.call('datasets.list', {})).toEqual([]);
    const { runs, dataset, findings } = await bring(reader, path);
    expect([dataset.missing, findings]).toEqual([4, []]);
    for (const [index, { id }] of runs.entries())
      expect(await resultsOf(reader.call, id)).toEqual(await resultsOf(author.call, ids[index]));
    const table = async ({ call }: Opened) => (await call('compare.runs', { runs: [2, 3] })).runs;
    expect(await table(reader)).toEqual(await table(author));
    expect((await reader.call('labels.list', { run: 2 }))[0]).toMatchObject({
      overrule: 'correct',
      note: 'The key is wrong.',
    });

    const before = await reader.call('runs.list', {});
    expect((await bring(reader, path)).runs.some(({ isNew }) => isNew)).toBe(false);
    expect(await reader.call('runs.list', {})).toEqual(before);
    const third = await openWorkspace();
    await bring(third, await bundleOf(reader, [2]));
    expect(await resultsOf(third.call, 1)).toEqual(await resultsOf(author.call, ids[1]));

    // Two videos swap names, and are still found by their content.
    const media = scratch();
    for (const [from, to] of [
      [0, 1],
      [1, 0],
      [2, 2],
      [3, 'renamed'],
    ])
      cpSync(join(author.folder, `data/v${from}.mp4`), join(media, `v${to}.mp4`));
    await reader.call('datasets.relink', { dataset: 'quiz', path: media });
    const { rows } = await reader.call('datasets.media', { dataset: 'quiz', offset: 0, limit: 9 });
    expect(rows.map((row) => row.path.slice(media.length + 1))).toEqual(['v1.mp4', 'v0.mp4', 'v2.mp4', 'vrenamed.mp4']);
    expect(reader.server.seen).toEqual([]);
  });

  test('holds no key, folder or unasked question, even where names, ids and errors are made of them', async () => {
    const [folder, key] = [join(scratch(), 'Ann Lee', 'secret project'), 'sk-live-0123456789abcdefghij'];
    const rows = quizRows().map((row) => ({
      ...row,
      id: `${folder}/${row.id}`,
      media: join(folder, String(row.media)),
      origin: '/srv/ann/raw.csv',
    }));
    const models = {
      m: { api_key: key, model: `${folder}/step-9`, extra_body: { gateway: 'open sesame 42' } },
      judge: { model: `${folder}/judge` },
    };
    const author = await openWorkspace(
      (seen) => usualAnswer({ ...seen, model: seen.model.endsWith('judge') ? 'judge' : 'm' }),
      models,
    );
    author.server.takes = ['gateway'];
    const dataset = await author.bring(
      writeQuiz(folder, [...rows, { ...rows[0], id: 'held', question: 'Held back?' }]),
    );
    renameSync(join(folder, 'v2.mp4'), join(folder, 'gone.mp4'));
    const { id } = await author.run({
      dataset,
      judge: 'judge',
      frames: 1,
      limit: 8,
      circular: true,
      system: `Use ${key}.`,
    });
    await author.call('labels.set', {
      run: id,
      item: rows[0].id,
      change: { overrule: 'correct', note: `See ${author.workspace}/notes.txt` },
    });
    const path = await bundleOf(author, [id]);
    for (const secret of [
      key,
      'sesame',
      'Ann Lee',
      'secret project',
      '/srv/ann',
      author.folder,
      'framejudge-test',
      'Held back',
    ])
      expect(textOf(path)).not.toContain(secret);
    const reader = await openWorkspace();
    expect((await bring(reader, path)).findings).toEqual([]);
    const { sheet } = await resultsOf(reader.call, 1);
    expect(sheet).toEqual((await resultsOf(author.call, id)).sheet);
    expect([sheet.set_by_hand, sheet.tasks.custom.failed, sheet.tasks.custom.unread]).toEqual([1, 2, 0]);
  });

  test('carries a benchmark with code, a search under whole paths, and a benchmark file with its subtitles', async () => {
    const author = await openWorkspace((seen) =>
      !seen.body.tools ? 'A' : turnOf(seen) ? '<answer>red</answer>' : zoom(ON_TARGET),
    );
    const own = join(author.folder, 'own');
    writeQuiz(
      own,
      quizRows()
        .slice(0, 2)
        .map((row) => ({ ...row, subtitles: 'v0.srt' })),
    );
    write(join(own, 'v0.srt'), '1\n00:00:00,000 --> 00:00:01,000\nMind the cart\n');
    const file = write(
      join(own, 'own.yaml'),
      `id: own\nsource: {questions: quiz.jsonl}\nfields: {subtitles: subtitles}\nsolver: {prompt: "Look. {question}", subtitles: true}\nmetrics: [{name: mine, headline: true}]`,
    );
    const needles = await needleSet(join(author.folder, 'needles'), [
      { image_path: join(author.folder, 'needles/scene.png') },
    ]);
    const ids: number[] = [];
    for (const path of [tempCompassFolder(join(author.folder, 'tc')), needles, file])
      ids.push((await author.run({ dataset: await author.bring(path), frames: 1 })).id);
    const path = await bundleOf(author, ids);
    expect(textOf(path)).not.toContain(author.folder);
    const reader = await openWorkspace();
    expect((await bring(reader, path, { videos: own })).findings).toEqual([]);
    for (const id of ids)
      expect((await resultsOf(reader.call, id)).sheet).toEqual((await resultsOf(author.call, id)).sheet);
    expect((await reproduce(reader, { run: 3 })).report.reproduced).toBe(true);
    expect(reader.server.seen[0].text).toMatch(/Mind the cart[\s\S]*Look\. Question/);
  });

  test('carries the runs of a format 6 workspace', async () => {
    const folder = scratch();
    const [{ call }, reader] = [coreOn(releasedWorkspace('format-6', folder)), await openWorkspace()];
    const ids = (await call('runs.list', {})).map(({ id }) => id);
    const { path } = await call('bundle.write', { runs: ids, out: join(folder, 'old') });
    expect(textOf(path)).not.toContain('framejudge-test');
    const { runs, findings } = await bring(reader, path);
    expect([runs.length, findings]).toEqual([ids.length, []]);
    for (const { id, name } of runs)
      expect(await resultsOf(reader.call, id)).toEqual(
        await resultsOf(call, (await call('runs.find', { run: name })).id),
      );
  });

  test('names no file, address or cached reply of its reader’s', async () => {
    const [author, reader] = [await machine(), await machine()];
    const honest = await bundleOf(author, [(await author.run(TEXT_ONLY)).id]);
    const bought = author.server.seen.length;
    const secret = numberedVideo(join(reader.folder, 'private.mp4'), { frames: 20 });
    const prying = forged(honest, ({ item, medium, run }) => {
      if (item) item.media.name = secret;
      if (medium) Object.assign(medium, { name: secret, path: secret, info: { subtitles: secret } });
      if (run)
        Object.assign(run.head.settings, {
          allowed: { remoteImages: true },
          textOnly: undefined,
          gaze: { ring: {}, overlayVideos: reader.folder },
        });
    });
    const [{ id }] = (await bring(reader, prying)).runs;
    const { dataset, settings } = await reader.call('runs.get', { run: id });
    expect(settings.gaze).toEqual({ overlay: true, ring: {} });
    expect(await reader.call('runs.plan', { dataset })).toMatchObject({ items: 8, missing: 8, subtitles: null });
    await expect(reproduce(reader, { run: id })).rejects.toThrow(/a bundle holds neither/);

    const [checkpoint] = (
      await bring(
        reader,
        forged(
          honest,
          ({ run }) =>
            run &&
            Object.assign(run.head, { model: 'hf:some/one' }) &&
            Object.assign(run.head.settings.model, { model: 'x' }),
        ),
      )
    ).runs;
    await expect(reproduce(reader, { run: checkpoint.id })).rejects.toThrow(/your model config lacks/);
    await expect(reader.call('runs.resume', { run: checkpoint.id })).rejects.toThrow(/came from a bundle/);

    // The author's own config, under which equal requests have equal keys.
    const twin = await machine();
    write(twin.config, readFileSync(author.config));
    await bring(twin, honest);
    expect(
      (await twin.call('runs.plan', { dataset: 'quiz', model: 'm', judge: null, frames: 1, ...TEXT_ONLY })).estimate,
    ).toMatchObject({ requests: 8, stored: 0 });
    expect([author.server.seen.length, reader.server.seen]).toEqual([bought, []]);

    // The reader's own judge may rule on its replies.
    await reader.call('runs.resume', { run: checkpoint.id, judge: 'judge2' });
    await reader.call('runs.wait', { run: checkpoint.id });
    expect(reader.server.seen.map(({ model }) => model)).toEqual(['judge2', 'judge2']);
  });

  test('that is damaged, newer or malformed is refused whole, and one with other figures says so', async () => {
    const author = await machine();
    const path = await bundleOf(author, [(await author.run()).id]);
    const reader = await openWorkspace();
    const faulty: [string, RegExp][] = [
      [write(join(scratch(), 'cut'), readFileSync(path).subarray(0, -9)), /damaged or cut short/],
      [forged(path, (line) => line.version && line.version++), /newer FrameJudge/],
      [
        forged(path, ({ call }) => call?.media[0] && Object.assign(call.media[0], { fingerprint: '../../x' })),
        /line \d+: media.0.fingerprint is wrong/,
      ],
      [forged(path, ({ item }) => item && Object.assign(item, { options: 7 })), /line 3: options is wrong/],
      [forged(path, ({ run }) => run?.items.push('q99')), /do not fit each other/],
      [forged(path, ({ run }) => run && Object.assign(run.head.judge, { prompts: {} })), /cannot be scored/],
      [
        forged(path, ({ dataset }) => dataset && Object.assign(dataset, { benchmark: 'unheard-of' })),
        /does not know the benchmark/,
      ],
    ];
    for (const [file, message] of faulty) await expect(bring(reader, file)).rejects.toThrow(message);
    expect(await reader.call('datasets.list', {})).toEqual([]);
    const boasting = forged(path, ({ run }) => run && Object.assign(run.figures, { headline: 99 }));
    expect((await bring(reader, boasting)).findings[0].message).toMatch(/headline is 62.5, not 99/);
    await expect(author.call('bundle.write', { runs: [1], out: author.quiz })).rejects.toThrow('--force');
  });
});

test('a reproduction asks everything afresh within its budget, goes on, and shows what differs', async () => {
  const author = await machine();
  write(join(author.workspace, 'prompts/judge-verdict.txt'), 'Own words. {question} {truth} {reply}');
  const { id } = await author.run({ start: 2, system: 'Be brief.' });
  const path = forged(await bundleOf(author, [id]), ({ run }) => run && Object.assign(run.versions, { ffmpeg: '4.0' }));
  const reader = await openWorkspace(usualAnswer, PRICED);
  const [{ id: run }] = (await bring(reader, path)).runs;
  await expect(reader.call('reproduce.plan', { runs: [{ run }] })).rejects.toThrow(
    /3 files that are not here.*--videos/,
  );
  // The dataset's own files join the bundle's items, and are more than those.
  expect(await reader.bring(author.quiz)).toBe('quiz');
  expect((await reader.call('reproduce.plan', { runs: [{ run }] })).estimate.requests).toBeGreaterThanOrEqual(6);

  const stopped = await reproduce(reader, { run }, { budget: 2.5, concurrency: 1 });
  expect(stopped).toMatchObject({ status: 'stopped', errorCode: 'budget-reached' });
  const same = await reproduce(reader, { run });
  expect([same.id, reader.server.callsTo('m').length]).toEqual([stopped.id, 6]);
  expect(same.report).toMatchObject({
    reproduced: true,
    total: 6,
    items: [],
    reworded: 0,
    media: [],
    versions: [{ name: 'ffmpeg', original: '4.0' }],
  });
  expect(same.report.settings.map(({ name }) => name)).toEqual(['model.server', 'judge.server']);
  const texts = ({ server }: Opened) => server.seen.map(({ text }) => text).sort();
  expect(texts(reader)).toEqual(texts(author));

  reader.server.answer = (seen) => (seen.model === 'm' && numberOf(seen) === 4 ? 'B' : usualAnswer(seen));
  const { report } = await reproduce(reader, { run });
  expect(reader.server.callsTo('m')).toHaveLength(12);
  expect(report).toMatchObject({
    reproduced: false,
    items: [{ id: 'q4', original: { outcome: 'correct', read: 'A' }, now: { outcome: 'wrong', read: 'B' } }],
  });
  expect(report.figures[0]).toEqual({ name: 'headline', original: 66.67, now: 50 });
});
