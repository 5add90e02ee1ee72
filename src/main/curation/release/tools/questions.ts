// A release's questions as another tool asks them: each with its whole prompt, and its clips cut to their windows.
import { extname } from 'node:path';
import { AppError } from '../../../../shared/errors';
import { allMedia, type Item } from '../../../../shared/items';
import { DEFAULT_FRAME_SIDE, DEFAULT_PICTURE_SIDE, type RunSettings } from '../../../../shared/runs';
import { hasMediaExtension } from '../../../datasets/table/row';
import { customPlaces } from '../../../datasets/table/write';
import { baseName, placeMedia } from '../../../datasets/writing';
import { bundledPrompt, promptOf } from '../../../engine/prompts';
import { type Benchmark, benchmarkOf } from '../../../eval/benchmark';
import { ItemMediaPlan } from '../../../eval/item-media';
import type { Services } from '../../../eval/services';
import { promptNames } from '../../../eval/solvers/solver';
import { isFile } from '../../../formats/source';
import { checkpoint, currentTask } from '../../../formats/task';
import { inside, writeWhole } from '../../../formats/write';
import { isWindowed } from '../../../media/copies';
import { renderVideo } from '../../../media/render';
import type { MediaRequest } from '../../../media/service';
import type { MediaFile } from '../../../store/datasets';
import type { Release } from '../../../store/releases';
import { type Clip, hasWindow, type ToolQuestion } from './tool';

/** What `datasets` and lmms-eval both open. They take .webm for audio. */
const USUAL = { video: /\.(?:mp4|mkv|avi|mpeg|mov)$/i, image: /\.(?:png|jpe?g|webp|gif|tiff)$/i };

export const takesTurns = ({ solver }: Benchmark, item: Item): boolean => (solver.mostCalls?.(item) ?? 1) > 1;

function defaultSettings({ card, items }: Release, { solver }: Benchmark): RunSettings {
  const { frames, perSecond, pictureSide = DEFAULT_PICTURE_SIDE } = solver.sampling;
  const settings = {
    model: { type: 'exported', model: '' },
    selection: {},
    sampling: { frames, perSecond, frameSide: DEFAULT_FRAME_SIDE, pictureSide },
  };
  const prompts = promptNames(solver, items, {}).map((name) => [
    name,
    promptOf(solver.promptTexts?.[name] ?? card.prompts?.[name] ?? bundledPrompt(name), 'dataset'),
  ]);
  return { ...settings, prompts: Object.fromEntries(prompts) };
}

async function clipOf({ media }: Services, name: string, request: MediaRequest): Promise<Clip> {
  const mayMove = request.kind === 'video' || (/\.(?:gif|webp|png)$/i.test(request.path) && isFile(request.path));
  const kind = mayMove && (await media.isMoving(request)) ? 'video' : 'image';
  const isCut =
    kind === 'video' &&
    hasWindow(request) &&
    (!isFile(request.path) || isWindowed((await media.video(request.path)).probe, request));
  const isUsual = USUAL[kind].test(hasMediaExtension(name) ? name : request.path);
  return { name, request, kind, needsCopy: isCut || !isUsual, file: '' };
}

const clipKey = ({ name, request: { start, end } }: Clip): string => JSON.stringify([name, start, end]);

