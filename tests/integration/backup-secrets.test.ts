// Secrets with no telling name or shape.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { withDigests } from '../../src/main/models/secrets';
import { configForBackup, configToRestore } from '../../src/main/workspace/backup/config';
import { choiceDataset, numberOf } from '../support/datasets';
import { filesHolding, scratch, write } from '../support/files';
import { coreOn, openWorkspace } from '../support/workspace';

const text = (path: string) => readFileSync(path, 'utf8');

const configAt = (server: string) => `# The door opens to plum comment
shared: &shared plum anchored
defaults: {upload_command: up plum-default}
models:
  plain: {model_server: '${server}', api_key: plum, max_tokens: 5000} # plum remark
  alias: {api_key: *shared, note: plum note}
  gateway:
    model_server: [https://127.0.0.1/plum-path/v1, 'http://me:plum/word@127.0.0.1/v1?s=plum']
    api_key: \${OWN:-plum}
    headers: {X-Team: plum header}
    extra_body: {tenant: plum body, pin: 48151623, seed: 123456, reasoning: {effort: high}, list: [{a: plum}]}
    generate_cfg: {top_p: 0.5, extra_headers: {Cookie: plum}}
    upload_command: [curl, -u, plum argument]
  py: {model_type: python, module: M.py, args: [plum], env: {DB: plum}}
  named: {api_key: '\${MINE}', api_key_env: GPT4_KEY}
  local: {api_key: EMPTY}
  slip: {api_key_env: plum_misplaced}
`;

test('a backup keeps known settings alone, and restores to the same config here and to a list of gaps elsewhere', async () => {
  const { workspace, config, call } = await openWorkspace();
  write(config, configAt('http://127.0.0.1:1'));
  write(join(workspace, '.desktop', 'keys.json'), 'plum');
  await call('datasets.list', {});
  const { path, warnings } = await call('workspace.backup', {});
  expect(warnings.join()).toContain('models.plain.api_key');
  expect(execFileSync('tar', ['-xOf', path, 'models.yaml']).toString()).not.toContain('48151623');
  expect([(await call('workspace.restore', { path })).warnings, text(config)]).toEqual([
    [],
    configAt('http://127.0.0.1:1'),
  ]);

  const elsewhere = scratch();
  const [gaps] = (await coreOn(elsewhere).call('workspace.restore', { path })).warnings;
  for (const place of [
    'plain.api_key (or set FRAMEJUDGE_KEY_PLAIN)',
    'gateway.extra_body.pin',
    'defaults.upload_command',
    'py.env.DB',
  ])
    expect(gaps).toContain(place);
  expect(parse(text(join(elsewhere, 'models.yaml'))).models).toMatchObject({
    plain: { model_server: 'http://127.0.0.1:1', max_tokens: 5000 },
    gateway: {
      model_server: ['https://127.0.0.1/LEFT-OUT/v1', 'http://LEFT-OUT@127.0.0.1/LEFT-OUT'],
      extra_body: { tenant: 'LEFT-OUT', seed: 123456, reasoning: { effort: 'high' } },
      generate_cfg: { top_p: 0.5 },
    },
    py: { module: 'M.py' },
    named: { api_key: expect.stringContaining('MINE'), api_key_env: 'GPT4_KEY' },
    local: { api_key: 'EMPTY' },
  });

  // A key goes back only to the server that it was for, and undoing the restore brings back every word.
  write(config, configAt('http://127.0.0.1:2'));
  const moved = await call('workspace.restore', { path });
  const written = parse(configAt('http://127.0.0.1:1')).models;
  expect(parse(text(config)).models).toEqual({
    ...written,
    plain: { ...written.plain, api_key: expect.stringContaining('KEY_PLAIN') },
  });
  expect(moved.warnings).toEqual([
    expect.stringMatching(/: models.plain.api_key \(or set \w+\)\.$/),
    expect.stringContaining('kept as'),
  ]);
  await call('workspace.restore', { path: moved.saved?.path ?? '' });
  expect(text(config)).toBe(configAt('http://127.0.0.1:2'));

  write(config, 'models: {broken: [api_key: plum');
  expect((await call('workspace.backup', {})).warnings.join()).toContain('models.yaml is left out');
  expect(filesHolding(join(workspace, 'backups'), 'plum')).toEqual([]);
});

test("a run's record and errors keep such a secret out of a backup, and the run resumes from it with nothing bought again", async () => {
  const extra_body = { tenant: 'plum jam', top_p: 0.5 };
  const { folder, config, server, call, bring, run } = await openWorkspace(
    (seen) => (numberOf(seen) === 2 ? { status: 400, error: { message: 'No room for plum jam' } } : 'A'),
    { m: { extra_body }, judge: { extra_body } },
  );
  server.takes = ['tenant'];
  const request = { dataset: await bring(choiceDataset(folder, 3)), judge: 'judge', frames: 1, concurrency: 1 };
  const first = await run(request);
  expect(first.settings.model.parameters).toMatchObject({
    tenant: expect.stringMatching(/^\[key \w{8}\]$/),
    top_p: 0.5,
  });
  expect(JSON.stringify([first.error, await call('runs.result', { run: 1, item: 'q2' })])).toContain('plum jam');
  const out = scratch();
  const { path } = await call('workspace.backup', { out });
  expect(filesHolding(out, 'plum')).toEqual([]);

  const elsewhere = scratch();
  const other = coreOn(elsewhere);
  await other.call('workspace.restore', { path });
  await expect(other.call('runs.start', request)).rejects.toThrow(/Fill in each LEFT-OUT/);
  write(join(elsewhere, 'models.yaml'), text(config).replaceAll('plum', 'pear'));
  await expect(other.call('runs.resume', { run: 1 })).rejects.toThrow(/settings of "m" have changed/);
  write(join(elsewhere, 'models.yaml'), text(config));
  server.answer = () => 'A';
  await other.call('runs.retry', { run: 1 });
  expect((await other.call('runs.wait', { run: 1 })).overall.correct).toBe(3);
  expect(server.seen.map(numberOf)).toEqual([0, 1, 2, 2]);
});

test('any value under an unknown name stays out of a backup and a record, and comes back in a restore', () => {
  const name = fc.stringMatching(/^x[a-z]{0,6}_$/);
  const secret = fc.string().map((rest) => `plum${rest}`);
  const { fields } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, secret, fc.array(tie('value'), { maxLength: 3 }), tie('fields')),
    fields: fc.dictionary(name, tie('value'), { maxKeys: 3 }),
  }));
  const [present, backup] = [join(scratch(), 'a.yaml'), join(scratch(), 'b.yaml')];
  fc.assert(
    fc.property(fields, fields, (extra_body, unknown) => {
      write(present, { ...unknown, models: { m: { ...unknown, extra_body } } });
      const record = withDigests({
        type: 'oai',
        model: 'm',
        server: 'http://127.0.0.1/plum/v1',
        parameters: extra_body,
      });
      expect(text(write(backup, configForBackup(present).text)) + JSON.stringify(record)).not.toContain('plum');
      expect(withDigests(record)).toEqual(record);
      expect(configToRestore(backup, [present])).toEqual({ text: text(present), missing: [] });
    }),
    { seed: 1, numRuns: 100 },
  );
});
