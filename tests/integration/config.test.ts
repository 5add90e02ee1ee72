import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { ModelForm } from '../../src/shared/models-api';
import { write } from '../support/files';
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
  await server.stop();
  await expect(call('models.test', { name: 'm' })).rejects.toThrow(/cannot be reached|broke/);
});
