// Highlight detection: a score for each two seconds of the video, against three raters' ratings.
import { z } from 'zod';
import type { Item } from '../../../shared/items';
import { meanOf } from '../../eval/scorers/overlap';

const CLIP_SECONDS = 2;
const RATERS = [0, 1, 2];
/** The rating from which a clip is a highlight. */
export const LEVELS = { fair: 2, good: 3, very_good: 4 };

const ratingsSchema = z.object({
  duration: z.number().max(86_400),
  relevant_clip_ids: z.array(z.number()),
  saliency_scores: z.array(z.array(z.number())),
});

/** Over the scores that highlights hold: the best precision at that threshold or a lower one. */
function clipPrecision(scores: number[], isHighlight: boolean[]): number {
  const byScore = [...Map.groupBy(scores.keys(), (clip) => scores[clip] as number)].sort(([a], [b]) => b - a);
  let [clips, hits] = [0, 0];
  const steps = byScore.flatMap(([, tied]) => {
    const found = tied.filter((clip) => isHighlight[clip]).length;
    [clips, hits] = [clips + tied.length, hits + found];
    return found ? hits / clips : [];
  });
  return meanOf(steps.map((_, step) => Math.max(...steps.slice(step))));
}

/** Empty for an item with no ratings. */
export function highlightValues({ extra }: Item, predicted: number[]): Record<string, number> {
  const { data } = ratingsSchema.safeParse(extra);
  if (!data) return {};
  const ratings = new Map(data.relevant_clip_ids.map((clip, index) => [clip, data.saliency_scores[index]]));
  const scores = Array.from({ length: Math.floor(data.duration / CLIP_SECONDS) }, (_, clip) => predicted[clip] ?? 0);
  const top = predicted.indexOf(predicted.reduce((most, score) => Math.max(most, score), Number.NEGATIVE_INFINITY));
  return Object.fromEntries(
    Object.entries(LEVELS).flatMap(([level, least]) => {
      const byRater = RATERS.map((rater) => scores.map((_, clip) => (ratings.get(clip)?.[rater] ?? 0) >= least));
      return [
        [`highlight_map/${level}`, meanOf(byRater.map((isHighlight) => clipPrecision(scores, isHighlight)))],
        [`highlight_hit1/${level}`, Number(byRater.some((isHighlight) => isHighlight[top]))],
      ];
    }),
  );
}
