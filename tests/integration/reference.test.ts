// Against the benchmarks' real files and published figures.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scoreFiles } from '../../src/main/eval/score-files';
import { toSheet } from '../../src/shared/stats/sheet';
import { cliJson } from '../support/cli';
import { REFERENCE, readJson, scratch, write } from '../support/files';
import { openWorkspace } from '../support/workspace';

const DATA = join(REFERENCE, 'tempcompass');
const MODELS = ['gemini', 'video-llava', 'reka-core-part'];

describe.skipIf(!REFERENCE)('TempCompass', () => {
  test.each(MODELS)('%s: every official and recorded count', async (model) => {
    const expected = readJson(join(DATA, 'expected.json'));
    for (const [reader, folder] of [
      ['official', 'predictions'],
      ['official', 'auto_eval_results'],
      ['recorded', 'auto_eval_results'],
    ] as const) {
      const { tasks } = await scoreFiles({ path: join(DATA, folder, model), reader, dataset: DATA });
      expect(toSheet('tempcompass', reader, tasks).tasks).toMatchObject(expected[reader][model]);
    }
  });

  test.each(MODELS)('%s: the robust reader reads 98%, agrees on 98%, and lands within a point', async (model) => {
    const robust = await scoreFiles({ path: join(DATA, 'predictions', model) });
    const recorded = await scoreFiles({ path: join(DATA, 'auto_eval_results', model) });
    const verdicts = new Map(recorded.items.map((line) => [line.id, line.outcome]));
    for (const task of ['multi-choice', 'caption_matching', 'yes_no']) {
      const lines = robust.items.filter((line) => line.task === task);
      const read = lines.filter((line) => line.read !== null);
      const accuracy = ({ tasks }: typeof robust) =>
        tasks.find((scores) => scores.task === task)?.accuracy ?? Number.NaN;
      expect(read.length / lines.length).toBeGreaterThanOrEqual(0.98);
      expect(read.filter((line) => line.outcome === verdicts.get(line.id)).length / read.length).toBeGreaterThanOrEqual(
        0.98,
      );
      expect(Math.abs(accuracy(robust) - accuracy(recorded))).toBeLessThanOrEqual(1);
    }
  });

  test.each([
    ['multi-choice', 'A'],
    ['multi-choice', 'C'],
    ['yes_no', 'yes'],
    ['yes_no', 'no'],
    ['caption_matching', 'The first option'],
  ])('%s: always "%s" scores 0 on set accuracy', async (task, reply) => {
    const text = readFileSync(join(DATA, 'questions', `${task}.json`), 'utf8').replaceAll(
      '"answer":',
      `"prediction": "${reply}", "answer":`,
    );
    const [scores] = (await scoreFiles({ path: write(join(scratch(), `${task}.json`), text) })).tasks;
    expect(scores?.correct).toBeGreaterThan(300);
    expect(scores?.sets?.total).toBeGreaterThan(100);
    expect(scores?.sets?.correct).toBe(0);
  });

  test('the whole folder imports without a fault: questions, sets and three models', async () => {
    const { call } = await openWorkspace();
    const { dataset, runs, findings } = await call('datasets.import', { path: DATA });
    expect([dataset, runs.length, findings]).toMatchObject([
      { items: 7540, media: 410, missing: 408, sets: 132 },
      3,
      [],
    ]);
    expect((await call('datasets.list', {})).length).toBe(1);
    const { tasks } = await call('runs.report', { run: 'tempcompass-gemini' });
    expect(toSheet('tempcompass', 'recorded', tasks).tasks).toMatchObject(
      readJson(join(DATA, 'expected.json')).recorded.gemini,
    );
  });

  test('run --available evaluates the real pair', async () => {
    const { workspace, server } = await openWorkspace((seen) =>
      seen.model === 'judge' ? 'Answer: D' : /yes or no/.test(seen.text) ? 'Yes' : 'A person picks up the pineapple.',
    );
    const { status, json } = await cliJson([
      'run',
      DATA,
      '--available',
      '--judge-model',
      'judge',
      '--workspace',
      workspace,
    ]);
    expect([status, json.tasks]).toMatchObject([
      0,
      {
        'multi-choice': { total: 6 },
        yes_no: { total: 12, correct: 6 },
        caption_matching: { total: 6 },
        captioning: { total: 8, correct: 4 },
      },
    ]);
    expect(server.callsTo('m').map((seen) => seen.pictures.length)).toEqual(Array(32).fill(8));
  });
});
