import { basename, join } from 'node:path';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import type { PromptFile, RunSettings } from '../../../shared/runs';
import { isFile } from '../../formats/source';
import { subtitlesOf } from '../../media/library';
import type { MediaRequest } from '../../media/service';
import type { Model, Part } from '../../models/model';
import type { Ask, Job } from '../../runs/job';
import { fillPrompt, loadPrompts } from '../../runs/prompts';
import type { MediaFile } from '../../store/datasets';
import type { Run } from '../../store/runs';
import type { Store } from '../../store/store';
import { benchmarkOf } from '../registry';
import { gradeByJudge, gradeByRule, hasAnswer } from './grade';
import { answerBasis, jobOf, STEPS, verdictRequest } from './steps';

export interface Cast {
  /** Null for imported results, which can only be judged. */
  model: Model | null;
  judge: Model | null;
}

export const GAZE_PROMPT = 'gaze-overlay';

/** Under gaze: the user's overlay video if there is one, else the plain video with raw gaze to draw. Undefined with neither. */
export function shownFile(
  { name, path, info }: MediaFile,
  { ring, overlayVideos }: NonNullable<RunSettings['gaze']>,
): Pick<MediaRequest, 'path' | 'overlay'> | undefined {
  const ready = overlayVideos ? join(overlayVideos, basename(name)) : info.overlayVideo;
  return ready && isFile(ready) ? { path: ready } : info.gaze && { path, overlay: { source: info.gaze, ring } };
}

/** For each item: ask the model, then the judge if no rule settles the reply. */
export function evaluationJobs(store: Store, run: Run, items: Item[], { model, judge }: Cast): Job[] {
  const benchmark = benchmarkOf(store.datasets.byId(run.datasetId));
  const files = store.datasets.media(run.datasetId);
  const { sampling, gaze } = run.settings;
  const promptName = (item: Item) => benchmark.promptName(item, run.settings);
  const withGaze = new Map([...files].map(([name, file]) => [name, gaze && shownFile(file, gaze)]));
  // The run's own prompts stand, whatever the files say now. An item of a kind that is new to the run brings its file.
  const added = items.map(promptName).filter((name) => model && !run.settings.prompts[name]);
  const prompts = { ...loadPrompts(store.folder, added), ...run.settings.prompts };

  const mediaFor = ({ media: { name, kind, start, end } }: Item, frames: number, maxSide: number): MediaRequest => ({
    ...{ path: files.get(name)?.path ?? name, kind, start, end, frames, maxSide },
    perSecond: benchmark.longVideoFrames !== undefined,
  });
  const shownToModel = (item: Item): MediaRequest | undefined =>
    sampling && {
      ...mediaFor(item, sampling.frames, item.media.kind === 'video' ? sampling.frameSide : sampling.pictureSide),
      ...withGaze.get(item.media.name),
      spacing: sampling.spacing,
      questionTime: benchmark.questionTime?.(item),
    };
  const shownToJudge = (item: Item) =>
    benchmark.judging && mediaFor(item, benchmark.judging.frames, benchmark.judging.maxSide);
  const request = (item: Item, media: MediaRequest | undefined, text: string) => () => {
    const file = files.get(item.media.name);
    if (gaze && media && isFile(media.path) && !withGaze.get(item.media.name)) {
      throw new AppError(
        'media',
        `${item.media.name} has no gaze. Put its overlay video in gaze_viz_video/, or choose its raw gaze on the dataset's Gaze tab.`,
      );
    }
    const picture = media && item.picture && files.get(item.picture);
    const more: Part[] = picture
      ? [{ type: 'media', media: { path: picture.path, kind: 'image', frames: 1, maxSide: media.maxSide } }]
      : [];
    const seen: Part[] = media
      ? [{ type: 'media', media: { ...media, subtitles: file && media.perSecond ? subtitlesOf(file) : undefined } }]
      : [];
    return { parts: [...seen, ...more, { type: 'text' as const, text }] };
  };

  const answerTo = (item: Item, ask: Ask) => {
    const basis = answerBasis(item);
    if (!model) return store.calls.current(run.id, item.id, STEPS.answer, basis);
    const asked = fillPrompt(prompts[promptName(item)] as PromptFile, { question: item.source.question });
    const text = gaze ? `${prompts[GAZE_PROMPT]?.text}\n\n${asked}` : asked;
    return ask({
      name: STEPS.answer,
      basis,
      model,
      request: request(item, shownToModel(item), text),
      isUsable: hasAnswer,
    });
  };

  return [...Map.groupBy(items, (item) => jobOf(item, run))].map(([id, sharing]) => {
    const first = sharing[0] as Item;
    const work = async (ask: Ask) => {
      const answer = await answerTo(first, ask);
      if (!answer || !judge || !run.judge) return;
      for (const item of sharing) {
        const rule = gradeByRule(benchmark, item, answer, run.reader);
        if (rule.forJudge === undefined) continue;
        const { text, basis } = verdictRequest(benchmark, item, rule.forJudge, run.judge);
        await ask({
          name: STEPS.verdict,
          basis,
          model: judge,
          request: request(item, shownToJudge(item), text),
          isUsable: (reply) => gradeByJudge(benchmark, item, rule, reply) !== null,
        });
      }
    };
    return { id, media: [shownToModel(first), judge && shownToJudge(first)].filter((media) => !!media), work };
  });
}
