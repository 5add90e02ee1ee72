// What passes between FrameJudge and a hub, and what is left on disk when something goes wrong.
import { hash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, test, vi } from 'vitest';
import { filesUnder } from '../../src/main/store/files';
import { startCli } from '../support/cli';
import { smallDisk } from '../support/disks';
import { inParts, startHub, tarOf } from '../support/downloads';
import { filesHolding, jsonLines, write } from '../support/files';
import { type Files, HUB_TOKEN } from '../support/hub';
import { NEXTQA, nextQaOf, noise, zip64Of } from '../support/published';
import { zipOf } from '../support/saving';
import { openWorkspace } from '../support/workspace';

const CLIPS = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`deep/v${n}.mp4`, noise(`v${n}`, 200_000 + n)]));
const NAMES = Object.keys(CLIPS).map((path) => path.replace('deep/', ''));

/** A benchmark of the user's with a question on each name, whose media are in `archives`. */
async function published(
  archives: Files,
  { names = NAMES, media = [{ files: 'media*', folder: 'videos' }], home = undefined as string | undefined } = {},
) {
  const hub = await startHub();
  const questions = jsonLines(names.map((name) => ({ media: name, question: 'Is it day?', answer: 'yes' })));
  const commit = hub.serve('a/set', { 'q.jsonl': questions, ...archives });
  const opened = await openWorkspace(undefined, undefined, home);
  const source = { media_folders: ['videos'], download: { hub: 'a/set', questions: ['q.jsonl'], media } };
  const benchmark = write(join(opened.folder, 'b.yaml'), { id: 'set', source });
  const { dataset } = await opened.call('downloads.questions', { benchmark, download: true });
  const { id } = (await opened.call('benchmarks.list', {})).at(-1);
  const root = join(opened.workspace, 'downloads', id);
  return {
    ...{ ...opened, hub, commit, root, benchmark, dataset, id },
    get: (...indices: number[]) => opened.call('downloads.media', { dataset, indices, download: true }),
    /** The videos on disk, each of which must be whole. */
    videos() {
      const found = filesUnder(join(root, 'videos')).sort();
      for (const name of found)
        expect(readFileSync(join(root, 'videos', name)).equals(CLIPS[`deep/${name}`]), name).toBe(true);
      return found;
    },
    partials: () => filesUnder(join(root, '.framejudge/partial')),
  };
}

const flipped = (body: Buffer, at = body.length >> 1) => Buffer.from(body).fill(body[at] ^ 1, at, at + 1);
const loose = Object.fromEntries(Object.entries(CLIPS).map(([name, bytes]) => [`media/${name}`, bytes]));
const LOOSE = { media: [{ files: 'media/**', folder: 'videos' }] };
const FORMS: Record<string, () => Promise<Files> | Files> = {
  'a deflated zip': () => ({ 'media.zip': zipOf({ '__MACOSX/deep/._v3.mp4': 'debris', ...CLIPS }) }),
  'a zip64': () => ({ 'media.zip': zip64Of(CLIPS) }),
  'a split tar': async () => inParts('media.tar.part.', await tarOf(CLIPS), 7),
  'a split tar.gz': async () => inParts('media.tar.gz.part', gzipSync(await tarOf(CLIPS), { level: 0 }), 3),
};

test('six questions of a 40 MB zip fetch under 10% of it, at one commit, and the token stays with the hub', async () => {
  const hub = await startHub();
  const { files, media } = nextQaOf(100, 400_000, (members) => zipSync(members, { level: 0 }));
  const commit = hub.serve(NEXTQA.id, files, { gated: true });
  vi.stubEnv('HF_TOKEN', HUB_TOKEN);
  const { call, workspace } = await openWorkspace();
  await call('downloads.questions', { benchmark: 'nextqa', download: true });
  hub.serve(NEXTQA.id, { ...files, 'videos.zip': 'a later commit' }, { gated: true });

  expect(await call('downloads.media', { dataset: 'nextqa', limit: 6, download: true })).toMatchObject({
    files: 6,
    missing: 0,
  });
  expect(files['videos.zip'].length).toBeGreaterThan(40e6);
  expect(hub.sent('videos.zip')).toBeLessThan(0.065 * files['videos.zip'].length);
  for (const [name, bytes] of Object.entries(media).slice(0, 6))
    expect(readFileSync(join(workspace, 'downloads/nextqa', name)).equals(bytes)).toBe(true);
  expect((await call('benchmarks.list', {})).find(({ id }) => id === 'nextqa')).toMatchObject({
    ...{ dataset: 'nextqa', media: { here: 6, total: 100 }, revisions: { [NEXTQA.id]: commit } },
  });
  const tokens = (host: string) => new Set(hub.requests.filter((seen) => seen.host === host).map(({ token }) => token));
  expect([tokens('hub'), tokens('storage')]).toEqual([new Set([HUB_TOKEN]), new Set([undefined])]);
  expect(filesHolding(workspace, HUB_TOKEN)).toEqual([]);
});

