// The files of a release that an import reads: its questions in each layout, and release.json.

import type { DataCard } from '../../../shared/curation/release-api';
import { AppError } from '../../../shared/errors';
import type { Item } from '../../../shared/items';
import type { Layout } from '../../datasets/format';
import { MANIFEST_FILE } from '../../datasets/manifest';
import { CUSTOM } from '../../datasets/registry';
import { CUSTOM_FILE, customLines, customPlaces } from '../../datasets/table/write';
import type { Benchmark } from '../../eval/benchmark';
import { benchmarkOf } from '../../eval/benchmark';
import { fieldName } from '../../formats/records';
import type { Release } from '../../store/releases';

/** Which are wanted: the benchmark's own, and the custom rows. */
export interface Layouts {
  native: boolean;
  custom: boolean;
}

export function layoutsOf(benchmark: Benchmark, format: string): Layouts {
  const wanted = fieldName(format);
  const names = [...new Set(['all', benchmark.id, 'custom'])];
  if (![...names.map(fieldName), 'own', 'jsonl'].includes(wanted))
    throw new AppError('input', `There is no format "${format}" for this dataset. Choose one of: ${names.join(', ')}.`);
  const native = benchmark.id !== CUSTOM && !['custom', 'jsonl'].includes(wanted);
  return { native, custom: !native || wanted === 'all' };
}

export function flatItems({ card, items }: Release): Item[] {
  const { unknownFields } = benchmarkOf(card);
  return unknownFields ? items.map((item) => ({ ...item, extra: unknownFields(item) })) : items;
}

/** Without the examples of findings, which name the author's own folders. */
function manifestText({ errors, warnings, definition, ...card }: DataCard): string {
  const counts = (rules: DataCard['errors']) => rules.map(({ example, ...rest }) => rest);
  return `${JSON.stringify({ ...card, errors: counts(errors), warnings: counts(warnings) }, null, 2)}\n`;
}

export function releaseFiles(release: Release, layouts: Layouts): Layout {
  const { card, items, media } = release;
  const layout = benchmarkOf(card).write(items, new Map(media.map(({ name, info }) => [name, info])));
  const paths = customPlaces(items, layout.media);
  const files = [
    ...(layouts.native ? layout.files : []),
    ...(layouts.custom ? [{ name: CUSTOM_FILE, content: customLines(flatItems(release), paths) }] : []),
    { name: MANIFEST_FILE, content: manifestText(card) },
  ];
  return { files, media: paths, gaze: layout.gaze, subtitles: layouts.native ? layout.subtitles : undefined };
}
