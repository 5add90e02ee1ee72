// TempCompass in the forms that lmms-eval, VLMEvalKit and Hugging Face give it.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { recognise } from '../../src/main/datasets/recognise';
import { scoreFiles } from '../../src/main/eval/score-files';
import { formatTable } from '../../src/shared/tables';
import { jsonLines, scratch, write } from '../support/files';
import { parquetOf } from '../support/saving';
import { openWorkspace } from '../support/workspace';

const choice = (n: number) => `Question ${n}?\nA. the cart's left\nB. right`;
const DOCS = [0, 1, 2].map((n) => ({ video_id: '900', question: choice(n), answer: 'B. right', dim: 'direction' }));
const CAPTION = {
  ...{ video_id: '900', question: 'Describe it.\nGenerated Caption:', answer: 'A. right', dim: 'direction' },
  ...{ mc_question: choice(0), mc_answer: 'B. right' },
};
const REPLIES = ['B', 'It goes right', 'A.'];

const samples = () =>
  DOCS.map((doc, n) => ({
    doc_id: n,
    doc,
    target: doc.answer,
    filtered_resps: [REPLIES[n]],
    avg_accuracy: {
      ...{ video_id: doc.video_id, dim: doc.dim, question: doc.question, 'gt-answer': doc.answer },
      ...{ 'video-llm-prediction': REPLIES[n], match_success: n !== 1, rating: Number(n < 2) },
      ...(n === 1 && { chatgpt_response: 'Correct' }),
    },
  })).reverse();

const outcomes = async (path: string, more = {}) => {
  const { model, reader, items } = await scoreFiles({ path, ...more });
  return [model, reader, ...items.map(({ outcome }) => outcome)];
};

test('parquet gives the questions, in shards or in a zip, and a caption brings its own check', async () => {
  const folder = join(scratch(), 'hf');
  const files = {
    'multi-choice/test-00000-of-00002.parquet': parquetOf(DOCS.slice(0, 2).map((doc) => ({ ...doc, video_id: 900n }))),
    'multi-choice/test-00001-of-00002.parquet': parquetOf(DOCS.slice(2)),
    'captioning/test-00000-of-00001.parquet': parquetOf([CAPTION]),
  };
  for (const [name, bytes] of Object.entries(files)) write(join(folder, name), bytes);
  const { dataset } = await recognise(folder, 'both');
  expect(dataset?.items.map(({ id }) => id)).toEqual([
    ...[0, 1, 2].map((n) => `multi-choice/900/direction/${n}`),
    'captioning/900/direction/0',
  ]);
  expect(dataset).toMatchObject({ name: 'hf', media: new Map([['900.mp4', join(folder, 'videos/900.mp4')]]) });
  expect((await recognise(write(`${folder}.zip`, zipSync(files)), 'both')).dataset?.items).toEqual(dataset?.items);
  const alone = await recognise(join(folder, 'captioning'), 'both');
  expect(alone.dataset?.items).toMatchObject([{ check: { key: 'B' }, extra: {} }]);

  const cut = write(join(folder, 'yes_no/test-00000-of-00001.parquet'), 'version https://git-lfs');
  expect((await recognise(folder, 'both')).dataset?.findings).toMatchObject([
    { message: expect.stringContaining(cut) },
  ]);
  await expect(recognise(cut, 'both')).rejects.toThrow('git lfs pull');
});

test('lmms-eval logs, old and new, score as recorded and join the dataset', async () => {
  const { folder, call } = await openWorkspace();
  const args = { model: 'llava', model_args: 'pretrained=org/old-7b,conv=x' };
  const old = write(join(folder, 'logs/0101/tempcompass_multi_choice.json'), { args, logs: samples() });
  expect(await outcomes(old)).toEqual(['org/old-7b', 'recorded', 'correct', 'correct', 'wrong']);
  expect(await outcomes(old, { reader: 'official' })).toEqual(['org/old-7b', 'official', 'correct', 'unread', 'wrong']);

  const log = (date: string) => join(folder, `logs/org__new/${date}_samples_tempcompass_multi_choice.jsonl`);
  const lines = jsonLines(samples().map(({ doc, ...sample }) => sample));
  write(log('0102'), `${lines}${lines}{"doc_id": 3, "avg_acc`);
  expect(await outcomes(log('0102'))).toEqual(['org/new', 'recorded', 'correct', 'correct', 'wrong']);
  expect((await scoreFiles({ path: log('0102') })).warnings).toEqual([expect.stringContaining('line 7')]);
  write(log('0103'), jsonLines(samples().map(({ avg_accuracy, ...sample }) => sample)));
  expect(await outcomes(log('0103'))).toEqual(['org/new', 'robust', 'correct', 'correct', 'wrong']);

  await call('import', { path: write(join(folder, 'hf/multi-choice/test.parquet'), parquetOf(DOCS)), name: 'tc' });
  const { runs } = await call('datasets.import', { path: join(folder, 'logs') });
  expect(runs.map(({ name }) => name)).toEqual(['tc-org/old-7b', 'tc-org/new (0102)', 'tc-org/new (0103)']);
});

test("VLMEvalKit tables: candidates, failed calls and scores; a user's own table with a dim column stays theirs", async () => {
  const folder = scratch();
  const rows = ['B', 'It goes right', 'Failed to obtain answer via API.'].map((reply, n) => [
    ...['multi-choice', '900', `Question ${n}?`, 'B. right', 'direction', `["A. the cart's left", 'B. right']`],
    ...[reply, Number(n === 0)],
  ]);
  const head = ['task_type', 'video', 'question', 'answer', 'dim', 'candidates', 'prediction', 'score'];
  const table = (name: string, from: number, to: number) =>
    write(
      join(folder, name),
      formatTable(
        [head, ...rows].map((row) => row.slice(from, to)),
        'csv',
      ),
    );
  const plain = table('M_TempCompass_MCQ_8frame.csv', 0, 7);
  expect(await outcomes(plain)).toEqual(['M', 'robust', 'correct', 'correct', 'failed']);
  expect((await recognise(plain, 'both')).results[0]?.entries[0]?.item.source.question).toBe(choice(0));
  const judged = table('M_TempCompass_MCQ_8frame_chatgpt-1106_score.csv', 0, 8);
  expect(await outcomes(judged)).toEqual(['M', 'recorded', 'correct', 'wrong', 'failed']);
  expect(await outcomes(folder)).toEqual(await outcomes(judged));
  const unjudged = table('M_TempCompass_MCQ_8frame_exact_matching_score.csv', 0, 8);
  expect(await outcomes(unjudged)).toEqual(['M', 'recorded', 'correct', 'unread', 'failed']);
  const saved = (id: string) => write(join(folder, 'saved.csv'), readFileSync(plain, 'utf8').replaceAll('900', id));
  expect((await scoreFiles({ path: saved('"1,900"') })).items[0]?.id).toBe('multi-choice/1900/direction/0');
  await expect(scoreFiles({ path: saved('1.03E+09') })).rejects.toThrow('line 2: the video is "1.03E+09"');
  expect((await recognise(table('own.csv', 1, 5), 'both')).benchmark.id).toBe('custom');
});
