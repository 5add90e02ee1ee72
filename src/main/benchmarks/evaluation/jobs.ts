import type { Item } from '../../../shared/items';
import type { Model } from '../../models/model';
import type { Job } from '../../runs/job';
import type { Run } from '../../store/runs';
import type { Store } from '../../store/store';
import { benchmarkOf } from '../registry';
import { gradeByJudge, gradeByRule, hasAnswer } from './grade';
import { fillPrompt, loadPrompts } from './prompts';
import { answerBasis, mediaRequest, STEPS, verdictRequest } from './steps';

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

  return items.map((item) => {
    const media = sampling && mediaRequest(item, files.get(item.media.name)?.path ?? item.media.name, sampling);
    const prompt = prompts[benchmark.promptName(item)];
    const work: Job['work'] = async (ask) => {
      const basis = answerBasis(item);
      const answer =
        model && media && prompt
          ? await ask({
              name: STEPS.answer,
              basis,
              model,
              request: {
                parts: [
                  { type: 'media', media },
                  { type: 'text', text: fillPrompt(prompt, { question: item.source.question }) },
                ],
              },
              isUsable: hasAnswer,
            })
          : store.calls.current(run.id, item.id, STEPS.answer, basis);
      if (!answer || !judge || !run.judge) return;
      const rule = gradeByRule(benchmark, item, answer, run.reader);
      if (rule.forJudge === undefined) return;
      const verdict = verdictRequest(item, rule.forJudge, run.judge);
      await ask({
        name: STEPS.verdict,
        basis: verdict.basis,
        model: judge,
        request: { parts: [{ type: 'text', text: verdict.text }] },
        isUsable: (reply) => gradeByJudge(item, rule, reply) !== null,
      });
    };
    return { id: item.id, media: media ? [media] : [], work };
  });
}
