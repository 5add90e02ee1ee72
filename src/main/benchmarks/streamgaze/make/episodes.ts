// From a video's gaze to its episodes: fixations, less those in the dark or across a cut, merged where they are close.

import type { Input, Outputs } from '../../../../shared/api';
import { THRESHOLDS } from '../../../../shared/benchmarks/streamgaze';
import type {
  Episode,
  GazeNotes,
  ScreenedFixation,
  Thresholds,
} from '../../../../shared/benchmarks/streamgaze-schemas';
import { AppError } from '../../../../shared/errors';
import { type Fixation, findFixations, type GazeSample } from '../../../../shared/gaze';
import type { GazeSource } from '../../../../shared/requests';
import { frameRange, sampleFrames } from '../../../../shared/timeline';
import { datasetOf, mediumOf, refOf, videosOf } from '../../../curation/make/media';
import type { MediumRef } from '../../../curation/make/notes';
import { checkSpan, secondsOf } from '../../../curation/make/times';
import type { Services } from '../../../eval/services';
import { currentTask } from '../../../formats/task';
import type { Video } from '../../../media/frame-source';
import { alignedGaze } from '../../../media/gaze-track';
import { changeBetween, type Glance, glances } from '../../../media/scenes';
import { changeGazeNotes } from './notes';

type Span = Pick<Fixation, 'start' | 'end'>;

const GLANCES_A_SECOND = 4;

export const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;
export const nextEpisodeId = (episodes: Episode[]): number => Math.max(-1, ...episodes.map(({ id }) => id)) + 1;

/** `isCut` says whether the scene changes within a span. A dropped fixation parts its neighbours too. */
export function mergeFixations(
  fixations: ScreenedFixation[],
  { mergeSeconds, mergeDistance }: Thresholds,
  isCut: (gap: Span) => boolean,
): Span[] {
  const spans: Span[] = [];
  fixations.forEach((fixation, index) => {
    if (fixation.dropped) return;
    const [before, open] = [fixations[index - 1], spans.at(-1)];
    const continues =
      before &&
      !before.dropped &&
      fixation.start - before.end < mergeSeconds &&
      Math.hypot(fixation.x - before.x, fixation.y - before.y) <= mergeDistance &&
      !isCut({ start: before.end, end: fixation.start });
    if (continues && open) open.end = fixation.end;
    else spans.push({ start: fixation.start, end: fixation.end });
  });
  return spans;
}

async function scan(
  video: Video,
  source: GazeSource,
  thresholds: Thresholds,
  signal: AbortSignal,
  onProgress: (share: number) => void,
) {
  const { times } = video.probe;
  const { samples, warnings } = await alignedGaze(video, source);
  // Whole frames, so that the frame on which a question is asked already shows the gaze on its object.
  const found = findFixations(samples, thresholds)
    .map((fixation) => {
      const [first, last] = frameRange(times, fixation.start, fixation.end);
      return { ...fixation, start: times[first] as number, end: times[last] as number };
    })
    .filter(({ start, end }) => start < end);
  const framesOf = ({ start, end }: Span) =>
    sampleFrames(times, Math.ceil((end - start) * GLANCES_A_SECOND) + 1, start, end);
  const gaps = found.slice(1).map(({ start }, index) => ({ start: (found[index] as Fixation).end, end: start }));
  const wanted = new Set(
    [...found, ...gaps.filter(({ start, end }) => end - start < thresholds.mergeSeconds)].flatMap(framesOf),
  );
  const seen = await glances(
    video,
    [...wanted].sort((a, b) => a - b),
    signal,
    onProgress,
  );
  const within = (span: Span) => framesOf(span).flatMap((index) => seen.get(index) ?? []);
  const isCut = (span: Span) =>
    within(span).some(
      (glance, index, all) => index > 0 && changeBetween(glance, all[index - 1] as Glance) > thresholds.sceneChange,
    );
  const isDark = (span: Span) =>
    within(span).reduce((sum, { grey }, _, all) => sum + grey / all.length, 0) < thresholds.darkBelow;
  const fixations = found.map(
    (fixation): ScreenedFixation => ({
      ...fixation,
      dropped: isDark(fixation) ? 'dark' : isCut(fixation) ? 'scene change' : undefined,
    }),
  );
  return { fixations, spans: mergeFixations(fixations, thresholds, isCut), warnings, samples };
}