describe.each(Object.entries(FORMS))('%s', (form, archives) => {
  test('gives the chosen members alone, and more later', async () => {
    const { hub, get, videos, partials } = await published(await archives());
    await get(2, 3);
    expect(videos()).toEqual(['v2.mp4', 'v3.mp4']);
    if (!form.includes('gz')) expect(hub.sent('media')).toBeLessThan(500_000);
    expect(await get(3, 19)).toMatchObject({ files: 1, missing: 0 });
    expect([videos(), partials()]).toEqual([['v19.mp4', 'v2.mp4', 'v3.mp4'], []]);
  });

  test('is read from a server that ignores Range, about once', async () => {
    const { hub, get, videos } = await published(await archives());
    hub.ignoresRange = true;
    await get(4, 11, 19);
    expect(videos()).toEqual(['v11.mp4', 'v19.mp4', 'v4.mp4']);
    expect(hub.requests.filter(({ path, host }) => path.includes('media') && host === 'storage').length).toBeLessThan(
      9,
    );
  });

  test('arrives whole over connections that keep being cut', async () => {
    const { hub, get, videos } = await published(await archives());
    hub.fault = () => ({ cut: 150_000 });
    await get(1);
    expect(videos()).toEqual(['v1.mp4']);
  });
});

test('loose files are found through a listing in pages, and a 429 is waited out for as long as it says', async () => {
  const hub = await startHub();
  hub.pageSize = 1;
  hub.serve('lmms-eval/renamed', nextQaOf(2).files, { formerly: ['lmms-lab/NExTQA'] });
  const times: number[] = [];
  hub.before = ({ path, host }, response) => {
    if (host === 'hub' && path.endsWith('.parquet') && times.push(performance.now()) === 1)
      response.writeHead(429, { RateLimit: '"resolvers";r=0;t=1', 'Retry-After': '500' }).end();
  };
  const { call } = await openWorkspace();
  await call('downloads.questions', { benchmark: 'nextqa', download: true });
  expect(await call('downloads.media', { dataset: 'nextqa', download: true })).toMatchObject({ files: 2 });
  expect(times[1] - times[0]).toBeGreaterThan(950);
});

test('an expired signature is renewed, and a server error is tried again', async () => {
  const { hub, get, videos } = await published(await FORMS['a split tar']());
  const statuses = [200, 403, 503];
  hub.before = ({ host }, response) => {
    const status = host === 'storage' ? statuses.shift() : undefined;
    if (status && status !== 200) response.writeHead(status).end();
  };
  await get(1);
  expect([videos(), statuses]).toEqual([['v1.mp4'], []]);
});

test.each([
  ['a loose file', loose, LOOSE],
  ['a member of a zip', { 'media.zip': zip64Of(CLIPS) }, {}],
])('a killed download of %s goes on from the byte that it had reached', async (_, archives, options) => {
  const { hub, workspace, benchmark, root, get, videos, partials } = await published(archives, options);
  hub.fault = (_, body) => (body.length > 150_000 ? { hang: 120_000 } : undefined);
  const { child, done } = startCli(['get', benchmark, '--limit', '1', '--yes', '--workspace', workspace]);
  const sizes = () => partials().map((name) => statSync(join(root, '.framejudge/partial', name)).size);
  await vi.waitFor(() => expect(sizes()).toEqual([120_000]), 60_000);
  process.kill(Number(child.pid), 'SIGKILL');
  await done;
  expect(videos()).toEqual([]);

  hub.fault = undefined;
  hub.requests.length = 0;
  await get(0);
  expect([videos(), partials()]).toEqual([['v0.mp4'], []]);
  expect(hub.sent('media')).toBeLessThan(81_000);
});

