// Writes a release to a scratch folder, imports it as a stranger would, and says where that differs from the original.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import { count, some } from '../../../shared/text';
import type { Layout } from '../../datasets/format';
import { recognise } from '../../datasets/recognise';
import { CUSTOM_FILE, onePerReply } from '../../datasets/table/write';
import type { Benchmark } from '../../eval/benchmark';
import { benchmarkOf } from '../../eval/benchmark';
import { custom } from '../../eval/table-benchmark';
import { withReadOptions } from '../../formats/read-options';
import { inside, writeWhole } from '../../formats/write';
import type { Release } from '../../store/releases';
import { compareItems, type Difference } from './compare';
import { type Layouts, releaseFiles } from './layouts';

const NAMED_ITEMS = 10;
const list = new Intl.ListFormat('en-GB');

const described = ({ item, fields }: Difference): string =>
  `${item} (${fields.length ? `its ${list.format(fields)}` : 'left out'})`;

async function differences(release: Release, layout: Layout, folder: string, benchmark: Benchmark): Promise<string[]> {
  const sameBenchmark = benchmark.id === release.card.benchmark;
  const path = benchmark === custom ? join(folder, CUSTOM_FILE) : folder;
  const read = await recognise(path, 'dataset').catch((error) => {
    if (error instanceof AppError) return undefined;
    throw error;
  });
  const draft = read?.benchmark?.id === benchmark.id ? read.dataset : null;
  const items = benchmark === custom ? onePerReply(release.items) : release.items;
  // A picture that is only on the web is known by its address.
  const onWeb = new Set(benchmark === custom ? [] : items.map(({ media }) => media.url));
  const placeBy = (paths?: Map<string, string>) => (name: string) =>
    onWeb.has(name) ? name : resolve(folder, paths?.get(name) ?? '');
  const { altered, added } = compareItems(
    {
      items: items.map((item): Item => (sameBenchmark ? item : { ...item, sharedReply: undefined })),
      pathOf: placeBy(layout.media),
    },
    { items: draft?.items ?? [], pathOf: placeBy(draft?.media) },
    sameBenchmark,
  );
  return [
    altered.length > 0 &&
      `cannot hold ${count(altered.length, 'item')} exactly: ${some(altered.map(described), NAMED_ITEMS)}`,
    added > 0 && `gives ${count(added, 'item')} too many`,
    draft && !isDeepStrictEqual(draft.manifest?.prompts, release.card.prompts ?? {}) && 'gives other prompts',
  ].flatMap((fault) => (fault ? `The ${benchmark.id} layout ${fault}.` : []));
}

/** A sentence for each way in which an import would differ. None, if it would score every run as the original does. */
export async function proveRelease(
  release: Release,
  layouts: Layouts,
  layout = releaseFiles(release, layouts),
): Promise<string[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'framejudge-release-'));
  // A reader may look in the folder above, which must hold nothing.
  const folder = join(scratch, 'release');
  try {
    // A reader names an optional picture only if that is there.
    const pictures = new Set(
      release.items.flatMap(({ moreMedia = [] }) =>
        moreMedia.flatMap(({ name, optional }) => (optional && layout.media.get(name)) || []),
      ),
    );
    for (const name of pictures) writeWhole(inside(folder, name), '', {});
    for (const { name, content } of layout.files) writeWhole(inside(folder, name), content, {});
    const benchmarks = [
      (layouts.native || layouts.ownTable) && benchmarkOf(release.card),
      layouts.custom && custom,
    ].filter((benchmark) => !!benchmark);
    const faults: string[] = [];
    // Whoever gets the release has none of this workspace's choices for reading files.
    await withReadOptions({ answerIs: undefined, memory: undefined }, async () => {
      for (const benchmark of benchmarks) faults.push(...(await differences(release, layout, folder, benchmark)));
    });
    return faults;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
