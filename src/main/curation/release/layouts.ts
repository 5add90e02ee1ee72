// The files of a release that an import reads: its questions in each layout, and release.json.

import type { DataCard } from '../../../shared/curation/release-api';
import { TOOL_FORMATS, type ToolFormat } from '../../../shared/curation/release-formats';
import { AppError } from '../../../shared/errors';
import { type Item, isWithheld } from '../../../shared/items';
import type { Layout } from '../../datasets/format';
import { MANIFEST_FILE } from '../../datasets/manifest';
import { CUSTOM } from '../../datasets/registry';
import { CUSTOM_FILE, customLines, customPlaces } from '../../datasets/table/write';
import type { Benchmark } from '../../eval/benchmark';
import { benchmarkOf } from '../../eval/benchmark';
import { fieldName } from '../../formats/records';
import type { Release } from '../../store/releases';
import { withOwnTable } from './own-table';

/** Which are wanted: the benchmark's own, and the custom rows. */
export interface Layouts {
  native: boolean;
  custom: boolean;
  /** A benchmark file with a table of its own, which holds any item exactly. An import of the folder reads this. */
  ownTable?: boolean;
  tool?: ToolFormat;
}

export function layoutsOf(benchmark: Benchmark, format: string): Layouts {
  const wanted = fieldName(format);
  const tools = Object.keys(TOOL_FORMATS) as ToolFormat[];
  const tool = tools.find((name) => fieldName(name) === wanted);
  if (tool) return { native: false, custom: false, ownTable: true, tool };
  const names = [...new Set(['all', benchmark.id, 'custom', ...tools])];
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

/** `placed` are the media that another tool's layout has a place for. */
export function releaseFiles(release: Release, layouts: Layouts, placed?: Map<string, string>): Layout {
  const { card, items, media } = release;
  // The authors' layouts have no way to say that a key is withheld.
  const laidOut = layouts.ownTable && !layouts.native ? [] : items.filter((item) => !isWithheld(item));
  const layout: Layout = laidOut.length
    ? benchmarkOf(card).write(laidOut, new Map(media.map(({ name, info }) => [name, info])))
    : { files: [], media: placed ?? new Map() };
  const paths = customPlaces(items, layout.media);
  const files = [
    ...(layouts.native ? layout.files : []),
    ...(layouts.custom ? [{ name: CUSTOM_FILE, content: customLines(flatItems(release), paths) }] : []),
    { name: MANIFEST_FILE, content: manifestText(card) },
  ];
  const all = { files, media: paths, gaze: layout.gaze, subtitles: layouts.native ? layout.subtitles : undefined };
  return layouts.ownTable ? withOwnTable(release, all) : all;
}
