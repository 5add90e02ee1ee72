// Which files, windows and frames go with an item: to the tested model, and to the judge.

import { basename, join } from 'node:path';
import { AppError } from '../../shared/errors';
import { askedMedia, type Item, type ItemMedia, mediaLabels } from '../../shared/items';
import { DEFAULT_PICTURE_SIDE, type RunSettings } from '../../shared/runs';
import { isFile } from '../formats/source';
import { finishedBy } from '../media/interleave';
import { subtitlesOf } from '../media/library';
import type { MediaRequest } from '../media/service';
import type { Part } from '../models/model';
import type { MediaFile } from '../store/datasets';
import type { Scorer } from './scorers/scorer';

/** What the plan needs of a benchmark. */
interface Protocol {
  solver: {
    sampling: { perSecond?: boolean };
    questionTime?(item: Item): number;
    window?(item: Item, settings: RunSettings): Pick<ItemMedia, 'start' | 'end'>;
  };
  scorer: Scorer;
}

/** Under gaze: the user's overlay video if there is one, else the plain video with raw gaze to draw. Undefined with neither. */
export function shownFile(
  { name, path, info }: MediaFile,
  { ring, overlayVideos }: NonNullable<RunSettings['gaze']>,
): Pick<MediaRequest, 'path' | 'overlay'> | undefined {
  const ready = overlayVideos ? join(overlayVideos, basename(name)) : info.overlayVideo;
  return ready && isFile(ready) ? { path: ready } : info.gaze && { path, overlay: { source: info.gaze, ring } };
}

/** Whether the run reads the item's own pixels, as opposed to sending nothing or only passing an address on. */
export function needsFile({ media }: Item, { textOnly, delivery, search }: Omit<RunSettings, 'prompts'>): boolean {
  return !textOnly && !(delivery === 'url' && media.url !== undefined && !search?.tools);
}

export class ItemMediaPlan {
  constructor(
    private readonly protocol: Protocol,
    private readonly files: Map<string, MediaFile>,
    private readonly settings: RunSettings,
  ) {}

  /** Looked up each time, as an overlay video may be downloaded while the run goes on. */
  private withGaze(name: string): ReturnType<typeof shownFile> {
    const [file, { gaze }] = [this.files.get(name), this.settings];
    return file && gaze && shownFile(file, gaze);
  }

  private request({ name, kind, start, end, url }: ItemMedia, frames: number, maxSide: number): MediaRequest {
    return {
      ...{ path: this.files.get(name)?.path ?? name, kind, start, end, frames, maxSide },
      perSecond: this.protocol.solver.sampling.perSecond ?? false,
      url: this.settings.delivery === 'url' ? url : undefined,
    };
  }

  toModel(item: Item, medium = item.media): MediaRequest | undefined {
    const { sampling, textOnly } = this.settings;
    if (!sampling || textOnly) return undefined;
    return {
      ...this.request(medium, sampling.frames, medium.kind === 'video' ? sampling.frameSide : sampling.pictureSide),
      ...this.protocol.solver.window?.(item, this.settings),
      ...this.withGaze(medium.name),
      spacing: sampling.spacing,
      shuffle: sampling.shuffle,
      fps: sampling.fps,
      timestamps: sampling.timestamps,
      questionTime: this.protocol.solver.questionTime?.(item),
    };
  }

  /** For each medium that is part of the question. */
  allToModel(item: Item): MediaRequest[] {
    return askedMedia(item).flatMap((medium) => this.toModel(item, medium) ?? []);
  }

  toJudge({ media }: Item): MediaRequest | undefined {
    const { sees } = this.protocol.scorer.judge;
    if (typeof sees === 'object') return this.request(media, sees.frames, sees.maxSide);
    if (!sees || this.settings.textOnly) return undefined;
    const picture = this.request(media, 1, this.settings.sampling?.pictureSide ?? DEFAULT_PICTURE_SIDE);
    // A judge may be another provider's, so its picture is embedded wherever the file is at hand.
    return isFile(picture.path) ? { ...picture, url: undefined } : picture.url ? picture : undefined;
  }

  private part({ name }: ItemMedia, media: MediaRequest): Part {
    if (this.settings.gaze && isFile(media.path) && !this.withGaze(name))
      throw new AppError(
        'media',
        `${name} has no gaze. Put its overlay video in gaze_viz_video/, or choose its raw gaze on the dataset's Gaze tab.`,
      );
    const file = media.perSecond || this.settings.sampling?.subtitles ? this.files.get(name) : undefined;
    const cues = file && subtitlesOf(file);
    return { type: 'media', media: { ...media, subtitles: cues && finishedBy(cues, media.end) } };
  }

  /** A request's media, beginning with `first`. Where the question has several, each is numbered. */
  parts(item: Item, first: MediaRequest | undefined): Part[] {
    if (!first) return [];
    const labels = mediaLabels(item);
    const asked = askedMedia(item).flatMap((medium, index): Part[] => {
      const request = index === 0 ? first : this.toModel(item, medium);
      const label: Part[] = labels.length ? [{ type: 'text', text: `${labels[index]}:` }] : [];
      return request ? [...label, this.part(medium, request)] : [];
    });
    const illustrations = (item.moreMedia ?? []).flatMap(({ name, optional }): Part[] => {
      const path = optional && this.files.get(name)?.path;
      return path
        ? [{ type: 'media', media: { path, kind: 'image', frames: 1, maxSide: first.maxSide }, optional: true }]
        : [];
    });
    return [...asked, ...illustrations];
  }
}
