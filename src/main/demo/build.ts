// Draws the demo into the workspace, imports it like any dataset, and runs the baselines on it.

import { join } from 'node:path';
import PQueue from 'p-queue';
import type { Outputs } from '../../shared/api';
import { AppError } from '../../shared/errors';
import type { RunRequest } from '../../shared/requests';
import { CONDITIONS, IN_CONDITION } from '../../shared/search';
import { importPath } from '../benchmarks/datasets/import';
import { startRun } from '../benchmarks/evaluation/runner';
import type { Services } from '../benchmarks/services';
import { TASKS } from '../benchmarks/tempcompass/layout';
import { orderedJson } from '../formats/json';
import { isFile } from '../formats/source';
import { writeWhole } from '../formats/write';
import { encodeVideo } from '../media/encode';
import { fillArena } from './arena';
import { writeDraft } from './draft';
import { paint, SIZE } from './draw';
import { GAZE_CLIPS, GAZE_RATE, GAZE_SECONDS, writeGazeFiles } from './gaze';
import { questionsFor } from './questions';
import { CLIPS, type Clip } from './scenes';
import { STORIES, STORY_RATE, storyPath } from './stories';
import { writeYards } from './yard';

const FRAME_RATE = 24;
const FRAMES = 48;
const BASELINES = ['baseline-motion', 'baseline-single-frame', 'baseline-blind'];
/** The share of the progress bar that drawing takes. */
const DRAWING = 0.6;

function* framesOf(shot: Clip['shot'], frames: number): Generator<Uint8Array> {
  for (let frame = 0; frame < frames; frame++) yield paint(shot(frame / (frames - 1)));
}

function writeQuestions(folder: string): void {
  const perClip = (value: (clip: Clip) => object) => orderedJson(new Map(CLIPS.map((clip) => [clip.id, value(clip)])));
  for (const task of TASKS) {
    const questions = (clip: Clip) =>
      questionsFor(clip, CLIPS.filter((other) => other.topic === clip.topic).length)[task];
    writeWhole(
      join(folder, 'questions', `${task}.json`),
      perClip((clip) => ({ [clip.topic.aspect]: questions(clip) })),
    );
  }
  const record = ({ topic: { aspect, subject, values, type }, truth }: Clip) => ({
    eval_dim: { [aspect]: { subject, [aspect]: values[truth], type } },
  });
  writeWhole(join(folder, 'meta_info.json'), perClip(record));
}

export async function buildDemo(services: Services): Promise<Outputs['demo.build']> {
  const { store, engine, emit } = services;
  const folder = join(store.folder, 'demo');
  const arenaFolder = join(store.folder, 'demo-arena');
  const gazeFolder = join(store.folder, 'demo-gaze');
  const searchFolder = join(store.folder, 'demo-search');
  const report = (share: number) => emit({ type: 'progress', work: 'demo', share });
  const videos = [
    ...CLIPS.map(({ id, shot }) => ({
      file: join(folder, 'videos', `${id}.mp4`),
      shot,
      frames: FRAMES,
      rate: FRAME_RATE,
    })),
    ...GAZE_CLIPS.map(({ file, shot }) => ({
      file: file(gazeFolder),
      shot,
      frames: GAZE_SECONDS * GAZE_RATE,
      rate: GAZE_RATE,
    })),
    ...STORIES.map((story) => ({
      file: `${storyPath(arenaFolder, story)}.mp4`,
      shot: story.shot,
      frames: story.seconds * STORY_RATE + 1,
      rate: STORY_RATE,
    })),
  ];
  let drawn = 0;
  await new PQueue({ concurrency: 3 }).addAll(
    videos.map(({ file, shot, frames, rate }) => async () => {
      if (!isFile(file)) await encodeVideo(framesOf(shot, frames), SIZE, rate, file);
      drawn += 1;
      report((DRAWING * drawn) / videos.length);
    }),
  );
  writeQuestions(folder);
  writeGazeFiles(gazeFolder);
  await writeYards(searchFolder);
  const bring = async (path: string) => (await importPath(store, { path, questionsOnly: true })).dataset.name;
  await bring(writeDraft(join(store.folder, 'demo-draft')));
  const [searchDataset, gazeDataset, dataset] = [
    await bring(searchFolder),
    await bring(gazeFolder),
    await bring(folder),
  ];
  const requests: RunRequest[] = [
    ...[false, true].map((gaze) => ({ dataset: gazeDataset, model: 'baseline-gaze', judge: null, gaze })),
    ...BASELINES.map((model) => ({ dataset, model, judge: 'baseline-judge' })),
    ...CONDITIONS.map((condition) => ({
      dataset: searchDataset,
      model: 'baseline-search',
      judge: 'baseline-judge',
      ...IN_CONDITION[condition],
    })),
  ];
  const runs: number[] = [];
  for (const request of requests) {
    const id = await startRun(services, request);
    await engine.wait(id);
    const { error } = store.runs.get(id);
    if (error) throw new AppError('model', error);
    runs.push(id);
    report(DRAWING + ((1 - DRAWING) * runs.length) / (requests.length + 1));
  }
  return {
    dataset,
    runs: runs.slice(2, -CONDITIONS.length),
    searchRuns: runs.slice(-CONDITIONS.length),
    gazeRuns: runs.slice(0, 2),
    arena: await fillArena(services, arenaFolder, BASELINES),
  };
}
