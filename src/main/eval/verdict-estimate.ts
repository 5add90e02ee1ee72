// What a judge's verdicts are likely to take and cost, within a run or for the answers that a run already has.
import type { Item } from '../../shared/items';
import type { Estimate, JudgeSettings } from '../../shared/runs';
import { callFor, estimateOf, limitWarnings, type Shape, shapeOf, UNKNOWN } from '../engine/estimate';
import { replyLengths } from '../engine/reply-lengths';
import { hashOf } from '../formats/hash';
import type { Run } from '../store/runs';
import { benchmarkOf } from './benchmark';
import { ItemMediaPlan } from './item-media';
import type { Services } from './services';

const VERDICT_TOKENS = 60;

/** The run's answers that no rule settles, and that this judge has yet to see. An item comes once for each. */
export function dueForJudge({ gradebook }: Services, run: Run, judge: JudgeSettings): Item[] {
  const isOwn = hashOf(run.judge) === hashOf(judge);
  return gradebook
    .of(run)
    .rows.filter((row) => (isOwn ? row.awaitsJudge : !row.lacksAnswer && !row.score.matched))
    .flatMap(({ item, score }) => score.attempts?.filter(({ matched }) => !matched).map(() => item) ?? item);
}

export async function estimateVerdicts(
  services: Services,
  { datasetId, settings }: Pick<Run, 'datasetId' | 'settings'>,
  judge: JudgeSettings,
  items: Item[],
): Promise<{ estimate: Estimate; warnings: string[] }> {
  const { datasets } = services.store;
  const plan = new ItemMediaPlan(benchmarkOf(datasets.byId(datasetId)), datasets.media(datasetId), settings);
  const capabilities = services.models.capabilities(judge.name);
  const prompt = Object.values(judge.prompts)[0]?.text ?? '';
  const shapes = new Map<string | undefined, Shape>();
  const calls = [];
  for (const item of items) {
    const media = plan.toJudge(item);
    if (media && !shapes.has(media.kind)) shapes.set(media.kind, await shapeOf(services.media, media));
    const text = prompt + item.source.question + item.source.answer;
    calls.push(callFor(capabilities, media, shapes.get(media?.kind) ?? UNKNOWN, text, VERDICT_TOKENS));
  }
  const lengths = replyLengths(services, judge.name, (run) => run.datasetId === datasetId, true);
  return {
    estimate: estimateOf(capabilities, calls, lengths, 'Each answer that no rule settles gets a verdict.'),
    warnings: limitWarnings(judge.name, capabilities, calls),
  };
}
