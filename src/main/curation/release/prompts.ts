import type { Item } from '../../../shared/items';
import type { RunSettings } from '../../../shared/runs';
import { custom } from '../../benchmarks/custom/index';
import { benchmarkOf } from '../../benchmarks/registry';
import { datasetPrompts } from '../../engine/prompts';
import { promptNames } from '../../eval/requests';
import { judgePromptsOf } from '../../eval/steps';
import type { Dataset } from '../../store/datasets';
import type { Store } from '../../store/store';

/** Each setting that picks another prompt. */
const VARIANTS: Partial<RunSettings>[] = [
  {},
  { textOnly: true },
  { gaze: { ring: {} } },
  { alert: 'now' },
  { search: { tools: {} } as RunSettings['search'] },
];

/** By name, the text of each prompt that a run of these items could use, in either layout, and that is not the bundled one. */
export function replacedPrompts(store: Store, dataset: Dataset, items: Item[]): Record<string, string> {
  const names = [benchmarkOf(dataset), custom].flatMap((benchmark) => [
    ...VARIANTS.flatMap((settings) => promptNames(benchmark, items, settings as RunSettings)),
    ...judgePromptsOf(benchmark),
  ]);
  const prompts = Object.entries(datasetPrompts(store, dataset.id, names));
  return Object.fromEntries(
    prompts.flatMap(([name, { source, text }]) => (source === 'bundled' ? [] : [[name, text]])),
  );
}
