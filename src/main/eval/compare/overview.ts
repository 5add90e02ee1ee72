// Every model on every dataset and in every arena of the workspace.

import { measureOf } from '../../../shared/compare/headline';
import type { Overview, OverviewCell, OverviewColumn } from '../../../shared/compare-api';
import type { ReaderName } from '../../../shared/outcomes';
import { conditionOf } from '../../../shared/runs';
import { overallScore } from '../../../shared/stats/compare';
import { hasScore, type Tally, tally } from '../../../shared/stats/scores';
import { count } from '../../../shared/text';
import type { Dataset } from '../../store/datasets';
import type { Run } from '../../store/runs';
import { benchmarkOf } from '../benchmark';
import { ONE_FRAME, settingsText, variantsOf } from '../run-labels';
import type { Services } from '../services';
import { sideOf } from './runs';

export interface Column extends OverviewColumn {
  /** By the row's name. */
  cells: Map<string, OverviewCell>;
}

/** A run that changes what the model sees must never stand in for the model's own score. */
export function rowName({ model, settings }: Run, variant = ''): string {
  if (settings.label) return variant ? `${settings.label} (${variant})` : settings.label;
  const condition = conditionOf(settings);
  const conditions = [
    settings.gaze && 'gaze',
    condition !== 'standard' && condition,
    condition !== 'text-only' && settings.sampling?.frames === 1 && !variant.includes(ONE_FRAME) && ONE_FRAME,
    variant,
  ].filter(Boolean);
  return conditions.length ? `${model} (${conditions.join(', ')})` : model;
}

const repliesIn = ({ total, failed }: Tally): number => total - failed;

/** Of a model's runs with equal settings, the one with the most replies stands for it, and of those the newest. Never the best. */
function datasetColumn(
  services: Services,
  dataset: Dataset,
  reader: ReaderName | undefined,
  variants: Map<number, string>,
): Column {
  const { store } = services;
  const size = store.datasets.items(dataset.id).list.length;
  const { title, metrics } = benchmarkOf(dataset);
  const sides = store.runs
    .list(dataset.id)
    .map((run) => sideOf(services, run, reader))
    .map((side) => ({ ...side, counts: tally(side.scores) }))
    .filter(({ counts }) => hasScore(counts))
    .sort((a, b) => repliesIn(b.counts) - repliesIn(a.counts));
  const cells = new Map<string, OverviewCell>();
  for (const { run, scores, counts } of sides) {
    const row = rowName(run, variants.get(run.id));
    if (cells.has(row)) continue;
    const { accuracy: value, low, high } = overallScore(scores, metrics);
    const { unread, failed, byHand = 0 } = counts;
    cells.set(row, {
      settings: settingsText(store, run),
      ...{ value, low, high, size: scores.length, run: run.id },
      unread,
      failed,
      caveat:
        [
          run.status === 'partial' && 'partial',
          scores.length < size && `${scores.length.toLocaleString('en-US')} of ${count(size, 'item')}`,
          byHand > 0 && `${byHand} set by hand`,
        ]
          .filter(Boolean)
          .join(', ') || null,
    });
  }
  const measure = measureOf(metrics, sides[0]?.scores ?? []);
  return { name: dataset.name, benchmark: title, measure, size, cells };
}

export function overview(services: Services, arenas: Column[], reader?: ReaderName): Overview {
  const { datasets, runs } = services.store;
  const variants = variantsOf(services.store, runs.list());
  const columns = [
    ...datasets
      .list()
      .map((dataset) => datasetColumn(services, dataset, reader, variants))
      .sort((a, b) => a.benchmark.localeCompare(b.benchmark) || a.name.localeCompare(b.name)),
    ...arenas,
  ].filter(({ cells }) => cells.size > 0);
  const models = [...new Set(columns.flatMap(({ cells }) => [...cells.keys()]))].sort((a, b) => a.localeCompare(b));
  return {
    columns: columns.map(({ cells, ...column }) => column),
    rows: models.map((model) => ({ model, cells: columns.map(({ cells }) => cells.get(model) ?? null) })),
  };
}
