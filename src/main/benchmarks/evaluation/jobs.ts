import type { Item } from '../../../shared/items';
import type { PromptFile } from '../../../shared/runs';
import { subtitlesOf } from '../../media/library';
import type { MediaRequest } from '../../media/service';
import type { Model, Part } from '../../models/model';
import type { Ask, Job } from '../../runs/job';
import { fillPrompt, loadPrompts } from '../../runs/prompts';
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

/** For each item: ask the model, then the judge if no rule settles the reply. */
export function evaluationJobs(store: Store, run: Run, items: Item[], { model, judge }: Cast): Job[] {
  const benchmark = benchmarkOf(store.datasets.byId(run.datasetId));
  const files = store.datasets.media(run.datasetId);
  const { sampling } = run.settings;
  // The run's own prompts stand, whatever the files say now. An item of a kind that is new to the run brings its file.
  const added = items.map(benchmark.promptName).filter((name) => model && !run.settings.prompts[name]);
  const prompts = { ...loadPrompts(store.folder, added), ...run.settings.prompts };

  const mediaFor = ({ media: { name, kind, start, end } }: Item, frames: number, maxSide: number): MediaRequest => ({
    ...{ path: files.get(name)?.path ?? name, kind, start, end, frames, maxSide },
    perSecond: benchmark.longVideoFrames !== undefined,
  });
  const shownToModel = (item: Item) =>
    sampling &&
    mediaFor(item, sampling.frames, item.media.kind === 'video' ? sampling.frameSide : sampling.pictureSide);
  const shownToJudge = (item: Item) =>
    benchmark.judging && mediaFor(item, benchmark.judging.frames, benchmark.judging.maxSide);
  const request = (item: Item, media: MediaRequest | undefined, text: string) => () => {
    const file = files.get(item.media.name);
    const seen: Part[] = media
      ? [{ type: 'media', media: { ...media, subtitles: file && media.perSecond ? subtitlesOf(file) : undefined } }]
      : [];
    return { parts: [...seen, { type: 'text' as const, text }] };
  };

  const answerTo = (item: Item, ask: Ask) => {
    const basis = answerBasis(item);
    if (!model) return store.calls.current(run.id, item.id, STEPS.answer, basis);
    const text = fillPrompt(prompts[benchmark.promptName(item)] as PromptFile, { question: item.source.question });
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
