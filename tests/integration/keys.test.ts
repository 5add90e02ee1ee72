import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { Secrets } from '../../src/main/models/secrets';
import type { Call } from '../../src/shared/api';
import { toResult } from '../../src/shared/errors';
import { PERSONA, videoFolder } from '../support/arena';
import { cli } from '../support/cli';
import { choiceDataset, numberOf, tempCompassFolder } from '../support/datasets';
import { filesHolding, write } from '../support/files';
import type { Answer, Seen } from '../support/model-server';
import { calling, needleSet, toolCall, turnOf } from '../support/pictures';
import { HAS_PYTHON } from '../support/python';
import { openWorkspace } from '../support/workspace';

/** Every key here begins with this, so that one that was cut short is found too. */
const MARK = 'sk-plant';
const keyFor = (route: string) => `${MARK}-${route}/7f3a9c2e5b8d1f4a6c0e`;

afterEach(() => void vi.unstubAllEnvs());

/** A workspace that keeps every answer, error and event of its core. `leaks` names the places that hold a key. */
async function watched(...args: Parameters<typeof openWorkspace>) {
  const opened = await openWorkspace(...args);
  const said: unknown[] = [];
  opened.core.listen((event) => said.push(event));
  const call = (async (method, input) => {
    const result = opened.call(method, input);
    said.push({ method, ...(await toResult(() => result)) });
    return result;
  }) as Call;
  const leaks = () => [
    ...said.map((own) => JSON.stringify(own)).filter((text) => text.includes(MARK)),
    ...filesHolding(opened.folder, MARK).filter((name) => name !== join('workspace', 'models.yaml')),
  ];
  return { ...opened, call, said, leaks };
}

/** Says back all that could be a key: in a reply, in a tool call, and in each kind of failure. */
function echo(seen: Seen): Answer {
  const { messages: _, tools, ...parameters } = seen.body;
  const quote = `${seen.headers.authorization} ${JSON.stringify(parameters)}`;
  // Long enough for a message to be cut in the middle of the key.
  const padded = (length: number) => `${'.'.repeat(length)} ${quote}`;
  const json = { 'content-type': 'application/json' };
  const failures: Answer[] = [
    { status: 400, error: { message: quote } },
    { status: 500, error: { message: padded(378) } },
    { raw: (response) => response.writeHead(200, json).end(JSON.stringify([padded(176)]).replaceAll('/', '\\/')) },
  ];
  if (tools && turnOf(seen) === 0) return calling(toolCall('image_zoom_in_tool_reason', { label: quote }));
  return failures[numberOf(seen) - 1] ?? { message: { content: `I was sent ${quote}`, reasoning_content: quote } };
}

test('keys that came by every route, and that the server says back, are in no answer and no file', async () => {
  vi.stubEnv('FJ_NAMED', keyFor('named'));
  vi.stubEnv('FJ_EXPANDED', keyFor('expanded'));
  const models = {
    named: { api_key_env: 'FJ_NAMED' },
    expanded: { api_key: `\${FJ_EXPANDED}` },
    literal: { api_key: keyFor('literal') },
    typed: {},
    inBody: { extra_body: { api_key: keyFor('body') } },
    inHeaders: { generate_cfg: { extra_headers: { Authorization: `Bearer ${keyFor('header')}` } } },
  };
  const { folder, workspace, config, server, call, bring, said, leaks } = await watched(echo);
  const configure = (more: object) => {
    const entries = Object.entries({ ...models, ...more }).map(([name, own]) => [name, { max_retries: 0, ...own }]);
    write(config, server.config(Object.fromEntries(entries), { judge_model: 'literal' }));
  };
  const misplaced = {
    asUser: { model_server: server.url.replace('//', `//${MARK}-user@`) },
    asPassword: { model_server: [server.url, server.url.replace('//', `//:${MARK}-password@`)] },
    asQuery: { model_server: `${server.url}?key=${keyFor('query')}` },
    asVariable: { api_key_env: keyFor('variable') },
  };
  configure(misplaced);
  server.takes = ['api_key', 'extra_headers'];
  await call('models.setKey', { name: 'typed', key: keyFor('typed'), keep: false });
  for (const name of Object.keys(misplaced))
    await expect(call('models.test', { name })).rejects.toThrow(/models\.yaml/);
  for (const name of Object.keys(models)) await call('models.test', { name });
  await expect(call('models.offered', { name: 'typed' })).rejects.toThrow(/Not every server lists its models/);
  await call('models.list', {});
  await call('workspace.check', {});

  const quiz = await bring(choiceDataset(folder, 4));
  const requests = [
    ...Object.keys(models).map((model) => ({ dataset: quiz, model })),
    { dataset: await bring(tempCompassFolder(join(folder, 'compass'))), model: 'typed', judge: 'inBody', limit: 1 },
    { dataset: await bring(await needleSet(folder)), model: 'named' },
  ];
  const out = (name: string) => join(folder, 'out', name);
  const runs: number[] = [];
  for (const request of requests) {
    await call('runs.plan', request);
    const { id: run } = await call('runs.start', { ...request, frames: 1 });
    await call('runs.wait', { run });
    await call('runs.resume', { run });
    await call('runs.wait', { run });
    for (const { id } of (await call('runs.results', { run, offset: 0, limit: 9 })).rows)
      await call('runs.result', { run, item: id });
    for (const format of ['all', 'log', 'csv'])
      await call('runs.export', { run, format, out: out(`${run}-${format}`) });
    await call('report', { run });
    runs.push(run);
  }
  for (const view of ['differences', 'cost', 'settings', 'flipped'] as const)
    await call('compare.export', { runs: runs.slice(3, 5), view, out: out(`${view}.csv`) });
  await call('release.freeze', { dataset: quiz, version: 'v1' });
  await call('release.export', { dataset: quiz, version: 'v1', out: out('release') });

  const arena = 'yard';
  await call('import', { path: videoFolder(join(folder, arena)) });
  await call('arena.ask', { arena, video: '-boat', persona: PERSONA, question: 'What floats?' });
  for (const step of [{ step: 'answer' as const, models: ['typed', 'inBody'], pair: true }, { step: 'judge' as const }])
    for (const run of (await call('arena.start', { arena, frames: 1, ...step })).runs) await call('work.wait', { run });
  await call('arena.export', { arena, format: 'battles', out: out('battles.json') });

  await call('workspace.backup', { out: out('backup.tar') });

  configure({ literal: { ...models.literal, temperature: 1 } });
  said.push(await cli(['run', quiz, '--model', 'literal', '--frames', '1', '--verbose', '--workspace', workspace]));

  const sent = JSON.stringify(server.seen.map(({ headers, body }) => [headers, body]));
  for (const route of ['named', 'expanded', 'literal', 'typed', 'body', 'header'])
    expect(sent).toContain(keyFor(route));
  expect(filesHolding(out(''), 'I was sent Bearer [key]')).toContain('battles.json');
  expect(leaks()).toEqual([]);

  // The record still tells one key from another, as the run's identity does.
  configure({ inBody: { extra_body: { api_key: keyFor('another') } } });
  await expect(call('runs.resume', { run: runs[4] as number })).rejects.toThrow(/settings of "inBody" have changed/);
});

