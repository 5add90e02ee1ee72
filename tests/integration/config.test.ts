import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ModelCatalog } from '../../src/main/models/catalog';
import { ConfigFile } from '../../src/main/models/config';
import { Keys, NO_VAULT } from '../../src/main/models/keys';
import { Revisions } from '../../src/main/models/revisions';
import { saveServed } from '../../src/main/models/save-form';
import { Store } from '../../src/main/store/store';
import type { ModelForm } from '../../src/shared/models-api';
import { cliJson } from '../support/cli';
import { scratch, write } from '../support/files';
import { DIALECTS } from '../support/providers/server';
import { startProvider } from '../support/providers/workspace';
import { openWorkspace } from '../support/workspace';

const FORM: ModelForm = {
  name: 'mine',
  model: 'id',
  server: 'http://127.0.0.1:1/v1',
  keyVariable: null,
  temperature: 0,
  maxTokens: null,
  concurrency: null,
  inputPrice: null,
  outputPrice: null,
};
const BY_HAND = `# my notes
defaults: {active_model: mine}
models:
  mine:
    model_type: qwenvl_oai
    model: id # the big one
    model_server: http://127.0.0.1:1/v1
    tools: {image_zoom_in_tool_reason: {bbox_order: xyxy, bbox_scale: 1000}}
  faulty: {max_tokens: many}
  other: {model_type: telepathy}
`;

test("editing keeps the file's comments and unknown fields, and a removal can be undone", async () => {
  const { config, call } = await openWorkspace();
  write(config, BY_HAND);
  await call('models.save', { form: { ...FORM, maxTokens: 64, keyVariable: 'MY_KEY' }, isNew: false });
  await call('models.remove', { name: 'mine' });
  expect((await call('models.list', {})).activeModel).toBeNull();
  await call('models.restore', { name: 'mine' });
  for (const kept of [
    '# my notes',
    '# the big one',
    'bbox_scale: 1000',
    'qwenvl_oai',
    'max_tokens: 64',
    'api_key_env: MY_KEY',
    'active_model: mine',
  ]) {
    expect(readFileSync(config, 'utf8')).toContain(kept);
  }
});

test('a faulty entry names its field, and the others still load', async () => {
  const { config, call } = await openWorkspace();
  write(config, BY_HAND);
  const { models } = await call('models.list', {});
  expect(models.slice(0, 3).map((model) => model.problem)).toEqual([
    null,
    expect.stringContaining('models.faulty.max_tokens is wrong'),
    expect.stringContaining('model_type of "other"'),
  ]);
  write(config, 'models:\n  a: {api_key: sk-secret\n  b: [');
  await expect(call('models.list', {})).rejects.toThrow(/^(?!.*sk-secret).*models\.yaml, line \d: not valid YAML/s);
});

test('a form that would lose a model, or store a key, is refused', async () => {
  const { call } = await openWorkspace();
  await expect(call('models.save', { form: { ...FORM, name: 'm' }, isNew: true })).rejects.toThrow(
    /already a model named "m"/,
  );
  await expect(call('models.save', { form: { ...FORM, keyVariable: 'sk-abc123' }, isNew: true })).rejects.toThrow(
    /not the key itself/,
  );
  await expect(
    call('models.save', { form: { ...FORM, server: 'http://me:pw@127.0.0.1/v1' }, isNew: true }),
  ).rejects.toThrow(/no password/);
  await expect(call('models.setKey', { name: 'm', key: 'k', keep: true })).rejects.toThrow(/Only the desktop app/);
});

test('a typed key does not follow a model to another server', async () => {
  const { call } = await openWorkspace();
  await call('models.setKey', { name: 'm', key: 'k', keep: false });
  expect((await call('models.list', {})).models[0]?.key).toBe('typed');
  await call('models.save', { form: { ...FORM, name: 'm' }, isNew: false });
  expect((await call('models.list', {})).models[0]?.key).toBe('none');
});

test('the connection test sends a picture and the parameters, and tells a text-only model from a dead one', async () => {
  const { server, call } = await openWorkspace(() => 'Orange', {
    m: { temperature: null, max_tokens: 9, extra_body: { top_p: 0.5 } },
  });
  expect(await call('models.test', { name: 'm' })).toMatchObject({ reply: 'Orange', pictureError: null });
  expect(server.seen[0]?.body).toMatchObject({ max_tokens: 9, top_p: 0.5 });
  expect(server.seen[0]?.body).not.toHaveProperty('temperature');
  server.answer = (seen) => (seen.pictures.length ? { status: 400, error: { message: 'No images here' } } : 'ready');
  expect((await call('models.test', { name: 'm' })).pictureError).toContain('No images here');
  server.answer = (seen) => (seen.pictures.length ? { status: 500 } : ' ready');
  expect(await call('models.test', { name: 'm' })).toMatchObject({
    reply: 'ready',
    pictureError: expect.stringContaining('500'),
  });
  await server.stop();
  await expect(call('models.test', { name: 'm' })).rejects.toThrow(/cannot be reached|broke/);
});

