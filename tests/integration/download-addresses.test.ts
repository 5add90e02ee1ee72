// Importing any hub data set or web address.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import sharp from 'sharp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { filesUnder } from '../../src/main/store/files';
import { cliJson } from '../support/cli';
import { startHub } from '../support/downloads';
import { filesHolding } from '../support/files';
import { type Files, HUB_TOKEN } from '../support/hub';
import { startBystander } from '../support/network';
import { videoOf } from '../support/published';
import { parquetOf, zipOf } from '../support/saving';
import { openWorkspace } from '../support/workspace';

const tableOn = (...media: string[]) =>
  `media,question,answer\n${media.map((name) => `${name},Is ${name} by day?,yes\n`).join('')}`;

async function opened() {
  const all = await openWorkspace(() => 'yes');
  const { call } = all;
  return {
    ...all,
    async bring(address: string, table?: string) {
      const { path } = await call('downloads.address', { address, table, download: true });
      return (await call('datasets.import', { path })).dataset;
    },
    getAll: (dataset: string) => call('downloads.media', { dataset, download: true }),
    async contentOf(dataset: string) {
      const { rows } = await call('datasets.media', { dataset, offset: 0, limit: 9 });
      return rows.map(({ path }) => readFileSync(path, 'utf8'));
    },
  };
}

test('a hub table is mapped on the command line, and its videos are found in a zip by their bare names', async () => {
  const rows = ['a', 'b'].map((clip) => ({ clip, ask: 'Is it day?', truth: 'yes' }));
  const zip = zipOf({ 'all/a.mp4': videoOf('a'), 'all/b.mp4': videoOf('b') });
  (await startHub()).serve('some/set', {
    'data/test-00000-of-00001.parquet': parquetOf(rows),
    'dataset_infos.json': '{}',
    'videos.zip': zip,
  });
  const { workspace, run } = await opened();
  const map = ['media=clip', 'question=ask', 'answer=truth'].flatMap((pair) => ['--map', pair]);
  const { json } = await cliJson(['import', 'hf:some/set', ...map, '--yes', '--workspace', workspace]);
  expect(json.dataset).toMatchObject({ name: 'set-test', items: 2, missing: 2, downloadable: true });
  expect((await run({ dataset: 'set-test', limit: 1, frames: 1, download: true })).overall.correct).toBe(1);
});

test('of several tables the user chooses one, with all its shards, and each has its own videos', async () => {
  const hub = await startHub();
  const shard = (media: string) => parquetOf([{ media, question: 'Is it day?', answer: 'yes' }]);
  hub.serve('some/set', {
    ...{
      'data/test-00000-of-00002.parquet': shard('test/a.mp4'),
      'data/test-00001-of-00002.parquet': shard('test/b.mp4'),
    },
    ...{
      'train/metadata.csv': tableOn('a.mp4'),
      'train/a.mp4': 'train a',
      'test/a.mp4': 'test a',
      'test/b.mp4': 'test b',
    },
  });
  const { bring, getAll, contentOf } = await opened();
  await expect(bring('hf:some/set')).rejects.toMatchObject({
    message: expect.stringContaining(
      'several tables: data/test.parquet, train/metadata.csv. Name one, as in hf:some/set/data/test.parquet',
    ),
    confirmation: { answers: [{ input: { table: 'data/test.parquet' } }, { input: { table: 'train/metadata.csv' } }] },
  });
  const sets = [
    await bring('hf:some/set', 'data/test.parquet'),
    await bring(`${hub.url}/datasets/some/set/blob/main/train/metadata.csv`),
  ];
  for (const { name } of sets) await getAll(name);
  expect(sets.map(({ name }) => name)).toEqual(['set-test', 'set-train']);
  expect(await Promise.all(sets.map(({ name }) => contentOf(name)))).toEqual([['test a', 'test b'], ['train a']]);
  await expect(bring('hf:no/set')).rejects.toThrow('no/set was not found (HTTP 401). Check the name. If it is private');
});

