// A release whose hidden videos come without their keys, and the submissions that are scored against those.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { walk } from '../../src/main/formats/source';
import { type Item, splitOptions } from '../../src/shared/items';
import { withOptionsSorted } from '../../src/shared/rotation';
import { cliJson } from '../support/cli';
import { filesHolding, jsonLines, readLines, scratch, write } from '../support/files';
import { releasedWorkspace, rowsOf, withDatabase } from '../support/fixtures';
import type { Seen } from '../support/model-server';
import { canvas } from '../support/pictures';
import { replyByContent, SOURCES, scoresOf } from '../support/releases';
import { coreOn, openWorkspace } from '../support/workspace';

const OPTIONS = ['red', 'green', 'blue', 'None of the above'];

/** Two questions on each picture. All that is not asked says which picture it is of, and the key is always A. */
const rowsOn = (numbers: number[]) =>
  numbers.flatMap((n) =>
    [0, 1].map((k) => ({
      ...{
        id: `secret${n}x-${k}`,
        media: `secret${n}x.png`,
        question: `Colour ${k} of ${n}?`,
        options: OPTIONS,
        answer: 'A',
      },
      ...{ tags: [`secret${n}x`], reason: `secret${n}x`, group: `secret${n - (n % 2)}x` },
      framejudge: {
        target: [1, 1, 9, 9],
        meta: { note: `secret${n}x` },
        facets: { kind: `secret${n}x` },
        subgroup: `secret${n}x`,
      },
    })),
  );
const range = (from: number, to: number) => Array.from({ length: to - from }, (_, n) => from + n);
/** Right on each picture's first question alone. */
const halfRight = ({ text }: Seen) => (text.includes('Colour 0') ? 'red' : 'blue');

async function authors(rows: object[] = rowsOn(range(0, 10))) {
  const home = await openWorkspace(halfRight);
  const source = join(home.folder, 'source');
  for (const n of range(0, 20))
    write(
      join(source, `secret${n}x.png`),
      await canvas(10 + n, 10, 'red')
        .png()
        .toBuffer(),
    );
  const load = (now: object[]) =>
    home.call('datasets.import', { path: write(join(source, 'quiz.jsonl'), jsonLines(now)) });
  await load(rows);
  const dataset = 'quiz';
  const freeze = async (version: string, more = {}) => {
    const waivers = (await home.call('release.card', { dataset })).card.errors.map(({ rule }) => ({
      rule,
      reason: 'Fine',
    }));
    return home.call('release.freeze', { dataset, version, waivers, ...more });
  };
  const exported = async (more = {}) => (await home.call('release.export', { dataset, out: scratch(), ...more })).path;
  /** The pictures' numbers. */
  const hiddenIn = async (version?: string) => {
    const withheld = readLines(join(await exported({ version, media: false }), 'items.jsonl')).filter(
      ({ answer }) => !answer,
    );
    return [...new Set(withheld.map(({ question }) => Number(/(\d+)\?/.exec(question)?.[1])))].sort((a, b) => a - b);
  };
  return { ...home, source, dataset, load, freeze, exported, hiddenIn };
}

test('no format holds anything of a hidden item but what is asked', async () => {
  const { call, dataset, freeze, exported, hiddenIn } = await authors();
  expect((await freeze('v1', { hide: 40 })).hidden).toEqual({ share: 40, seed: 0, items: 8, media: 4 });
  const hidden = await hiddenIn('v1');
  const open = range(0, 10).filter((n) => !hidden.includes(n));
  // A set is hidden whole.
  expect(hidden.map((n) => n ^ 1).sort()).toEqual(hidden);
  for (const n of [hidden[0], open[0]]) {
    await call('curation.edit', { dataset, item: `secret${n}x-0`, edit: { key: 'B' } });
    await call('curation.decide', { dataset, items: [`secret${n}x-1`], decision: 'reject', note: `secret${n}x` });
  }
  const card = await freeze('v2');
  expect(card).toMatchObject({ changes: { changed: 1, removed: 1 }, tasks: [{ keys: { A: 10, B: 1 } }] });
  for (const more of [
    { version: undefined },
    {},
    ...['huggingface', 'lmms-eval', 'vlmevalkit'].map((format) => ({ format })),
  ]) {
    const path = await exported({ version: 'v2', ...more });
    expect(hidden.flatMap((n) => filesHolding(path, `secret${n}x`))).toEqual([]);
    expect(filesHolding(path, `secret${open[0]}x`)).toContain('version' in more ? 'items.jsonl' : 'CHANGES.md');
  }
  await expect(exported({ version: 'v2', out: join(scratch(), 'one.jsonl') })).rejects.toThrow('Export a folder');
  expect(readLines(join(await exported({ keys: 'all' }), 'items.jsonl')).filter(({ answer }) => answer)).toHaveLength(
    18,
  );
});