function whyNoEpisode(samples: GazeSample[], found: number, thresholds: Thresholds): string {
  if (found > 0)
    return 'Every fixation was in the dark or across a scene change. Lower the dark threshold (--dark-below), or raise the scene change (--scene-change).';
  const rests = findFixations(samples, { ...thresholds, minSeconds: 0 });
  if (rests.length === 0) return 'None of its gaze lies on the picture. Check how the gaze file is read.';
  const longest = rests.reduce((most, { start, end }) => Math.max(most, end - start), 0);
  return `The shortest fixation that is kept is ${thresholds.minSeconds} s, and the longest here is ${(Math.floor(longest * 100) / 100).toFixed(2)} s. Lower the shortest (--min-seconds), or widen the radius (--radius).`;
}

const isWorkedOn = ({ main, checked }: Episode): boolean => Boolean(main || checked);

/** Episodes that have object lists, or that a person has saved, stay as they are. */
function saveScan(medium: MediumRef, fixations: ScreenedFixation[], spans: Span[]): GazeNotes {
  return changeGazeNotes(medium, ({ episodes }) => {
    const kept = episodes.filter(isWorkedOn);
    const first = nextEpisodeId(kept);
    const fresh = spans.filter((span) => !kept.some((episode) => overlaps(span, episode)));
    return {
      fixations,
      episodes: [...kept, ...fresh.map((span, index) => ({ ...span, id: first + index, inside: [], outside: [] }))],
    };
  });
}

export async function findEpisodes(
  services: Services,
  input: Input<'make.fixations'>,
  signal: AbortSignal,
): Promise<Outputs['make.fixations']> {
  const { store, media } = services;
  const { report } = currentTask();
  const dataset = datasetOf(store, input.dataset, 'streamgaze');
  const files = videosOf(store, dataset, input.media).filter(({ info }) => info.gaze);
  if (files.length === 0)
    throw new AppError(
      'input',
      `${input.media ?? `No video of "${dataset.name}"`} has ${input.media ? 'no ' : ''}raw gaze. Choose its gaze file first (make add --gaze).`,
    );
  const given = Object.entries(input.thresholds ?? {}).filter(([, value]) => value !== undefined);
  const thresholds = { ...THRESHOLDS, ...Object.fromEntries(given) };
  const result: Outputs['make.fixations'] = { videos: [], warnings: [], failures: [] };
  for (const [index, file] of files.entries()) {
    const onProgress = (share: number) => report((index + share) / files.length);
    try {
      const { fixations, spans, warnings, samples } = await scan(
        await media.video(file.path),
        file.info.gaze as GazeSource,
        thresholds,
        signal,
        onProgress,
      );
      const { episodes } = saveScan(refOf(store, dataset, file), fixations, spans);
      const dropped = (why: string | undefined) => fixations.filter((fixation) => fixation.dropped === why).length;
      const counts = { fixations: dropped(undefined), dark: dropped('dark'), sceneChange: dropped('scene change') };
      result.videos.push({
        name: file.name,
        ...counts,
        episodes: episodes.length,
        kept: episodes.filter(isWorkedOn).length,
      });
      result.warnings.push(...warnings);
      if (spans.length === 0)
        result.warnings.push(
          `No episode was found in ${file.name}. ${whyNoEpisode(samples, fixations.length, thresholds)}`,
        );
    } catch (error) {
      if (signal.aborted || files.length === 1 || !(error instanceof AppError)) throw error;
      result.failures.push(error.message);
    }
  }
  return result;
}

/** A person's version of one episode. One that is added near the video's end is cut short there. */
export async function saveEpisode(
  services: Services,
  { id, episode: given, ...input }: Input<'make.episode'>,
): Promise<Outputs['make.episode']> {
  const { store } = services;
  const dataset = datasetOf(store, input.dataset, 'streamgaze');
  const file = mediumOf(store, dataset, input.media);
  const seconds = given ? await secondsOf(services, file) : 0;
  const isCut = given && id === undefined && given.start < seconds;
  const episode = isCut ? { ...given, end: Math.min(given.end, seconds) } : given;
  let saved: number | null = null;
  changeGazeNotes(refOf(store, dataset, file), ({ episodes }) => {
    const others = episodes.filter((episode) => episode.id !== id);
    if (!episode) return { episodes: others };
    const before = episodes.find((episode) => episode.id === id);
    // Imported episodes may overlap already, which must not stop their lists from being corrected.
    const moved = before?.start !== episode.start || before.end !== episode.end;
    if (moved) checkSpan(file.name, seconds, episode);
    const clash = moved && others.find((other) => overlaps(other, episode));
    if (clash)
      throw new AppError(
        'input',
        `That overlaps the episode from ${clash.start.toFixed(2)} to ${clash.end.toFixed(2)} s. Change the times of one.`,
      );
    saved = id ?? nextEpisodeId(episodes);
    const { models } = before ?? input;
    return { episodes: [...others, { ...episode, id: saved, models, checked: true }] };
  });
  return { id: saved };
}