test.skipIf(!HAS_PYTHON)(
  'a Python model gets the environment, and what it prints, says and raises of it holds no key',
  async () => {
    vi.stubEnv('FJ_NAMED', keyFor('named'));
    vi.stubEnv('FJ_HUB_TOKEN', keyFor('its-own'));
    const { workspace, folder, call, bring, leaks } = await watched(undefined, {
      other: { api_key_env: 'FJ_NAMED' },
      py: { model_type: 'python', module: 'Chatty.py' },
    });
    write(
      join(workspace, 'Chatty.py'),
      `import os
class Chatty:
  def Run(self, file, inp):
    own = {name: value for name, value in os.environ.items() if name.startswith("FJ_")}
    print(own, flush=True)
    if "Question 1" in inp: raise ValueError(own)
    if "Question 2" in inp: os._exit(3)
    return f"{own} {len(own['FJ_HUB_TOKEN'])}"
`,
    );
    const { id: run } = await call('runs.start', { dataset: await bring(choiceDataset(folder, 3)), model: 'py' });
    await call('runs.wait', { run });
    const answers = await Promise.all(['q0', 'q1', 'q2'].map((item) => call('runs.result', { run, item })));
    for (const shown of [...answers, await call('models.log', { name: 'py' })])
      expect(JSON.stringify(shown)).toContain("'FJ_NAMED': '[key]'");
    expect(answers[0]?.answer?.reply?.text).toContain(`} ${keyFor('its-own').length}`);
    expect(leaks()).toEqual([]);
  },
);

test('an upload command that fails and shows its token, and a config that breaks at its key, give neither away', async () => {
  vi.stubEnv('FJ_BUCKET_TOKEN', keyFor('bucket'));
  const script = 'console.error("denied:", process.env.FJ_BUCKET_TOKEN); process.exit(1)';
  const { folder, config, call, bring, leaks } = await watched(undefined, {
    m: { upload_command: [process.execPath, '-e', script, '--', keyFor('argument')] },
  });
  const { id: run } = await call('runs.start', { dataset: await bring(await needleSet(folder)), dataFormat: 'url' });
  expect((await call('runs.wait', { run })).error).toContain('denied: [key]');
  const key = keyFor('config');
  for (const written of [
    `"${key}`,
    `*${key}`,
    `|${key}`,
    `[${key}]`,
    `${key}: x`,
    `"a" ${key}`,
    `!${key}! a`,
    `] ${key}`,
  ]) {
    write(config, `models:\n  m:\n    api_key: ${written}\n`);
    await expect(call('models.test', { name: 'm' })).rejects.toThrow(/models\.yaml/);
  }
  expect(leaks()).toEqual([]);
});

test("a stand-in for a key is left in a model's words", async () => {
  const { folder, call, bring, run } = await openWorkspace(() => 'The box is EMPTY', { m: { api_key: 'EMPTY' } });
  const { id } = await run({ dataset: await bring(choiceDataset(folder, 1)), frames: 1 });
  expect((await call('runs.result', { run: id, item: 'q0' })).answer?.reply?.text).toBe('The box is EMPTY');
});

test('a key is hidden wherever the output is cut into pieces, and nothing else is lost', () => {
  const key = keyFor('split');
  const text = `a ${key}${key} and sk-pl`;
  fc.assert(
    fc.property(fc.array(fc.nat(text.length)), (places) => {
      let written = '';
      const stream = new Secrets([key]).stream((piece) => {
        written += piece;
      });
      const cuts = [0, ...places.sort((a, b) => a - b)];
      for (const [index, cut] of cuts.entries()) stream.push(text.slice(cut, cuts[index + 1]));
      stream.end();
      expect(written).toBe('a [key][key] and sk-pl');
    }),
  );
});