test.each([
  ['its hash is not the published one', loose, LOOSE],
  ['its checksum is wrong', { 'media.zip': zip64Of(CLIPS) }, {}],
])('a file that arrives damaged is named and not kept, and the others are: %s', async (fault, archives, options) => {
  const { hub, get, videos, partials } = await published(archives, options);
  hub.fault = (_, body) => (body.includes(CLIPS['deep/v1.mp4']) ? { body: flipped(body) } : undefined);
  await expect(get(0, 1, 2)).rejects.toThrow(new RegExp(`v1.mp4 .*a/set arrived damaged: ${fault}`));
  expect([videos(), partials()]).toEqual([['v0.mp4', 'v2.mp4'], []]);
  hub.fault = undefined;
  await get(1);
  expect(videos()).toHaveLength(3);
});

test('nothing is kept of a gzipped tar that turns out to be damaged', async () => {
  const { hub, get, videos } = await published({ 'media.tar.gz': gzipSync(await tarOf(CLIPS), { level: 0 }) });
  hub.fault = (_, body) => ({ body: flipped(body, 1000) });
  await expect(get(0, 19)).rejects.toThrow('media.tar.gz of a/set arrived damaged');
  expect(videos()).toEqual([]);
});

test('a gzipped tar is not read again for a file that it was seen not to have', async () => {
  const archives = { 'media.tgz': gzipSync(await tarOf(CLIPS), { level: 0 }) };
  const { hub, call, get, dataset } = await published(archives, { names: ['v99.mp4'] });
  await expect(call('downloads.media', { dataset })).rejects.toThrow('1 file to download, about 4 MB');
  expect(await get(0)).toMatchObject({ missing: 1, warnings: [expect.stringContaining('no such file')] });
  hub.requests.length = 0;
  expect([(await call('downloads.media', { dataset })).warnings.length, hub.requests]).toEqual([1, []]);
});

test('a tar that lacks a part says so', async () => {
  const { 'media.tar.part.ac': _, ...parts } = inParts('media.tar.part.', await tarOf(CLIPS), 3);
  const { get, videos } = await published(parts);
  await expect(get(19)).rejects.toThrow('one of its parts is missing');
  expect(videos()).toEqual([]);
});

test('a download that the disk cannot hold is refused, and one that fills it leaves nothing half written', async (context) => {
  const disk = smallDisk(context);
  const { hub, get, videos, partials } = await published({ 'media.zip': zip64Of(CLIPS) }, { home: disk.path });
  await get(0);
  disk.fill(1e6);
  await expect(get(1)).rejects.toThrow(/too full: the download needs 17 MB, and 1 MB is free/);
  disk.free();
  hub.before = ({ host }) => host === 'storage' && disk.fill(100_000);
  await expect(get(1)).rejects.toThrow('v1.mp4 cannot be written: its disk is full');
  expect([videos(), partials()]).toEqual([['v0.mp4'], []]);
  hub.before = undefined;
  disk.free();
  await get(1);
  expect(videos()).toHaveLength(2);
});

test('a cancel keeps what has arrived, and two downloads at once fetch each file once', async () => {
  const { hub, call, get, videos, id } = await published({ 'media.zip': zip64Of(CLIPS) });
  hub.fault = (_, body) => (body.includes(CLIPS['deep/v1.mp4']) ? { hang: 10 } : undefined);
  const cancelled = get(0, 1);
  await vi.waitFor(() => expect(videos()).toEqual(['v0.mp4']), 60_000);
  await expect(call('downloads.free', { id })).rejects.toMatchObject({ kind: 'busy' });
  await call('tasks.cancel', { kind: 'download' });
  await expect(cancelled).rejects.toMatchObject({ kind: 'cancelled' });
  hub.fault = undefined;
  hub.requests.length = 0;
  await Promise.all([get(0, 1, 2, 3), get(3, 2, 1)]);
  expect(videos()).toHaveLength(4);
  expect(hub.sent('media')).toBeLessThan(601_000);
});