test('pictures that a hub table holds in itself are imported with it, under any column names', async () => {
  const pictures = await Promise.all(
    ['red', 'blue'].map((background) =>
      sharp({ create: { width: 8, height: 8, channels: 3, background } })
        .png()
        .toBuffer(),
    ),
  );
  const text = (name: string) =>
    ({ name, type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' }) as const;
  const shard = (bytes: Buffer) =>
    new Uint8Array(
      parquetWriteBuffer({
        columnData: [
          { name: 'photo', data: [{ bytes, path: 'x.png' }] },
          { name: 'ask', data: ['Is it red?'] },
          { name: 'answer', data: ['yes'] },
        ],
        schema: [
          ...[
            { name: 'root', num_children: 3 },
            { name: 'photo', num_children: 2, repetition_type: 'OPTIONAL' } as const,
          ],
          ...[{ ...text('bytes'), converted_type: undefined }, text('path'), text('ask'), text('answer')],
        ],
      }),
    );
  (await startHub()).serve(
    'some/set',
    Object.fromEntries(pictures.map((bytes, index) => [`test-0000${index}-of-00002.parquet`, shard(bytes)])),
  );
  const { call, run, server } = await opened();
  const { path } = await call('downloads.address', { address: 'hf:some/set', download: true });
  expect(await call('datasets.preview', { path })).toMatchObject({
    needs: 'question',
    columns: ['ask', 'answer', 'photo'],
  });
  const { dataset } = await call('datasets.import', { path, map: { media: 'photo', question: 'ask' } });
  expect(dataset).toMatchObject({ items: 2, media: 2, missing: 0, hasVideo: false });
  expect((await run({ dataset: dataset.name })).overall.correct).toBe(2);
  expect(server.seen.map((seen) => seen.pictures.length)).toEqual([1, 1]);
});

test('importing again takes the newest commit, and keeps the videos unless one has changed', async () => {
  const hub = await startHub();
  const files = { 'q.csv': tableOn('a.mp4'), 'a.mp4': 'first', 'b.mp4': 'second' };
  hub.serve('some/set', files);
  const { bring, getAll, contentOf } = await opened();
  const { name } = await bring('hf:some/set');
  await getAll(name);
  hub.serve('some/set', { ...files, 'q.csv': tableOn('a.mp4', 'b.mp4') });
  expect(await bring('hf://datasets/some/set')).toMatchObject({ name, items: 2, missing: 1 });
  hub.serve('some/set', { ...files, 'a.mp4': 'corrected' });
  expect(await bring('hf:some/set')).toMatchObject({ name, items: 1, missing: 1 });
  await getAll(name);
  expect(await contentOf(name)).toEqual(['corrected']);
});

async function webServer(files: Files) {
  await startHub();
  vi.stubEnv('HF_TOKEN', HUB_TOKEN);
  const tokens: unknown[] = [];
  const server = await startBystander(({ url = '', headers }, response) => {
    tokens.push(headers.authorization);
    const content = files[decodeURIComponent(url.slice(1).replace(/\?.*/, ''))];
    if (content === undefined) return void response.writeHead(404).end();
    // A spreadsheet's export has neither a length nor an extension.
    if (url.startsWith('/export')) response.writeHead(200, { 'Content-Type': 'text/csv' });
    response.end(content);
  });
  onTestFinished(() => {
    server.stop();
    expect(new Set(tokens)).toEqual(new Set([undefined]));
  });
  return server.url;
}

test("a table on the web has its media fetched from beside it, and its address's signature is not kept", async () => {
  const url = await webServer({
    'sets/q.csv': tableOn('clips/a 1.mp4', 'gone.mp4'),
    'sets/clips/a 1.mp4': 'a',
    export: tableOn('x.mp4'),
  });
  const { bring, call, getAll, workspace } = await opened();
  await expect(call('downloads.address', { address: `${url}/sets/q.csv` })).rejects.toThrow(
    '1 file to download, 0.1 kB',
  );
  const { name } = await bring(`${url}/sets/q.csv?signature=secret0123`);
  expect(await getAll(name)).toMatchObject({ files: 1, missing: 1, warnings: [expect.stringContaining('gone.mp4')] });
  expect(filesHolding(workspace, 'secret0123')).toEqual([]);
  expect((await bring(`${url}/export?format=csv`)).items).toBe(1);
  await expect(bring(`${url}/other.csv?signature=secret0123`)).rejects.toThrow(`${url}/other.csv was not found`);
});

test('a zip on the web is unpacked, unless a member would leave its folder', async () => {
  const sound = { 'q.csv': tableOn('a.mp4'), 'a.mp4': 'a' };
  const url = await webServer({ 'set.zip': zipOf(sound), 'bad.zip': zipOf({ ...sound, '../../../out.txt': 'x' }) });
  const { bring, folder, call } = await opened();
  await expect(bring(`${url}/bad.zip`)).rejects.toThrow('"../../../out.txt" would be written outside');
  expect(filesUnder(folder).filter((name) => /\.(?:txt|csv|zip)$/.test(name))).toEqual([]);
  expect(await bring(`${url}/set.zip`)).toMatchObject({ items: 1, missing: 0 });

  const { id, title } = (await call('benchmarks.list', {})).at(-1);
  expect(title).toBe(`${url}/set.zip`);
  await call('downloads.free', { id });
  expect(filesUnder(join(folder, 'workspace/downloads', id, 'set'))).toEqual([]);
  expect(await bring(`${url}/set.zip`)).toMatchObject({ items: 1, missing: 0 });
});
