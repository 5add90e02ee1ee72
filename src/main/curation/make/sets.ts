// Conflicting videos from the user's own clips.

import { rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Input, Outputs } from '../../../shared/api';
import type { Cut, Recipe } from '../../../shared/curation/make-api';
import { setNames } from '../../../shared/curation/making';
import { AppError } from '../../../shared/errors';
import type { Services } from '../../eval/services';
import { cannotWrite } from '../../formats/faults';
import { hashOf } from '../../formats/hash';
import { renamePatiently } from '../../formats/rename';
import { isFile } from '../../formats/source';
import { currentTask } from '../../formats/task';
import { stagingFor } from '../../formats/write';
import {
  cutReel,
  type Editing,
  formatOf,
  framesIn,
  joinReels,
  type Reel,
  reverseReel,
  type Stretch,
  stackReels,
} from '../../media/edit';
import { makingPart } from '../benchmark';
import { looseMedium, madeFolder } from './media';
import type { MediumRef } from './notes';

const PREVIEW_SIDE = 480;
export const DEFAULT_FACTOR = 2;

async function stretchOf({ media }: Services, { path, start, end, speed = 1 }: Cut): Promise<Stretch> {
  if (!isFile(path)) throw new AppError('not-found', `${resolve(path)} is not a file. Check the path.`);
  const video = await media.video(resolve(path));
  const { duration } = video.probe;
  if ((start ?? 0) >= Math.min(duration, end ?? duration))
    throw new AppError(
      'input',
      `${video.path} lasts ${duration.toFixed(2)} s, and the cut starts at ${start ?? 0} s. Start it before its end and the video's.`,
    );
  return { video, start, end, speed };
}

interface Plan {
  /** Frames that will be encoded, for progress. */
  frames: number;
  /** Returns the members in the order of their names. */
  render(file: (name: string) => string, editing: Editing): Promise<Reel[]>;
  /** Equal for plans that give the same videos. */
  key: string;
}

async function planOf(
  services: Services,
  { kind, clip, second, factor = DEFAULT_FACTOR }: Recipe,
  maxSide?: number,
): Promise<Plan> {
  if (kind === 'order' && !second) throw new AppError('input', 'A set of orders needs two clips. Give a second.');
  if (kind === 'speeds' && factor === 1)
    throw new AppError('input', 'A factor of 1 changes nothing. Give 0.5, 2 or 4.');
  const x = await stretchOf(services, clip);
  const y = kind === 'order' && second ? await stretchOf(services, second) : { ...x, speed: x.speed * factor };
  const format = formatOf(x, maxSide);
  // All three of a speed set are cut to the shorter copy, or the length would tell them apart.
  const most = kind === 'speeds' ? Math.min(framesIn(x, format), framesIn(y, format)) : Number.POSITIVE_INFINITY;
  const [xFrames, yFrames] = [x, y].map((stretch) => Math.min(most, framesIn(stretch, format))) as [number, number];
  const totals = {
    clip: xFrames,
    reverse: 2 * xFrames,
    speeds: 5 * xFrames,
    order: 3 * (xFrames + yFrames) + Math.max(xFrames, yFrames),
  };
  const render: Plan['render'] = async (file, editing) => {
    const a = await cutReel(x, { ...format, path: file('x'), frames: xFrames }, editing);
    if (kind === 'clip') return [a];
    if (kind === 'reverse') return [a, await reverseReel(a, file('reverse'), editing)];
    const b = await cutReel(y, { ...format, path: file('y'), frames: yFrames }, editing);
    const stacked = (top: Reel, bottom: Reel, name: string) => stackReels(top, bottom, file(name), editing);
    if (kind === 'speeds') return [await stacked(b, b, '0'), await stacked(a, b, '1'), await stacked(b, a, '2')];
    return [
      await stacked(a, b, '0'),
      await joinReels(a, b, file('1'), editing),
      await joinReels(b, a, file('2'), editing),
    ];
  };
  const key = hashOf([kind, format.matrix, ...[x, y].map(({ video, ...cut }) => [video.fingerprint, cut])]);
  return { frames: totals[kind], render, key };
}

/** Renders beside the targets, which appear only once all of them are whole. */
async function renderInto(
  plan: Plan,
  folder: string,
  names: string[],
  signal: AbortSignal,
  onWhole = () => {},
): Promise<void> {
  let staging: string;
  try {
    staging = stagingFor(join(folder, '.videos'));
  } catch (error) {
    throw cannotWrite(folder, error);
  }
  let done = 0;
  const { report } = currentTask();
  const onFrames = (frames: number) => {
    done += frames;
    report(done / plan.frames);
  };
  try {
    const reels = await plan.render((name) => join(staging, `${name}.mp4`), { signal, onFrames });
    onWhole();
    for (const [index, { path }] of reels.entries()) renamePatiently(path, join(folder, names[index] as string));
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** The real videos, small and in the cache. */
export async function previewSet(
  services: Services,
  recipe: Recipe,
  signal: AbortSignal,
): Promise<Outputs['make.preview']> {
  const { store } = services;
  const plan = await planOf(services, recipe, PREVIEW_SIDE);
  const names = setNames(recipe);
  const cached = names.map((_, index) => `previews/${plan.key}-${index}.mp4`);
  if (!cached.every((name) => store.cache.touch(name))) {
    await renderInto(
      plan,
      store.cache.path('previews'),
      cached.map((name) => basename(name)),
      signal,
    );
    for (const name of cached) store.cache.added(name);
  }
  return cached.map((name, index) => looseMedium(store, store.cache.path(name), names[index]));
}

/** `describe` is called in the write that adds the videos. */
export async function makeSet(
  services: Services,
  { recipe, ...input }: Input<'make.set'>,
  signal: AbortSignal,
  describe: (members: MediumRef[]) => void,
): Promise<Outputs['make.set']> {
  const { store } = services;
  const dataset = store.datasets.named(input.dataset);
  makingPart(dataset, ({ sets }) => sets);
  const folder = resolve(input.out ?? join(madeFolder(store, dataset), 'videos'));
  const plan = await planOf(services, recipe);
  const names = setNames(recipe);
  const videos = names.map((name) => ({ name, path: join(folder, name) }));
  const refuseTaken = () => {
    const taken = videos.find(({ name, path }) => isFile(path) || store.datasets.mediaNamed(dataset.id, name));
    if (taken)
      throw new AppError(
        'input',
        `${isFile(taken.path) ? `${taken.path} exists` : `"${dataset.name}" has a video ${taken.name}`} already, and nothing is overwritten. Give the set another name (--id).`,
      );
  };
  refuseTaken();
  await renderInto(plan, folder, names, signal, refuseTaken);
  store.db.write(() => {
    store.datasets.linkMedia(dataset.id, new Map(videos.map(({ name, path }) => [name, path])));
    describe(names.map((media) => ({ store, datasetId: dataset.id, media })));
  });
  return { videos };
}
