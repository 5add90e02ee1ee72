// PyYAML reads `no` and `1_000` as a boolean and a number. YAML 1.2 reads them as text.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ConfigFile } from '../../src/main/models/config';
import { scratch, write } from '../support/files';

function configOf(entry: string, above = '') {
  const folder = scratch();
  write(join(folder, 'models.yaml'), `${above}models:\n  m:\n    ${entry}\n`);
  return new ConfigFile(folder, join(folder, 'models.yaml'));
}

test.each([
  ['extra_body: {enable_thinking: no}', '', /line 3: no would be sent as text. Write false, or "no"/],
  ['extra_body: {top_k: 1_000}', '', /Write 1000, or "1_000"/],
  ['generate_cfg: {extra_body: {chat_template_kwargs: {think: On}}}', '', /Write true/],
  ['extra_body: {<<: *shared}', 'shared: &shared {think: off}\n', /line 1: off would be sent/],
])('%s is refused with both spellings', (entry, above, message) => {
  expect(() => configOf(entry, above).read()).toThrow(message);
});

test('text stays text: in quotes, as a name, and through an edit', () => {
  const config = configOf('model: no\n    extra_body: {stop: ["no"], on: 1, id: a_1, think: false}');
  const entry = { model: 'no', extra_body: { stop: ['no'], on: 1, id: 'a_1', think: false } };
  expect(config.entry('m')).toMatchObject(entry);
  config.change('m', [[['extra_body', 'mode'], 'off']]);
  expect(config.entry('m')).toMatchObject({ ...entry, extra_body: { ...entry.extra_body, mode: 'off' } });
});
