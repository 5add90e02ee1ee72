// What is sent for an item: to the tested model, and to the judge.
import { basename, join } from 'node:path';
import type { Reply } from '../../shared/calls';
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import { DEFAULT_PICTURE_SIDE, type PromptFile, type RunSettings } from '../../shared/runs';
import { fillPrompt } from '../engine/prompts';
import { isFile } from '../formats/source';
import { subtitlesOf } from '../media/library';
import { fetchPicture } from '../media/picture-fetch';
import type { MediaRequest, MediaService } from '../media/service';
import type { ModelRequest, Part } from '../models/model';
import type { MediaFile } from '../store/datasets';
import type { Benchmark } from './benchmark';

const TEXT_ONLY_PROMPT = 'text-only';
const GAZE_PROMPT = 'gaze-overlay';

/** Under gaze: the user's overlay video if there is one, else the plain video with raw gaze to draw. Undefined with neither. */
export function shownFile(
  { name, path, info }: MediaFile,
  { ring, overlayVideos }: NonNullable<RunSettings['gaze']>,
): Pick<MediaRequest, 'path' | 'overlay'> | undefined {
  const ready = overlayVideos ? join(overlayVideos, basename(name)) : info.overlayVideo;
  return ready && isFile(ready) ? { path: ready } : info.gaze && { path, overlay: { source: info.gaze, ring } };
}

/** The prompt that goes before each item's own, to say what is unusual about the run. */
function prefaceOf({ dialogue }: Benchmark, { gaze, textOnly }: Pick<RunSettings, 'gaze' | 'textOnly'>): string[] {
  if (dialogue) return [];
  return textOnly ? [TEXT_ONLY_PROMPT] : gaze ? [GAZE_PROMPT] : [];
}

export function promptNames(benchmark: Benchmark, items: Item[], settings: Omit<RunSettings, 'prompts'>): string[] {
  const own = new Set(items.map((item) => benchmark.promptName(item, settings)));
  return [...own, ...prefaceOf(benchmark, settings), ...(benchmark.dialogue?.prompts ?? [])];
}

/** Whether the run reads the item's own pixels, as opposed to sending nothing or only passing an address on. */
export function needsFile({ media }: Item, { textOnly, delivery, search }: Omit<RunSettings, 'prompts'>): boolean {
  return !textOnly && !(delivery === 'url' && media.url !== undefined && !search?.tools);
}

export class Requests {
  private readonly withGaze = new Map<string, ReturnType<typeof shownFile>>();

  constructor(
    private readonly benchmark: Benchmark,
    private readonly files: Map<string, MediaFile>,
    private readonly settings: RunSettings,
  ) {
    const { gaze } = settings;
    if (gaze) for (const [name, file] of files) this.withGaze.set(name, shownFile(file, gaze));
  }

  private mediaFor({ media: { name, kind, start, end, url } }: Item, frames: number, maxSide: number): MediaRequest {
    return {
      ...{ path: this.files.get(name)?.path ?? name, kind, start, end, frames, maxSide },
      perSecond: this.benchmark.longVideoFrames !== undefined,
      url: this.settings.delivery === 'url' ? url : undefined,
    };
  }

  shownToModel(item: Item): MediaRequest | undefined {
    const { sampling, textOnly } = this.settings;
    if (!sampling || textOnly) return undefined;
    return {
      ...this.mediaFor(item, sampling.frames, item.media.kind === 'video' ? sampling.frameSide : sampling.pictureSide),
      ...this.withGaze.get(item.media.name),
      spacing: sampling.spacing,
      shuffle: sampling.shuffle,
      questionTime: this.benchmark.questionTime?.(item),
    };
  }

  shownToJudge(item: Item): MediaRequest | undefined {
    const { judging, dialogue } = this.benchmark;
    // Such a judge weighs two answers against the video, and would have nothing to go by without it.
    if (judging) return this.mediaFor(item, judging.frames, judging.maxSide);
    if (!dialogue || this.settings.textOnly) return undefined;
    const media = this.mediaFor(item, 1, this.settings.sampling?.pictureSide ?? DEFAULT_PICTURE_SIDE);
    // A judge may be another provider's, so its picture is embedded wherever the file is at hand.
    return isFile(media.path) ? { ...media, url: undefined } : media.url ? media : undefined;
  }

  private withText(item: Item, media: MediaRequest | undefined, text: string): ModelRequest {
    const file = this.files.get(item.media.name);
    if (this.settings.gaze && media && isFile(media.path) && !this.withGaze.get(item.media.name)) {
      throw new AppError(
        'media',
        `${item.media.name} has no gaze. Put its overlay video in gaze_viz_video/, or choose its raw gaze on the dataset's Gaze tab.`,
      );
    }
    const picture = media && item.picture && this.files.get(item.picture);
    const more: Part[] = picture
      ? [{ type: 'media', media: { path: picture.path, kind: 'image', frames: 1, maxSide: media.maxSide } }]
      : [];
    const seen: Part[] = media
      ? [{ type: 'media', media: { ...media, subtitles: file && media.perSecond ? subtitlesOf(file) : undefined } }]
      : [];
    return { parts: [...seen, ...more, { type: 'text', text }] };
  }

  /** The original's size. A picture that is only on the web is fetched first, if the user allows it. */
  private async measure({ media: { url } }: Item, path: string, { pictures }: MediaService) {
    if (url && !isFile(path)) {
      if (!this.settings.allowed?.remoteImages)
        throw new AppError(
          'media',
          `${url} is on the web, and fetching was not allowed. Allow it (--allow-remote-images) and run again.`,
        );
      await fetchPicture(url, path);
    }
    const { width, height } = await pictures.open(path);
    return { width, height };
  }

  /** The tested model's next request, after `replies`. */
  async toModel(item: Item, replies: Reply[], service: MediaService): Promise<ModelRequest> {
    const { benchmark, settings } = this;
    const media = this.shownToModel(item);
    if (benchmark.dialogue) {
      const original = media && needsFile(item, settings) ? await this.measure(item, media.path, service) : undefined;
      return {
        ...benchmark.dialogue.request(item, media && { ...media, original }, replies, settings),
        delivery: settings.delivery,
      };
    }
    const asked = fillPrompt(settings.prompts[benchmark.promptName(item, settings)] as PromptFile, {
      question: item.source.question,
    });
    const preface = prefaceOf(benchmark, settings).map((name) => settings.prompts[name]?.text);
    return { ...this.withText(item, media, [...preface, asked].join('\n\n')), delivery: settings.delivery };
  }

  toJudge(item: Item, text: string): ModelRequest {
    return this.withText(item, this.shownToJudge(item), text);
  }
}