test('a gated set says where its terms are, and takes a typed token', async () => {
  const hub = await startHub();
  hub.serve(NEXTQA.id, nextQaOf(1).files, { gated: true });
  const { call } = await openWorkspace();
  const get = () => call('downloads.questions', { benchmark: 'nextqa', download: true });
  await expect(get()).rejects.toMatchObject({
    code: 'gated',
    message: expect.stringContaining(
      `Accept its terms at https://huggingface.co/datasets/${NEXTQA.id}, then give a token`,
    ),
  });
  write(join(hub.env.HF_HOME, 'token'), 'hf_withoutAccess\n');
  await expect(get()).rejects.toThrow('Your token has no access to it');
  await call('downloads.setToken', { token: HUB_TOKEN, keep: false });
  expect((await get()).dataset).toBe('nextqa');

  const other = await startHub();
  expect([other.url === hub.url, (await call('downloads.info', {})).token]).toEqual([false, null]);
});

describe("the user's hub cache", () => {
  const COMMIT = 'c'.repeat(40);
  const cacheIn = (home: string) => join(home, 'hub/datasets--lmms-lab--NExTQA');

  test('is enough offline', async () => {
    const hub = await startHub();
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    const { call } = await openWorkspace();
    const get = () => call('downloads.questions', { benchmark: 'nextqa', download: true });
    await expect(get()).rejects.toThrow('HF_HUB_OFFLINE is set');
    write(join(cacheIn(hub.env.HF_HOME), 'refs/main'), COMMIT);
    for (const [name, bytes] of Object.entries(nextQaOf(3).files))
      write(join(cacheIn(hub.env.HF_HOME), 'snapshots', COMMIT, name), bytes);
    await get();
    expect(await call('downloads.media', { dataset: 'nextqa', download: true })).toMatchObject({
      files: 3,
      missing: 0,
    });
    expect(hub.requests).toEqual([]);
  });

  test('spares the download of the files that it holds undamaged, and is never changed', async () => {
    const { hub, call, id, get, videos } = await published(loose, LOOSE);
    const [sound] = [CLIPS['deep/v0.mp4'], CLIPS['deep/v1.mp4']].map((bytes, index) =>
      write(join(hub.env.HF_HOME, 'hub/datasets--a--set/blobs', hash('sha256', bytes)), index ? flipped(bytes) : bytes),
    );
    await get(0, 1);
    expect([videos(), hub.sent('v0.mp4'), hub.sent('v1.mp4')]).toEqual([['v0.mp4', 'v1.mp4'], 0, 200_001]);
    await call('downloads.free', { id });
    expect(existsSync(sound)).toBe(true);
  });
});

test('an overlay comes first, and namesakes are never guessed between', async () => {
  const archives = {
    'fixes.zip': zipOf({ 'top/deep/v0.mp4': CLIPS['deep/v0.mp4'] }),
    'media.zip': zipOf({ 'v0.mp4': 'old', 'a/v1.mp4': 'one', 'b/v1.mp4': 'another' }),
  };
  const media = ['fixes.zip', 'media.zip'].map((files) => ({ files, folder: 'videos' }));
  const { get, videos } = await published(archives, { names: ['v0.mp4', 'v1.mp4', 'v9.mp4'], media });
  expect((await get(0, 1, 2)).warnings).toEqual([
    '1 file cannot be downloaded (videos/v1.mp4). Several different files of the source have these names.',
    '1 file cannot be downloaded (videos/v9.mp4). The source has no such file.',
  ]);
  expect(videos()).toEqual(['v0.mp4']);
});

test("neither a member's name nor a question's leads out of the download", async () => {
  const archives = { 'media.zip': zipOf({ '../../../v0.mp4': CLIPS['deep/v0.mp4'] }) };
  const names = ['v0.mp4', '../../../../own.mp4', join(process.cwd(), 'own.mp4')];
  const { call, get, videos, folder, root, dataset } = await published(archives, { names });
  await get(0);
  expect(filesUnder(folder).filter((name) => name.endsWith('.mp4'))).toHaveLength(1);
  expect(videos()).toEqual(['v0.mp4']);
  const { rows } = await call('datasets.findings', { dataset, offset: 0, limit: 9 });
  expect(rows).toMatchObject([
    { rule: 'outside-download', message: expect.stringContaining('2 questions were left out') },
  ]);
  expect((await call('datasets.import', { path: join(root, 'q.jsonl') })).dataset.items).toBe(1);
});
