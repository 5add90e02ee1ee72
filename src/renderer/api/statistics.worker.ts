// Statistics run here, off the page's thread.

import { accuracyTitle } from '../../shared/compare/headline';
import { toResult } from '../../shared/errors';
import type { SampleScore } from '../../shared/outcomes';
import { leaderboard } from '../../shared/ratings/board';
import { calibrationOf } from '../../shared/stats/calibration';
import type { Metric } from '../../shared/stats/metrics';
import { figuresOf, headlineOf, shownFigures } from '../../shared/stats/metrics';
import { scoreTasks } from '../../shared/stats/scores';

function runScores({ scores, metrics }: { scores: SampleScore[]; metrics: Metric[] }) {
  const byTask = Map.groupBy(scores, ({ task }) => task);
  const tasks = scoreTasks(scores).map((task) => ({
    ...task,
    title: accuracyTitle(metrics, byTask.get(task.task) ?? []),
  }));
  const headline = headlineOf(metrics, scores);
  return {
    tasks,
    calibration: calibrationOf(scores),
    headline: headline.name,
    repeats: headline.repeats,
    figures: shownFigures(
      headline,
      figuresOf(
        metrics.filter(({ detail }) => !detail),
        scores,
      ),
      tasks,
    ),
  };
}

const computations = { runScores, leaderboard };
export type Computations = typeof computations;

addEventListener('message', async ({ data, ports }: MessageEvent<{ name: keyof Computations; input: never }>) => {
  ports[0]?.postMessage(await toResult(() => computations[data.name](data.input)));
});