test("an export is the same, byte for byte, whatever the hidden keys and their options' order are", async () => {
  const [one, other] = [await authors(), await authors()];
  await one.freeze('v1', { hide: 40, seed: 7 });
  const hidden = await one.hiddenIn('v1');
  const changed = rowsOn(range(0, 10)).map((row, index) =>
    hidden.includes(index >> 1)
      ? { ...row, options: OPTIONS.toReversed(), answer: 'ABCD'[index % 4], tags: ['other'] }
      : row,
  );
  await other.load(changed);
  await other.freeze('v1', { hide: 40, seed: 7 });
  const secret = 'the same secret';
  for (const { workspace } of [one, other])
    withDatabase(workspace, (db) => db.prepare('UPDATE split_secrets SET secret = ?').run(secret));
  // A release that is out must get the same ids and option order from every later FrameJudge.
  const { id, options } = readLines(join(await one.exported({ version: 'v1' }), 'items.jsonl')).at(-1);
  expect([id, ...options].join()).toMatchInlineSnapshot(`"hidden-b0e54cb67787002a,blue,green,red,None of the above"`);
  for (const format of ['all', 'lmms-eval']) {
    const [a, b] = await Promise.all(
      [one, other].map(async ({ exported }) => {
        const path = await exported({ version: 'v1', format });
        expect(filesHolding(path, secret)).toEqual([]);
        // Two files tell when it was frozen.
        return walk(path).map((name) => [
          name,
          readFileSync(join(path, name), 'latin1').replace(/"frozenAt": \d+|.*release\.json/g, ''),
        ]);
      }),
    );
    expect(a).toEqual(b);
  }
});

test('a video stays on its side in later versions, under any name', async () => {
  const { call, dataset, source, load, freeze, exported, hiddenIn } = await authors();
  await freeze('v1', { hide: 40 });
  const first = await hiddenIn('v1');
  const grown = rowsOn(range(0, 20));
  await load(grown);
  // The next version may hide any of the new ones.
  expect(await hiddenIn()).toEqual([...first, ...range(10, 20)]);
  await freeze('v2', { seed: 5 });
  const second = await hiddenIn('v2');
  expect([second.length, second.filter((n) => n < 10)]).toEqual([8, first]);
  copyFileSync(join(source, `secret${first[0]}x.png`), join(source, 'copy.png'));
  await load([...grown, { id: 'copy', media: 'copy.png', question: 'Colour of 99?', answer: 'red' }]);
  await freeze('v3', { hide: 0 });
  expect(await hiddenIn('v3')).toEqual([...second, 99]);
  expect(await hiddenIn()).toEqual([...second, 99]);
  await freeze('v4', { hide: 100 });
  expect(await hiddenIn('v4')).toEqual([...second, 99]);

  const open = range(0, 10).find((n) => !first.includes(n));
  await load([
    ...grown,
    { id: 'both', media: [`secret${first[0]}x.png`, `secret${open}x.png`], question: 'Same?', answer: 'no' },
  ]);
  await expect(freeze('v5')).rejects.toThrow('Hidden and public questions now share a video or a set');
  expect(await call('release.list', { dataset })).toHaveLength(4);
  await exported({ version: 'v1' });
});

test.each(['frozen', 'exported'])(
  'keys that were %s are hidden only on the word that they were never published',
  async (how) => {
    const { freeze, exported, hiddenIn } = await authors();
    await (how === 'frozen' ? freeze('v0') : exported({ format: 'huggingface' }));
    await expect(freeze('v1', { hide: 40 })).rejects.toThrow('No video can be hidden');
    await freeze('v1', { hide: 40, unpublished: true });
    await freeze('v2');
    expect(await hiddenIn('v2')).toHaveLength(4);
    if (how === 'frozen')
      await expect(exported({ version: 'v0' })).rejects.toThrow('8 items that a later version hides');
  },
);

