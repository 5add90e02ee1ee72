import type { Item } from '../../../shared/items';
import type { RunSettings } from '../../../shared/runs';
import { datasetPrompts } from '../../engine/prompts';
import type { Benchmark } from '../../eval/benchmark';
import { benchmarkOf } from '../../eval/benchmark';
import { optionFieldsOf } from '../../eval/options';
import type { PromptSettings } from '../../eval/solvers/solver';
import { promptNames } from '../../eval/solvers/solver';
import { custom } from '../../eval/table-benchmark';
import type { Dataset } from '../../store/datasets';
import type { Store } from '../../store/store';

/** Each setting that may pick another prompt. */
const variantsOf = (benchmark: Benchmark): PromptSettings[] => [
  {},
  { textOnly: true },
  { gaze: { ring: {} } },
  { search: { tools: {} } as RunSettings['search'] },
  ...optionFieldsOf(benchmark).flatMap(({ name, choices = [] }) =>
    choices.map((choice) => ({ options: { [name]: choice } })),
  ),
];

/** By name, the text of each prompt that a run of these items could use, in either layout, and that is not the bundled one. */
export function replacedPrompts(store: Store, dataset: Dataset, items: Item[]): Record<string, string> {
  const names = [benchmarkOf(dataset), custom].flatMap((benchmark) => [
    ...variantsOf(benchmark).flatMap((settings) => promptNames(benchmark.solver, items, settings)),
    ...benchmark.scorer.judge.prompts,
  ]);
  const prompts = Object.entries(datasetPrompts(store, dataset.id, names, benchmarkOf(dataset).solver.promptTexts));
  return Object.fromEntries(
    prompts.flatMap(([name, { source, text }]) => (source === 'bundled' ? [] : [[name, text]])),
  );
}
