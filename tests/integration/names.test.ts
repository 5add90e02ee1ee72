// No name in a dataset makes a write land outside its folder.
import { readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { Store } from '../../src/main/store/store';
import { jsonLines, write } from '../support/files';
import { openWorkspace } from '../support/workspace';

const NAMES = ['../../up', '..', '..\\..\\back', 'a/../../../round', 'C:drive'];
const everything = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' });

const SETS: Record<string, unknown> = {
  'own.jsonl': jsonLines(
    NAMES.map((name) => ({ id: name, media: `${name}.mp4`, question: 'Why?', answer: 'x', prediction: 'x' })),
  ),
  'yes_no.json': Object.fromEntries(
    NAMES.map((name) => [name, { [name]: [{ question: 'Is it?', answer: 'yes', prediction: 'yes' }] }]),
  ),
  'past_scene_recall.json': NAMES.map((name) => ({
    video_path: name,
    questions: [{ question: 'Why?', time_stamp: 1, options: ['A. x', 'B. y'], answer: 'A' }],
    model_predictions: [{ model_prediction: 'A' }],
  })),
  'videoautobench.m.json': Object.fromEntries(
    NAMES.map((name) => [
      name,
      {
        video_id: name,
        persona: 'p',
        question: `${name}?`,
        'selected answer': 'x',
        'rejected answer': 'y',
        response: 'z',
      },
    ]),
  ),
};

test('exports, log folders and releases keep to their folders', async () => {
  const { folder, call } = await openWorkspace();
  const outer = join(folder, 'outer');
  const out = join('a', 'b', 'c', 'd');
  for (const [name, content] of Object.entries(SETS)) {
    const path = write(join(folder, 'in', name, 'x', 'y', name), content);
    const { dataset, runs } = await call('datasets.import', { path, name: `../../${name}` });
    const videos = join(folder, 'in', name, 'x', 'y', 'videos');
    for (const place of ['../../up.mp4', '../../../up.mp4']) write(join(videos, place), 'video');
    const within = (own: string) => join(outer, name, out, own);
    await call('runs.export', { run: runs[0]?.id ?? 0, out: within('export') });
    await call('runs.export', { run: runs[0]?.id ?? 0, out: within('log'), format: 'log' });
    await call('release.export', { dataset: dataset.name, out: within('release') });
    const written = everything(join(outer, name)).filter((own) => !out.startsWith(own));
    expect(new Set(written.map((own) => own.split(sep).slice(0, 5).join(sep)))).toEqual(
      new Set(['export', 'log', 'release'].map((own) => join(out, own))),
    );
  }
  expect(everything(outer).filter((own) => own.includes('.selected.judge') && own.endsWith('.jsonl'))).toHaveLength(
    NAMES.length,
  );
});

test('a picture that would be fetched is expected in the workspace, whatever path its line gives', async () => {
  const { folder, workspace, bring } = await openWorkspace();
  const row = { question: 'Why?', answer: 'x', image_path: '../../up.png', image_url: 'http://127.0.0.1/a.png' };
  const name = await bring(write(join(folder, 'in/needle.jsonl'), jsonLines([row])));
  const store = new Store(workspace);
  const [picture] = store.datasets.media(store.datasets.named(name).id).values();
  store.db.close();
  expect(picture?.path).toContain(join(workspace, 'media', 'web'));
});
