import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { Server } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startWebHost } from '../../src/main/hosts/web/server';
import { readKeyOf } from '../../src/shared/bridge';
import { choiceDataset } from '../support/datasets';
import { jsonLines, write } from '../support/files';
import { openWorkspace } from '../support/workspace';

async function serve() {
  const opened = await openWorkspace();
  const { url, close } = await startWebHost(opened.core, 0);
  onTestFinished(close);
  const { port, searchParams } = new URL(url);
  const token = searchParams.get('token') as string;
  const auth = { authorization: `Bearer ${token}` };
  const send = (path: string, headers: Record<string, string> = auth, body?: string) =>
    new Promise<{ status?: number; headers: Record<string, unknown>; body: Buffer }>((resolve, reject) => {
      request({ host: '127.0.0.1', port, path, headers, method: body ? 'POST' : 'GET' }, async (response) => {
        resolve({
          status: response.statusCode,
          headers: response.headers,
          // The events never end.
          body: Buffer.concat(await response.take(path.startsWith('/events') ? 1 : Number.POSITIVE_INFINITY).toArray()),
        });
      })
        .on('error', reject)
        .end(body);
    });
  return { ...opened, port, token, auth, send };
}

test('data are served only with the token, and everything only to its own host and origin', async () => {
  const { folder, port, token, auth, send, bring } = await serve();
  const elsewhere = await serve();
  await bring(choiceDataset(folder, 1));
  const key = readKeyOf(token);
  const foreign: Record<string, string>[] = [
    { host: 'elsewhere.example' },
    { host: `localhost.elsewhere.example:${port}` },
    { origin: `http://127.0.0.1:${elsewhere.port}` },
    { origin: 'null' },
  ];
  const tokenless: Record<string, string>[] = [
    {},
    elsewhere.auth,
    { authorization: `Bearer ${token.slice(1)}` },
    { authorization: `Bearer ${key}` },
    { cookie: `framejudge-${port}=${token}` },
  ];
  const script = /\/assets\/[^"]+\.js/.exec((await send('/')).body.toString())?.[0] as string;
  const opensTo = { '/': 'all', [script]: 'all', '/events': 'key', '/media/video/1': 'key' };
  for (const path of [...Object.keys(opensTo), '/api/datasets.list', '/folders']) {
    const expectStatus = async (expected: number, headers: Record<string, string>, query = '') => {
      const { status } = await send(path + query, headers, path.startsWith('/api/') ? '{}' : undefined);
      expect([path, query, headers, status]).toEqual([path, query, headers, expected]);
    };
    const withoutToken = opensTo[path] === 'all' ? 200 : 401;
    await expectStatus(200, auth);
    for (const headers of foreign) await expectStatus(403, { ...auth, ...headers });
    for (const headers of tokenless) await expectStatus(withoutToken, headers);
    for (const query of [`?token=${token}`, `?key=${readKeyOf(elsewhere.token)}`, '?key='])
      await expectStatus(withoutToken, {}, query);
    await expectStatus(opensTo[path] ? 200 : 401, {}, `?key=${key}`);
    // The page alone can be linked to from another.
    await expectStatus(path === '/' ? 200 : 403, { ...auth, 'sec-fetch-site': 'same-site' });
  }
});

test('it listens on loopback alone, refuses a wrong token, and sets no cookie', async () => {
  const listen = vi.spyOn(Server.prototype, 'listen');
  const { port, token, send } = await serve();
  expect(listen.mock.contexts.map((server) => (server as Server).address())).toContainEqual({
    address: '127.0.0.1',
    family: 'IPv4',
    port: Number(port),
  });
  expect(token).toMatch(/^[\da-f]{48}$/);
  expect((await send('/?token=guess', {})).status).toBe(401);
  expect((await send(`/?token=${token}`, {})).headers).not.toHaveProperty('set-cookie');
  expect((await send('/')).headers).toMatchObject({
    'content-security-policy': expect.stringMatching(/^default-src 'self';.*frame-ancestors 'none'/),
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'no-referrer',
  });
});

test('methods and arguments are checked, and errors cross as data', async () => {
  const { auth, send } = await serve();
  const answer = async (method: string, body: string) =>
    JSON.parse((await send(`/api/${method}`, auth, body)).body.toString());
  expect(await answer('constructor', '{}')).toMatchObject({ ok: false, error: { kind: 'input' } });
  expect(await answer('runs.get', '{"run": true}')).toMatchObject({ error: { kind: 'input' } });
  expect(await answer('runs.get', '{"run": 5}')).toMatchObject({ error: { kind: 'not-found' } });
});

test('media are served by id, in ranges, and nothing is served by path', async () => {
  const { folder, auth, send, bring } = await serve();
  await bring(choiceDataset(folder, 1));
  const bytes = readFileSync(join(folder, 'clip.mp4'));
  const part = await send('/media/video/1', { ...auth, range: 'bytes=10-19' });
  expect(part).toMatchObject({
    status: 206,
    headers: { 'content-range': `bytes 10-19/${bytes.length}` },
    body: bytes.subarray(10, 20),
  });
  expect((await send('/media/video/1', { ...auth, range: `bytes=${bytes.length}-` })).status).toBe(416);
  for (const path of [
    '/media/video/2',
    `/media/video/${folder.replaceAll('\\', '/')}/clip.mp4`,
    '/assets/../../../package.json',
    '/assets/..%2f..%2f..%2fpackage.json',
    '/assets/..%5c..%5c..%5cpackage.json',
    '/assets/../../main/core.js',
    '/media/video/1/../../../framejudge.db',
    '/media/video/..%2fframejudge.db',
    '/media/cache/1',
    '/media/sent/1/1/0',
    '/models.yaml',
  ]) {
    expect([path, (await send(path)).status]).toEqual([path, 404]);
  }
});

test('a file that a dataset names as its media is not served unless it is a video or a picture', async () => {
  const { folder, send, bring } = await serve();
  const names = ['notes.mp4', 'notes.png', 'notes.txt'];
  for (const name of names) write(join(folder, name), 'private words\n'.repeat(500));
  await bring(write(join(folder, 'quiz.jsonl'), jsonLines(names.map((media) => ({ media, question: 'What?' })))));
  for (const id of [1, 2, 3])
    for (const kind of ['video', 'picture']) {
      const { status, body } = await send(`/media/${kind}/${id}`);
      expect([kind, status, body.toString()]).toEqual([kind, 404, expect.stringContaining(names[id - 1] as string)]);
    }
});
