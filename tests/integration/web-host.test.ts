import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startWebHost } from '../../src/main/hosts/web/server';
import { choiceDataset } from '../support/datasets';
import { openWorkspace } from '../support/workspace';

async function serve() {
  const opened = await openWorkspace();
  const { url, close } = await startWebHost(opened.core, 0);
  onTestFinished(close);
  const { port, searchParams } = new URL(url);
  const auth = { authorization: `Bearer ${searchParams.get('token')}` };
  const send = (path: string, headers: Record<string, string> = auth, body?: string) =>
    new Promise<{ status?: number; headers: Record<string, unknown>; body: Buffer }>((resolve, reject) => {
      request({ host: '127.0.0.1', port, path, headers, method: body ? 'POST' : 'GET' }, async (response) => {
        resolve({
          status: response.statusCode,
          headers: response.headers,
          body: Buffer.concat(await response.toArray()),
        });
      })
        .on('error', reject)
        .end(body);
    });
  return { ...opened, auth, send };
}

test('it answers only with the token, to its own host and origin', async () => {
  const { auth, send } = await serve();
  const status = async (headers: Record<string, string>) => (await send('/api/datasets.list', headers, '{}')).status;
  expect(await status(auth)).toBe(200);
  expect(await status({})).toBe(401);
  expect(await status({ authorization: 'Bearer guess' })).toBe(401);
  expect(await status({ ...auth, host: 'elsewhere.example' })).toBe(403);
  expect(await status({ ...auth, origin: 'http://127.0.0.1:1' })).toBe(403);
  for (const path of ['/', '/media/video/1', '/folders', '/events']) expect((await send(path, {})).status).toBe(401);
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
    `/media/video/${folder}/clip.mp4`,
    '/assets/../../../package.json',
    '/assets/..%2f..%2f..%2fpackage.json',
  ]) {
    expect((await send(path)).status).toBe(404);
  }
});
