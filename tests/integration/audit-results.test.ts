// An audit whose calls gave no answers has no result, good or bad.
import { expect, test } from 'vitest';
import { isWhollyAudited, undoneConditions } from '../../src/shared/curation/audit';
import type { RunRequest } from '../../src/shared/requests';
import { cli } from '../support/cli';
import { choiceDataset, numberOf } from '../support/datasets';
import { write } from '../support/files';
import type { Answer, Seen } from '../support/model-server';
import { openWorkspace } from '../support/workspace';

/** `m` gets the first of four questions right from nothing, `bad` replies as it is told to, and the judge finds all wrong. */
async function auditing(bad: (seen: Seen) => Answer) {
  const reply = (seen: Seen) => ({ bad, judge: () => 'Incorrect' })[seen.model]?.(seen) ?? (numberOf(seen) ? 'B' : 'A');
  const opened = await openWorkspace(reply, { m: {}, bad: {}, judge: {} });
  const { call, folder, bring } = opened;
  const dataset = await bring(choiceDataset(folder, 4));
  const audit = async (model: string, more: Partial<RunRequest> = {}) => {
    const started = await call('curation.startAudit', { dataset, model, judge: 'judge', frames: 2, ...more });
    for (const run of started.runs) await call('runs.wait', { run });
    const { runs } = await call('curation.audit', { dataset });
    return { runs, found: (await call('curation.auditFindings', { dataset })).findings };
  };
  return { ...opened, dataset, audit };
}

test.each<[string, Answer]>([
  ['fail', { status: 400 }],
  ['are refused', { message: { content: null, refusal: 'No.' } }],
  ['are declined in words', "I'm sorry, but I can't assist with that."],
  ['cannot be read', 'Bananas.'],
  ['are cut off', { message: { content: 'Let me look at each of the' }, finish: 'length' }],
])('where all calls %s, no condition is done, and another model’s findings stand', async (_, answer) => {
  const { audit } = await auditing(() => answer);
  const alone = await audit('bad');
  const notDone = { result: 'not-done', accuracy: null, why: expect.any(String) };
  expect(alone).toMatchObject({ runs: [notDone, notDone, notDone], found: [] });
  expect([undoneConditions(alone.runs).length, isWhollyAudited(alone.runs)]).toEqual([3, false]);

  await audit('m');
  const { runs, found } = await audit('bad', { fresh: true });
  expect(found).toMatchObject([{ item: 'q0', message: 'm got it right with no video.' }]);
  expect([undoneConditions(runs), isWhollyAudited(runs)]).toEqual([[], true]);
});

test('each condition has its own result, and a few missing answers leave it partial, with no all-clear', async () => {
  const { audit } = await auditing((seen) =>
    seen.pictures.length > 1 || numberOf(seen) === 0 ? { status: 400 } : 'B',
  );
  const { runs } = await audit('bad');
  const partial = { result: 'partial', answered: 3, accuracy: 0 };
  expect(runs).toMatchObject([partial, partial, { condition: 'shuffled', result: 'not-done' }]);
  expect([undoneConditions(runs), isWhollyAudited(runs)]).toEqual([['shuffled'], false]);
});

test('other settings, or another model behind the same name, are rows of their own', async () => {
  const { audit, config, server } = await auditing(() => 'B');
  expect(isWhollyAudited((await audit('m', { limit: 2 })).runs)).toBe(false);
  await audit('m', { limit: 2, frames: 4 });
  write(config, server.config({ m: { model: 'bad' }, judge: {} }));
  const { runs } = await audit('m', { judge: null });
  expect(runs.filter(({ condition }) => condition === 'shuffled').map((own) => [own.identity, own.settings])).toEqual([
    [expect.stringMatching(/^m\b/), '2 items, 2 frames, judged by judge'],
    [expect.stringMatching(/^m\b/), '2 items, 4 frames, judged by judge'],
    [expect.stringMatching(/^bad\b/), '4 items, 2 frames'],
  ]);
  expect(runs.filter(({ condition }) => condition === 'no-video')).toHaveLength(2);
});

test('the command says so and fails, until a model that answers has been audited', async () => {
  const { workspace, dataset } = await auditing(() => 'Bananas.');
  const audit = (...args: string[]) => cli(['audit', dataset, '--workspace', workspace, ...args]);
  const { status, stdout } = await audit('--model', 'bad');
  expect([status, stdout]).toEqual([1, expect.stringContaining('Could not be done: no video, one frame, shuffled')]);
  expect(stdout).not.toMatch(/ 0\.0%|0 findings/);
  expect((await audit()).status).toBe(1);
  expect((await audit('--model', 'm')).status).toBe(0);
});
