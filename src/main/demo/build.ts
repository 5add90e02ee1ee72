// Draws the demo into the workspace, imports it like any dataset, and runs the baselines on it.

import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import PQueue from 'p-queue';
import type { Outputs } from '../../shared/api';
import { AppError } from '../../shared/errors';
import type { RunRequest } from '../../shared/requests';
import { CONDITIONS, IN_CONDITION } from '../../shared/search';
import { TASKS } from '../benchmarks/tempcompass/layout';
import { importPath } from '../datasets/import';
import { startRuns } from '../eval/runner';
import type { Services } from '../eval/services';
import { cannotWrite } from '../formats/faults';
import { orderedJson } from '../formats/json';
import { renamePatiently } from '../formats/rename';
import { isFile } from '../formats/source';
import { stagingFor, writeWhole } from '../formats/write';
import { encodeVideo } from '../media/encode';
import { freeName } from '../store/database';
import { isTaken } from '../store/files';
import { fillArena, writeSubtitles } from './arena';
import { DRAFT_FILE, writeDraft } from './draft';
import { paint, SIZE } from './draw';
import { GAZE_CLIPS, GAZE_RATE, GAZE_SECONDS, writeGazeFiles } from './gaze';
import { questionsFor } from './questions';
import { CLIPS, type Clip } from './scenes';
import { STORIES, STORY_RATE, storyPath } from './stories';
import { writeYards, YARD_PICTURES } from './yard';

const FRAME_RATE = 24;
const FRAMES = 48;
const BASELINES = ['baseline-motion', 'baseline-single-frame', 'baseline-blind'];
/** The share of the progress bar that drawing takes. */
const DRAWING = 0.6;

interface Video {
  /** Within its folder. */
  file: string;
  shot: Clip['shot'];
  frames: number;
  rate: number;
}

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

/**
 * The folder `name` in the workspace, or `name-2` and so on where that is the user's. One that holds all of `files` is the
 * demo's from before, and is used as it is. A new one is drawn under another name, so that it appears whole.
 */
async function demoFolder(workspace: string, name: string, files: string[], draw: (folder: string) => unknown) {
  const isDemo = (path: string) => files.every((file) => isFile(join(path, file)));
  const folder = freeName(join(workspace, name), (path) => isTaken(path) && !isDemo(path));
  if (isDemo(folder)) return folder;
  let staging: string | undefined;
  try {
    staging = stagingFor(folder);
    await draw(staging);
    // Another process may have drawn it meanwhile.
    if (!isDemo(folder)) renamePatiently(staging, folder);
    return folder;
  } catch (error) {
    throw cannotWrite(folder, error);
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true });
  }
}

async function drawDemo(workspace: string, report: (share: number) => void) {
  let drawn = 0;
  const withVideos = (name: string, videos: Video[], writeRest: (folder: string) => void) =>
    demoFolder(
      workspace,
      name,
      videos.map(({ file }) => file),
      async (folder) => {
        await new PQueue({ concurrency: 3 }).addAll(
          videos.map(({ file, shot, frames, rate }) => async () => {
            await encodeVideo(framesOf(shot, frames), SIZE, rate, join(folder, file));
            drawn += 1;
            report(drawn / (CLIPS.length + GAZE_CLIPS.length + STORIES.length));
          }),
        );
        writeRest(folder);
      },
    );
  const clips = CLIPS.map(({ id, shot }) => ({
    file: join('videos', `${id}.mp4`),
    shot,
    frames: FRAMES,
    rate: FRAME_RATE,
  }));
  const walks = GAZE_CLIPS.map(({ file, shot }) => ({ file, shot, frames: GAZE_SECONDS * GAZE_RATE, rate: GAZE_RATE }));
  const stories = STORIES.map((story) => ({
    file: `${storyPath('', story)}.mp4`,
    shot: story.shot,
    frames: story.seconds * STORY_RATE + 1,
    rate: STORY_RATE,
  }));
  const folder = await withVideos('demo', clips, writeQuestions);
  return {
    folder,
    gazeFolder: await withVideos('demo-gaze', walks, writeGazeFiles),
    arenaFolder: await withVideos('demo-arena', stories, writeSubtitles),
    searchFolder: await demoFolder(workspace, 'demo-search', YARD_PICTURES, writeYards),
    draftFolder: await demoFolder(workspace, 'demo-draft', [DRAFT_FILE], (path) => writeDraft(path, basename(folder))),
  };
}

export async function buildDemo(services: Services): Promise<Outputs['demo.build']> {
  const { store, engine, emit } = services;
  const report = (share: number) => emit({ type: 'progress', work: 'demo', share });
  const { folder, gazeFolder, arenaFolder, searchFolder, draftFolder } = await drawDemo(store.folder, (share) =>
    report(DRAWING * share),
  );
  const bring = async (path: string) => (await importPath(services, { path, questionsOnly: true })).dataset.name;
  await bring(join(draftFolder, DRAFT_FILE));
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
    const [id = 0] = await startRuns(services, [request]);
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
