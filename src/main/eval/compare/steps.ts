// Each dataset's headline over training steps.
import { measureTitle } from '../../../shared/compare/headline';
import type { Curve } from '../../../shared/experiments/curve';
import { hasScore } from '../../../shared/stats/scores';
import { count } from '../../../shared/text';
import type { Run } from '../../store/runs';
import { variantsOf } from '../run-labels';
import { type RunTotals, totalsBy } from '../run-totals';
import type { Services } from '../services';

interface Checkpoint {
  step: number;
  totals: RunTotals;
  /** Without what changes from one checkpoint to the next. Its model is the training run's label. */
  run: Run;
}

/** What a score depends on, besides the settings that a run's variant names. */
const TRAITS: ((checkpoint: Checkpoint) => string)[] = [
  ({ totals }) => totals.tasks.join(' and '),
  ({ totals, run }) => (run.settings.selection.sample ? '' : count(totals.total, 'item')),
  ({ run }) => `${run.reader} reader`,
  ({ run }) => (run.judge ? `judged by ${run.judge.name}` : 'no judge'),
];

/** A line joins the runs of one label that have the same settings. Of several at one step, the newest stands. */
function curveOf({ store }: Services, dataset: string, newestFirst: Checkpoint[]): Curve {
  const variants = variantsOf(
    store,
    newestFirst.map(({ run }) => run),
  );
  const named = [...Map.groupBy(newestFirst, ({ run }) => run.model)].flatMap(([label, own]) => {
    const differing = TRAITS.filter((trait) => new Set(own.map(trait)).size > 1);
    return own.map((checkpoint) => {
      const words = [variants.get(checkpoint.run.id), ...differing.map((trait) => trait(checkpoint))].filter(Boolean);
      return { ...checkpoint, line: words.length ? `${label} (${words.join(', ')})` : label };
    });
  });
  const standing = new Map(named.toReversed().map((own) => [`${own.step} ${own.line}`, own]));
  const points = [...standing.values()]
    .sort((a, b) => a.line.localeCompare(b.line) || a.step - b.step)
    .map(({ line, step, run, totals: { overall, done, total } }) => ({
      ...{ dataset, line, x: step, run: run.id, items: overall.total, isPartial: done < total },
      ...{ value: overall.accuracy, low: overall.low, high: overall.high },
    }));
  const measures = new Set(newestFirst.map(({ totals }) => totals.measure));
  return {
    against: 'step',
    title: 'Step',
    measure: measureTitle(measures.size > 1 ? 'score' : [...measures].join()),
    points,
  };
}

/** One for each of `datasets`, or of all, that has a run with a step and a score. */
export async function stepCurves(services: Services, datasets: string[] = []): Promise<Curve[]> {
  const { store } = services;
  const curves: Curve[] = [];
  for (const { id, name } of datasets.length
    ? datasets.map((name) => store.datasets.named(name))
    : store.datasets.list()) {
    const checkpoints: Checkpoint[] = [];
    for (const run of store.runs.list(id)) {
      const { step, label = run.model, ...rest } = run.settings;
      if (step === undefined) continue;
      const totals = await totalsBy(services, run);
      const settings = { ...rest, label, model: { type: '', model: '' } };
      if (hasScore(totals.overall)) checkpoints.push({ step, totals, run: { ...run, model: label, settings } });
    }
    if (checkpoints.length > 0) curves.push(curveOf(services, name, checkpoints));
  }
  return curves;
}