/** A file that the tool reads lies in its folder. One that only FrameJudge does lies in media/. */
function placeClips({ items, media }: Release, clips: Clip[], folder: string, hasMedia: boolean): Map<string, string> {
  const plain = customPlaces(items);
  const { asIs = [], copied = [] } = Object.groupBy(clips, ({ needsCopy }) =>
    needsCopy && hasMedia ? 'copied' : 'asIs',
  );
  const isRead = new Set(asIs.map(({ name }) => name));
  const wanted = new Map(
    media.map(({ name, path }) => {
      const extension = hasMediaExtension(name) || !hasMediaExtension(path) ? '' : extname(path);
      return [name, `${isRead.has(name) ? folder : 'media'}/${plain.get(name)}${extension}`];
    }),
  );
  for (const clip of copied) {
    const { start = 0, end = 'end' } = clip.request;
    const stem = baseName(plain.get(clip.name) as string).replace(/\.\w+$/, '');
    const window = hasWindow(clip.request) ? `_${start}-${end}` : '';
    wanted.set(clipKey(clip), `${folder}/clips/${stem}${window}.${clip.kind === 'video' ? 'mp4' : 'jpg'}`);
  }
  const places = placeMedia(wanted.keys(), (name) => wanted.get(name) as string);
  for (const clip of asIs) clip.file = places.get(clip.name) as string;
  for (const clip of copied) clip.file = places.get(clipKey(clip)) as string;
  return new Map(media.map(({ name }) => [name, places.get(name) as string]));
}

/** With a place for each medium. `unreadable` says, by the item's id, why its media could not be opened. */
export async function toolQuestions(
  services: Services,
  release: Release,
  folder: string,
  hasMedia: boolean,
): Promise<{ questions: ToolQuestion[]; places: Map<string, string>; unreadable: Map<string, string> }> {
  const benchmark = benchmarkOf(release.card);
  const settings = defaultSettings(release, benchmark);
  const files = new Map(release.media.map(({ name, path }) => [name, { name, path, info: {} } as MediaFile]));
  const shown = new ItemMediaPlan(benchmark, files, settings);
  const questionOf = async (items: ToolQuestion['items']): Promise<ToolQuestion> => {
    const [item] = items;
    const request = await benchmark.solver.request(item, [], { settings, shown, media: services.media });
    const names = allMedia(item).map(({ name }) => name);
    const parts: ToolQuestion['parts'] = [];
    for (const part of request.parts) {
      if (part.type === 'text') parts.push(part.text);
      if (part.type !== 'media' || (part.optional && !isFile(part.media.path))) continue;
      const name = names.find((name) => files.get(name)?.path === part.media.path) as string;
      parts.push(await clipOf(services, name, part.media));
    }
    const clips = parts.filter((part) => typeof part !== 'string');
    return { items, parts, clips, prompt: parts.slice(parts.lastIndexOf(clips.at(-1) as Clip) + 1).join('\n\n') };
  };
  const asked = release.items.filter((item) => !takesTurns(benchmark, item));
  const groups = [...Map.groupBy(asked, (item) => item.sharedReply ?? item.id).values()] as ToolQuestion['items'][];
  const questions: ToolQuestion[] = [];
  const unreadable = new Map<string, string>();
  for (const [index, items] of groups.entries()) {
    await checkpoint(index / groups.length);
    try {
      questions.push(await questionOf(items));
    } catch (error) {
      if (!(error instanceof AppError) || error.kind !== 'media') throw error;
      unreadable.set(items[0].id, error.message);
    }
  }
  const clips = questions.flatMap((question) => question.clips);
  return { questions, places: placeClips(release, clips, folder, hasMedia), unreadable };
}

/** Returns the names of the files that it wrote. */
export async function writeClips({ media }: Services, questions: ToolQuestion[], folder: string): Promise<string[]> {
  const { signal } = currentTask();
  const all = questions.flatMap(({ clips }) => clips.filter(({ needsCopy }) => needsCopy));
  const clips = [...new Map(all.map((clip) => [clip.file, clip])).values()];
  for (const [index, { request, kind, file }] of clips.entries()) {
    await checkpoint(index / clips.length);
    const { path, start, end } = request;
    if (kind === 'video')
      await renderVideo(await media.video(path), inside(folder, file), { start, end, signal, onProgress() {} });
    else {
      const { width, height } = await media.pictures.open(path);
      const { pictures } = await media.pictures.load({ path, kind, frames: 1, maxSide: Math.max(width, height) });
      writeWhole(inside(folder, file), pictures[0] as Buffer);
    }
  }
  return clips.map(({ file }) => file);
}