const VISUALNEEDLE = `
defaults: {active_model: qwen, judge_model: azure, upload_command: [publish, --quiet]}
models:
  qwen:
    model_type: qwenvl_oai
    model: Qwen3-VL
    api_base: http://127.0.0.1:1/v1
    api_key: EMPTY
    generate_cfg: {top_p: 0.8, temperature: 0.7, max_tokens: 64, max_input_tokens: 90000, use_raw_api: true, extra_body: {top_k: 20}}
    tools: {image_zoom_in_tool_reason: {bbox_order: yxyx, bbox_scale: 1}}
  azure: {model_type: azure, model: deployed, azure_endpoint: "http://127.0.0.1:1/", api_version: 2024-06-01}
  claude: {model_type: claude, model: claude-opus-4-7, base_url: "http://127.0.0.1:1", tools: [image_zoom_in_tool_reason]}
  gemini: {model_type: gemini, model: gemini-2.5-pro, model_server: "http://127.0.0.1:1/v1beta/openai/"}
  boxed: {model_server: "http://127.0.0.1:1/v1", tools: {image_zoom_in_tool_reason: {bbox_order: xywh}}}
`;

function catalogOf(config: string): ModelCatalog {
  const folder = scratch();
  return new ModelCatalog(
    new ConfigFile(folder, write(join(folder, 'models.yaml'), config)),
    new Keys(NO_VAULT),
    join(folder, 'logs'),
    new Revisions(new Store(folder).revisions),
  );
}

test("a config in Qwen-Agent's spelling loads as it is", async () => {
  const catalog = catalogOf(VISUALNEEDLE);
  expect((await catalog.list()).models.flatMap(({ problem }) => problem ?? [])).toEqual([]);
  expect(catalog.identity('qwen')).toEqual({
    type: 'oai',
    model: 'Qwen3-VL',
    server: 'http://127.0.0.1:1/v1',
    parameters: { temperature: 0.7, max_tokens: 64, top_p: 0.8, top_k: 20 },
  });
  expect(['qwen', 'claude', 'gemini'].map((name) => catalog.capabilities(name).box())).toEqual([
    { order: 'yxyx', scale: 1 },
    { order: 'xyxy', scale: 1000 },
    { order: 'yxyx', scale: 1000 },
  ]);
  expect(() => catalog.capabilities('boxed').box()).toThrow(/tools.image_zoom_in_tool_reason of "boxed".*xyxy or yxyx/);
  expect(catalog.capabilities('azure')).toMatchObject({
    price: null,
    uploadCommand: ['publish', '--quiet'],
    limits: { pictures: 50 },
  });
  const { limits, pictureTokens } = catalog.capabilities('claude');
  expect([limits.side(20), limits.side(21), pictureTokens({ width: 1000, height: 1000 })]).toEqual([2576, 2576, 1296]);
});

test('saving a form as it was read changes no identity, and an emptied field stays empty', async () => {
  const catalog = catalogOf(VISUALNEEDLE);
  const own = (await catalog.list()).models.filter(({ baseline }) => !baseline);
  const identities = () => own.map(({ name }) => JSON.stringify(catalog.identity(name)));
  const before = identities();
  for (const form of own) saveServed(catalog, form, false);
  expect(identities()).toEqual(before);
  saveServed(catalog, { ...(own[0] as ModelForm), maxTokens: null }, false);
  expect(catalog.identity('qwen').parameters).not.toHaveProperty('max_tokens');
});

test('an identity is spelled as it was in stored runs, since their cached replies are found by it', () => {
  const catalog = catalogOf('models: {a: {model: gpt-4o, max_tokens: 5, extra_body: {seed: 1}}}');
  expect(JSON.stringify(catalog.identity('a'))).toBe(
    '{"type":"oai","model":"gpt-4o","server":"https://api.openai.com/v1","parameters":{"temperature":0,"max_completion_tokens":5,"seed":1}}',
  );
});

test("a provider's usual variable is used only for that provider's own address", async () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'k');
  vi.stubEnv('OPENAI_API_KEY', 'k');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { models } = await catalogOf(`models:
  home: {model_type: claude}
  split: {model_type: claude, model_server: ["https://api.anthropic.com", "http://127.0.0.1:1"]}
  named: {preset: openai}
  unnamed: {model: gpt-4o}`).list();
  expect(models.slice(0, 4).map(({ key }) => key)).toEqual(['variable', 'none', 'variable', 'none']);
});

test('the command line adds, changes, tests and removes models', async () => {
  const server = await startProvider(DIALECTS.vllm(), () => ({ text: 'Orange' }));
  const workspace = scratch();
  const models = (...args: string[]) => cliJson(['models', ...args, '--workspace', workspace]);
  const where = ['--preset', 'vllm', '--server', server.url];
  expect((await models('offered', ...where)).json).toEqual([{ id: 'other' }, { id: 'seer' }]);
  await models(
    'add',
    'seer',
    ...where,
    '--max-tokens',
    '9',
    '--input-price',
    '1',
    '--output-price',
    '2',
    '--box-scale',
    'pixels',
  );
  const changed = await models('set', 'seer', '--max-tokens', 'none', '--send-clips');
  expect(changed.json).toMatchObject({
    preset: 'vllm',
    maxTokens: null,
    outputPrice: 2,
    boxScale: 'pixels',
    sendClips: true,
  });
  expect((await models('test', 'seer')).json).toMatchObject({ reply: 'Orange', warnings: [] });
  expect(server.asked[0]?.clips).toHaveLength(1);
  expect(await models('set', 'seer', '--cut-clips')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--cut-clips does not apply'),
  });
  await models('remove', 'seer');
  expect(readFileSync(join(workspace, 'models.yaml'), 'utf8')).not.toContain('seer');
});
