// Nothing is sent anywhere but to the user's own endpoints.
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliJson } from '../support/cli';
import { choiceDataset } from '../support/datasets';
import { jsonLines, write } from '../support/files';
import { startBystander, watchNetwork } from '../support/network';
import { needleSet } from '../support/pictures';
import { DIALECTS } from '../support/providers/server';
import { providerWorkspace, startProvider } from '../support/providers/workspace';
import { openWorkspace } from '../support/workspace';

const WIRES = ['openai', 'azure', 'anthropic', 'gemini'] as const;

async function bystander(answer?: RequestListener) {
  const server = await startBystander(answer);
  onTestFinished(server.stop);
  return server;
}

test("a run connects to its model's server alone, whatever addresses the environment gives the SDKs", async () => {
  const { folder, workspace, config, bring } = await openWorkspace();
  const dataset = await bring(choiceDataset(folder, 1));
  const other = await bystander();
  const misleading = [
    ...['OPENAI_BASE_URL', 'AZURE_OPENAI_ENDPOINT', 'ANTHROPIC_BASE_URL', 'GOOGLE_GEMINI_BASE_URL'],
    ...['GOOGLE_VERTEX_BASE_URL', 'OTEL_EXPORTER_OTLP_ENDPOINT', 'HTTP_PROXY', 'HTTPS_PROXY'],
  ].map((name) => [name, other.url]);
  const env = {
    ...Object.fromEntries(misleading),
    ANTHROPIC_OPEN_TELEMETRY: 'true',
    GOOGLE_GENAI_USE_VERTEXAI: 'true',
  };
  for (const wire of ['openai', 'anthropic', 'gemini'] as const) {
    const server = await startProvider(DIALECTS[wire]());
    write(config, { models: { m: server.entry({ temperature: null }) } });
    const network = watchNetwork();
    const { status } = await cliJson(['run', dataset, '--model', 'm', '--frames', '1', '--workspace', workspace], {
      ...env,
      ...network.env,
      NODE_USE_ENV_PROXY: '',
    });
    expect([status, network.seen()]).toEqual([0, [`connect ${new URL(server.url).host}`, 'watching node']]);
  }
  expect(other.asked).toEqual([]);
});

test.each(WIRES)('%s: a redirect takes neither the key nor the request to another server', async (wire) => {
  const { call, configure } = await providerWorkspace(DIALECTS[wire]());
  const other = await bystander();
  for (const status of [302, 307]) {
    const mover = await bystander((_, response) => response.writeHead(status, { location: `${other.url}/v1` }).end());
    configure({ model_server: mover.url });
    for (const method of ['models.test', 'models.offered'] as const)
      await expect(call(method, { name: 'm' })).rejects.toThrow(`It points to ${other.url}, which was sent nothing`);
  }
  expect(other.asked).toEqual([]);
});

test('a redirect within the server is followed, but not for ever', async () => {
  const { call, config } = await openWorkspace();
  const steps: string[] = [];
  const server = await bystander(async (request, response) => {
    const { method, url, headers } = request;
    steps.push(`${method} ${url} ${headers.authorization} ${(await request.toArray()).length > 0}`);
    if (url?.startsWith('/loop')) return response.writeHead(307, { location: '/loop' }).end();
    if (url?.startsWith('/v1')) return response.writeHead(307, { location: '/moved' }).end();
    if (url === '/moved') return response.writeHead(303, { location: '/result' }).end();
    response.setHeader('content-type', 'application/json').end('{"choices": [{"message": {"content": "orange"}}]}');
  });
  const entry = (path: string) => ({ model_server: server.url + path, api_key: 'own-key' });
  write(config, { models: { m: entry('/v1'), loop: entry('/loop') } });
  expect(await call('models.test', { name: 'm' })).toMatchObject({ reply: 'orange' });
  expect(steps).toEqual([
    'POST /v1/chat/completions Bearer own-key true',
    'POST /moved Bearer own-key true',
    'GET /result Bearer own-key false',
  ]);
  await expect(call('models.test', { name: 'loop' })).rejects.toThrow(/HTTP 307.*model_server/);
});

test('a typed key stays with its model and its server', async () => {
  const { call, config, server } = await openWorkspace();
  const { server: second } = await openWorkspace();
  await call('models.setKey', { name: 'm', key: 'typed-for-m-41', keep: false });
  await call('models.test', { name: 'm' });
  await call('models.test', { name: 'judge' });
  write(config, second.config({ m: {} }));
  await call('models.test', { name: 'm' });
  expect([...server.seen, ...second.seen].map(({ headers }) => headers.authorization)).toEqual([
    'Bearer typed-for-m-41',
    undefined,
    undefined,
  ]);
});

test('no address in a dataset is fetched unasked: a picture, a video, or the parts of a playlist', async () => {
  const { folder, core, call, bring, run } = await openWorkspace();
  const other = await bystander();
  const playlists = {
    'list.m3u8': `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n${other.url}/part.ts\n#EXT-X-ENDLIST\n`,
    'joined.mp4': `ffconcat version 1.0\nfile '${other.url}/part.mp4'\n`,
    'drawing.png': `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="${other.url}/in.png"/></svg>`,
  };
  for (const [name, text] of Object.entries(playlists)) write(join(folder, name), text);
  const rows = [...Object.keys(playlists), `${other.url}/clip.mp4`].map((media) => ({
    media,
    question: `Is ${media} shown?`,
    answer: 'yes',
  }));
  const datasets = [
    await bring(write(join(folder, 'lists.jsonl'), jsonLines(rows))),
    await bring(await needleSet(folder, [{ image_path: undefined, image_url: `${other.url}/scene.png` }])),
  ];
  for (const dataset of datasets) {
    await call('curation.validate', { dataset });
    await call('runs.plan', { dataset });
    const { id, overall } = await run({ dataset });
    expect(overall.failed).toBe(overall.total);
    await call('report', { run: id });
  }
  for (const id of [1, 2, 3, 4, 5])
    for (const kind of ['video', 'picture']) await expect(core.media(`/media/${kind}/${id}`)).rejects.toThrow();
  expect(other.asked).toEqual([]);

  await run({ dataset: datasets[1] as string, allowRemoteImages: true });
  expect(other.asked).toEqual(['/scene.png']);
});
