// Proxies and private certificate authorities, for model calls and for any other fetch.
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { proxyFor, proxyInScript } from '../../src/main/models/proxies';
import { cli, cliJson } from '../support/cli';
import { startHub } from '../support/downloads';
import { scratch, write } from '../support/files';
import { HOST, PASSWORD, startOfficeProxy } from '../support/office';
import { DIALECTS, type Provider } from '../support/providers/server';
import { providerWorkspace } from '../support/providers/workspace';
import { NEXTQA, nextQaOf } from '../support/published';

beforeEach(() => {
  for (const name of ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY', 'NO_PROXY'])
    for (const spelling of [name, name.toLowerCase()]) vi.stubEnv(spelling, '');
});
afterEach(() => vi.unstubAllEnvs());

async function office(name: Provider, scheme = 'https') {
  const space = await providerWorkspace(DIALECTS[name](), undefined, { temperature: null, max_retries: 0 });
  const proxy = await startOfficeProxy(space.server.url);
  onTestFinished(proxy.stop);
  space.configure({ model_server: `${scheme}://${HOST}${space.server.dialect.base}` });
  return { ...space, proxy, authority: write(join(space.folder, 'certs', 'office.pem'), proxy.authority) };
}

// Only on Linux does a variable say where the system's store is.
const TRUST: [Provider, string][] = [
  ['openai', process.platform === 'linux' ? 'SSL_CERT_DIR' : 'SSL_CERT_FILE'],
  ['anthropic', 'REQUESTS_CA_BUNDLE'],
  ['gemini', 'NODE_EXTRA_CA_CERTS'],
];

test.each(TRUST)('%s answers through a proxy whose authority is in %s', async (name, variable) => {
  const { proxy, authority, workspace, server } = await office(name);
  const env = { HTTPS_PROXY: proxy.url, [variable]: variable.endsWith('DIR') ? dirname(authority) : authority };
  const { json } = await cliJson(['--workspace', workspace, 'models', 'test', 'm'], env);
  expect([json.reply, server.broken, proxy.seen]).toEqual(['A', [], [`CONNECT ${HOST}:443`]]);
  expect(server.headers[0]).not.toHaveProperty('proxy-authorization');
});

test('a benchmark is downloaded through the proxy', async () => {
  const hub = await startHub();
  hub.serve(NEXTQA.id, nextQaOf(2).files);
  const proxy = await startOfficeProxy(hub.url);
  onTestFinished(proxy.stop);
  const folder = scratch();
  const env = {
    HF_ENDPOINT: `https://${HOST}`,
    HTTPS_PROXY: proxy.url,
    SSL_CERT_FILE: write(join(folder, 'office.pem'), proxy.authority),
  };
  const { status, stderr } = await cli(['get', 'nextqa', '--yes', '--workspace', join(folder, 'workspace')], env);
  expect([status, proxy.seen[0]], stderr).toEqual([0, `CONNECT ${HOST}:443`]);
});

test.each([
  ['an authority that is not trusted', (url: string) => url, /UNABLE_TO_VERIFY.*NODE_EXTRA_CA_CERTS/],
  ['a wrong password', (url: string) => url.replace('me:', 'you:'), /407.*through the proxy 127.*NO_PROXY/],
  ['no proper address', (url: string) => url.replace('http', 'ftp'), /must be an address like/],
])('%s stops the run with the remedy, and nothing is sent', async (_, spoil, error) => {
  const { proxy, server, quiz, run } = await office('openai');
  vi.stubEnv('HTTPS_PROXY', spoil(proxy.url));
  const stopped = await run({ dataset: await quiz(9), frames: 1, concurrency: 1 });
  expect(stopped).toMatchObject({ status: 'stopped', done: 0, error: expect.stringMatching(error) });
  expect([server.headers, stopped.error?.includes(PASSWORD)]).toEqual([[], false]);
});

test('plain HTTP goes without a tunnel, for any fetch, and a long timeout keeps the proxy', async () => {
  const { proxy, call, configure } = await office('vllm', 'http');
  vi.stubEnv('http_proxy', proxy.url.replace('http://', ''));
  configure({ model_server: `http://${HOST}:8000/v1`, timeout: 900 });
  expect((await call('models.test', { name: 'm' })).reply).toBe('A');
  expect((await fetch(`http://${HOST}/v1/models`)).status).toBe(200);
  expect(proxy.seen).toEqual([`POST http://${HOST}:8000/v1/chat/completions`, `GET http://${HOST}/v1/models`]);
});

test("loopback stays direct, even under Node's own switch for proxies", async () => {
  const { proxy, workspace, configure } = await office('vllm');
  configure({});
  const env = { HTTP_PROXY: proxy.url, ALL_PROXY: proxy.url, NO_PROXY: 'localhost', NODE_USE_ENV_PROXY: '1' };
  const { json } = await cliJson(['--workspace', workspace, 'models', 'test', 'm'], env);
  expect([json.reply, proxy.seen]).toEqual(['A', []]);
});

test.each([
  ['', 'http://[::1]:8000', true],
  ['', 'http://localhost:8000', true],
  ['', 'http://localhost.example', false],
  ['*', 'https://a.example', true],
  ['gpu1, .Corp.example', 'https://a.b.corp.example', true],
  ['*.corp.example', 'https://corp.example', true],
  ['corp.example', 'https://notcorp.example', false],
  ['gpu1:8000', 'http://gpu1:8000', true],
  ['gpu1:8000', 'http://gpu1:8001', false],
  ['gpu1:443', 'https://gpu1', true],
  ['10.0.0.0/8', 'http://10.2.3.4:8000', true],
  ['10.0.0.0/8,10.0.0.0/99,x/8', 'http://11.2.3.4', false],
  ['fd00::/8', 'http://[fd00::7]', true],
  ['fd00::7', 'http://[fd00::7]:8000', true],
])('with NO_PROXY "%s", %s is direct: %s', (exempt, address, isDirect) => {
  vi.stubEnv('NO_PROXY', exempt);
  vi.stubEnv('ALL_PROXY', 'socks5h://proxy:1080');
  expect(proxyFor(new URL(address))).toBe(isDirect ? 'direct' : 'socks5://proxy:1080');
});

test("a proxy script's first choice is taken", () => {
  const answers = ['DIRECT', 'PROXY a:1; PROXY b:2', 'HTTPS a:1;DIRECT', 'SOCKS5 a:1', 'DIRECT; PROXY a:1'];
  expect(answers.map(proxyInScript)).toEqual(['direct', 'http://a:1', 'https://a:1', 'socks5://a:1', 'direct']);
});
