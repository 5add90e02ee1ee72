// What configs/benchmarks/vinoground.yaml cannot say: which questions are a pair, and the pairs' categories and scores.
import { dirname, join } from 'node:path';
import { fileWarning, type Item } from '../../../shared/items';
import type { Metric } from '../../../shared/stats/metrics';
import type { ParsedDataset } from '../../datasets/format';
import type { Benchmark } from '../../eval/benchmark';
import { ANY_HEADING, readRecords } from '../../formats/records';
import { fileBeside, type Source } from '../../formats/source';

const CATEGORIES_FILE = 'vinoground.csv';
const MINORS = ['interaction', 'cyclical', 'spatial', 'contextual'];

const SCORES: Metric[] = [
  { name: 'group_score', title: 'Group score', size: 4 },
  { name: 'text_score', title: 'Text score', size: 2, where: { task: 'text' } },
  { name: 'video_score', title: 'Video score', size: 2, where: { task: 'video' } },
].map((score) => ({ ...score, kind: 'all-right', per: 'pair' }));

const METRICS = SCORES.flatMap((score): Metric[] => [
  { ...score, headline: score.name === 'group_score' },
  { ...score, by: 'major', detail: true },
  ...MINORS.map((minor) => ({
    ...score,
    name: `${score.name}/${minor}`,
    where: { ...score.where, [minor]: 'yes' },
    detail: true,
  })),
]);

/** Row n of the table describes pair n. Its second and third columns are the major and the minor categories. */
async function withPairs(source: Source, dataset: ParsedDataset): Promise<ParsedDataset> {
  const file = fileBeside(source, dataset.file as string, CATEGORIES_FILE);
  const rows = new Map(
    (file && (await readRecords(file, ANY_HEADING)))?.rows.map(({ index, fields }) => [String(index), fields]),
  );
  const items = dataset.items.map((item): Item => {
    const [pair = ''] = String(item.extra.idx).split('_');
    const [, major = '', minor = ''] = rows.get(pair)?.map(([, value]) => String(value ?? '').trim()) ?? [];
    const minors = minor
      .split(';')
      .map((name) => name.trim())
      .filter(Boolean);
    const facets = { pair, ...(major && { major }), ...Object.fromEntries(minors.map((name) => [name, 'yes'])) };
    return { ...item, facets, groups: [major || [], minors].flat(), conflict: { set: pair, match: item.task } };
  });
  const message = `${join(dirname(dataset.file as string), CATEGORIES_FILE)} is missing, so there are no scores by category. Put it there, and import again.`;
  return {
    ...dataset,
    // A pair's four questions lie together, so that a limit keeps them together.
    items: [...Map.groupBy(items, ({ facets }) => facets?.pair).values()].flat(),
    findings: file ? dataset.findings : [...dataset.findings, fileWarning('missing-file', message)],
  };
}

export const withPairScores = (fromFile: Benchmark): Benchmark => ({
  ...fromFile,
  async read(source, wanted, isNamed) {
    const contents = await fromFile.read(source, wanted, isNamed);
    const isPaired = contents?.dataset?.items.some(({ facets }) => facets?.pair);
    return contents?.dataset && !isPaired
      ? { ...contents, dataset: await withPairs(source, contents.dataset) }
      : contents;
  },
  metrics: METRICS,
  groupTitle: 'Category',
});
