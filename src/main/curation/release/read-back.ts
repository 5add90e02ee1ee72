// An export is imported again before it counts as written, so that what its layout cannot hold is never lost unsaid.
import { AppError } from '../../../shared/errors';
import { type Item, keyText, optionText } from '../../../shared/items';
import { count, some } from '../../../shared/text';
import type { Benchmark } from '../../benchmarks/benchmark';
import { openSource } from '../../formats/source';

/** All that decides what a model is asked and how it is graded. Ids and letters may differ from layout to layout. */
function substance(item: Item): string {
  const { kind, question, options, key, media, check, target } = item;
  return JSON.stringify([
    [kind, question.trim(), options.map(({ text }) => text), optionText(item, key) ?? key?.trim()],
    [media.kind, media.start ?? 0, media.end, target],
    check && [check.question, keyText(check)],
  ]);
}

/** A warning about the items that `path` does not give back as they are, if there are any. */
export async function readBack(benchmark: Benchmark, path: string, items: Item[]): Promise<string[]> {
  const contents = await benchmark.read(openSource(path), 'dataset').catch((error) => {
    if (error instanceof AppError) return null;
    throw error;
  });
  const found = Map.groupBy(contents?.dataset?.items ?? [], substance);
  const altered = items.filter((item) => !found.get(substance(item))?.pop()).map(({ id }) => id);
  if (altered.length === 0) return [];
  return [
    `The ${benchmark.id} layout cannot hold ${count(altered.length, 'item')} exactly, so an import of it differs there: ${some(altered)}.`,
  ];
}
