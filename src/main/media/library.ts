// A folder of videos by id, with their subtitles: LongVideoBench's layout, or any other.
import { readdirSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import type { Cue } from '../../shared/arena/types';
import { isObject } from '../formats/json';
import { diskFile, isFile, statOf, walk } from '../formats/source';
import { readSubtitles, SUBTITLE_EXTENSIONS } from '../formats/subtitles';
import type { MediaFile, MediaInfo } from '../store/datasets';
import { headerSeconds } from './probe';

export const VIDEO_EXTENSION = /\.(?:mp4|m4v|mov|mkv|webm|avi|mpe?g|wmv|flv)$/i;
export const OVERLAY_FOLDER = 'gaze_viz_video';
const LVB_FILES = ['lvb_test_wo_gt.json', 'lvb_val.json'];
/** LongVideoBench's `duration_group`s: the longest video in each, in seconds. */
const LENGTH_GROUPS = [15, 60, 600, 3600];

export type Library = Map<string, { path: string; info: MediaInfo }>;

/** The folder of LongVideoBench that `path` is, or is the question file of. */
export function longVideoBenchAt(path: string): string | undefined {
  const folder = LVB_FILES.includes(basename(path)) ? dirname(path) : path;
  return LVB_FILES.some((name) => isFile(join(folder, name))) ? folder : undefined;
}

function longVideoBench(folder: string): Library {
  const records = LVB_FILES.map((name) => join(folder, name))
    .filter(isFile)
    .flatMap((path) => diskFile(path).json());
  const videos = records.filter(isObject).map((record) => {
    const info: MediaInfo = {
      subtitles: typeof record.subtitle_path === 'string' ? join(folder, 'subtitles', record.subtitle_path) : undefined,
      subtitleOffset: Number(record.starting_timestamp_for_subtitles) || undefined,
      length: Number(record.duration_group) || undefined,
      topic: typeof record.topic_category === 'string' ? record.topic_category : undefined,
    };
    return [
      String(record.video_id),
      { path: join(folder, 'videos', String(record.video_path ?? `${record.video_id}.mp4`)), info },
    ] as const;
  });
  return new Map(videos);
}

/** A video's id is its file's name, with its folders where two share one. Its folder is its topic. */
function ownVideos(folder: string, names: string[]): Library {
  const stem = (name: string) => name.slice(0, -extname(name).length);
  const videos = names.filter((name) => VIDEO_EXTENSION.test(name));
  const namesakes = Map.groupBy(videos, (name) => basename(stem(name)));
  const captions = SUBTITLE_EXTENSIONS.flatMap((extension) =>
    names.filter((name) => extname(name).toLowerCase() === `.${extension}`),
  );
  // `talk.srt` beside the video, then `talk.en.srt`, then either in another folder, such as `subtitles/`.
  const subtitlesOf = (videoStem: string, unique: boolean) =>
    captions.find((name) => stem(name) === videoStem) ??
    captions.find((name) => stem(name).replace(/\.[a-z]{2,3}(?:-\w+)?$/i, '') === videoStem) ??
    captions.find((name) => unique && basename(stem(name)) === basename(videoStem));
  return new Map(
    videos.map((name) => {
      const rivals = namesakes.get(basename(stem(name))) ?? [];
      const subtitles = subtitlesOf(stem(name), rivals.length === 1);
      const topic = basename(dirname(name));
      const id =
        rivals.length === 1
          ? basename(stem(name))
          : rivals.some((other) => other !== name && stem(other) === stem(name))
            ? name
            : stem(name);
      return [
        id,
        {
          path: join(folder, name),
          info: {
            subtitles: subtitles && join(folder, subtitles),
            topic: /^(?:\.|videos?)$/i.test(topic) ? undefined : topic,
          },
        },
      ];
    }),
  );
}

export function scanVideos(given: string): Library {
  const path = resolve(given);
  const benchmark = longVideoBenchAt(path);
  if (benchmark) return longVideoBench(benchmark);
  if (statOf(path)?.isDirectory()) return ownVideos(path, walk(path));
  if (!VIDEO_EXTENSION.test(path) || !isFile(path)) return new Map();
  const beside = readdirSync(dirname(path)).filter((name) => !VIDEO_EXTENSION.test(name));
  return ownVideos(dirname(path), [basename(path), ...beside.sort()]);
}

export async function lengthGroupOf(path: string): Promise<number | undefined> {
  const seconds = await headerSeconds(path);
  return seconds === undefined
    ? undefined
    : (LENGTH_GROUPS.find((longest) => seconds <= longest) ?? LENGTH_GROUPS.at(-1));
}

export function subtitlesOf({ info }: MediaFile): Cue[] {
  return info.subtitles ? readSubtitles(diskFile(info.subtitles), info.subtitleOffset) : [];
}

/** The files under a folder but overlay videos, which have their originals' names and must never stand in for them. */
export const originalsIn = (folder: string): string[] =>
  walk(folder).filter((name) => !name.includes(`${OVERLAY_FOLDER}/`));