test('a run of the public release leaves the hidden items out, and its submission is scored on them', async () => {
  const { call, bring, dataset, workspace, freeze, exported } = await authors();
  await freeze('v1', { hide: 40 });
  const user = await openWorkspace(halfRight);
  const flags = ['--judge-model', 'judge', '--workspace', user.workspace];
  const { json: sheet } = await cliJson(['run', await exported({ version: 'v1', format: 'huggingface' }), ...flags]);
  expect(sheet).toMatchObject({ withheld: 8, left_out: 0, headline: 50, tasks: { custom: { total: 12, unread: 0 } } });
  expect(user.server.seen.map(({ model }) => model)).toEqual(Array(20).fill('m'));
  expect((await user.call('runs.list', {}))[0]?.overall).toMatchObject({ total: 12, correct: 6 });
  expect(
    (await user.call('curation.validate', { dataset: 'quiz-v1' })).findings.filter(({ item }) =>
      item?.startsWith('hidden'),
    ),
  ).toEqual([]);

  const half = { tasks: { custom: { total: 8, correct: 4 } } };
  expect(
    (await cliJson(['release', 'score', dataset, 'v1', sheet.submission, '--workspace', workspace])).json,
  ).toMatchObject(half);
  const rows = readLines(sheet.submission);
  const sent = (kept: object[]) => write(join(scratch(), 'm.jsonl'), jsonLines(kept));
  const score = (paths: string[]) => call('release.score', { dataset, version: 'v1', paths });
  expect(await score([sent(rows.slice(3))])).toMatchObject({ missing: 3, tasks: [{ total: 8, failed: 3 }] });
  expect(await score([sent(rows.slice(3)), sent(rows.slice(0, 3))])).toMatchObject({ tasks: [{ correct: 4 }] });
  await expect(score([sent([...rows, rows[0]])])).rejects.toThrow('has two predictions');
  await expect(score([sent([{ id: 'x', prediction: 'A' }])])).rejects.toThrow('none of its ids');

  const keys = await exported({ version: 'v1', keys: 'private' });
  expect(await call('score', { path: sent(rows), dataset: keys })).toMatchObject({ tasks: [{ total: 8, correct: 4 }] });
  await bring(keys);
  const { runs } = await call('datasets.import', { path: sent(rows) });
  expect(await call('runs.report', { run: runs[0]?.id as number })).toMatchObject({
    tasks: [{ total: 8, correct: 4 }],
  });
});

test.each(['tempcompass', 'streamgaze', 'videoautobench'] as const)(
  '%s: the public release and the private keys ask alike',
  async (benchmark) => {
    const [home, user] = [await openWorkspace(replyByContent), await openWorkspace(replyByContent)];
    const dataset = (await home.call('datasets.import', SOURCES[benchmark](join(home.folder, 'source')))).dataset.name;
    const waivers = (await home.call('release.card', { dataset })).card.errors.map(({ rule }) => ({
      rule,
      reason: 'Fine',
    }));
    const hide = benchmark === 'tempcompass' ? 100 : 50;
    const { hidden, items } = await home.call('release.freeze', { dataset, version: 'v1', hide, waivers });
    const exported = async (keys: 'public' | 'private') => {
      const { path, warnings } = await home.call('release.export', { dataset, version: 'v1', keys, out: scratch() });
      expect(warnings).toEqual([]);
      return path;
    };
    const imported = await user.call('datasets.import', { path: await exported('public') });
    expect([imported.dataset.benchmark, imported.findings]).toEqual([benchmark, []]);
    const { id: run } = await user.run({ dataset: imported.dataset.name, frames: 2, tools: false });
    const report = await user.call('runs.report', { run });
    expect([report.withheld, report.items.length]).toEqual([hidden?.items, items - (hidden?.items ?? 0)]);

    const keys = await home.bring(await exported('private'));
    const { files } = await user.call('runs.export', { run, format: 'submission', out: scratch() });
    const sent = write(join(scratch(), 'm.jsonl'), readFileSync(files[0] as string));
    const { runs } = await home.call('datasets.import', { path: sent, name: keys });
    await home.call('runs.resume', { run: runs[0]?.id as number, judge: 'judge' });
    await home.call('runs.wait', { run: runs[0]?.id as number });
    const judged = await home.call('runs.report', { run: runs[0]?.id as number });
    expect(judged.headline.value).toBeCloseTo((await scoresOf(home.call, keys)).headline.value, 5);
    expect(judged.items).toHaveLength(hidden?.items as number);
  },
);

test("a format 6 version counts as public, and a purge takes the split's rows", async () => {
  const workspace = releasedWorkspace('format-6', scratch(), false);
  const { call } = coreOn(workspace);
  const request = { dataset: 'fx', version: 'v2', hide: 50 };
  await call('release.export', { dataset: 'fx', format: 'huggingface', media: false, out: scratch() });
  await expect(call('release.freeze', request)).rejects.toThrow('earlier version');
  await call('release.freeze', { ...request, unpublished: true });
  expect(rowsOf(workspace).split_secrets).toHaveLength(1);
  await call('removed.purge', {
    kind: 'dataset',
    id: (await call('datasets.remove', { dataset: 'fx' })).id,
    confirmed: true,
  });
  expect(rowsOf(workspace)).toMatchObject({ split_secrets: [], exported_keys: [] });
});

test('sorted options keep their meaning, and no trace of their order', () => {
  const question = 'Which?\nA. up\nB. down\nC. Both A and B\nD. None of the above';
  const item = { kind: 'choice', ...splitOptions(question), key: 'C', source: { question, answer: 'C' } } as Item;
  expect(withOptionsSorted(item, (text) => text)).toMatchObject({
    key: 'A',
    source: { question: 'Which?\nA. Both B and C\nB. down\nC. up\nD. None of the above' },
  });
});
