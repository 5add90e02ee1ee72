// A release's benchmark file and its table, from which FrameJudge runs the folder whatever else it holds.
import { extname } from 'node:path';
import type { DataCard } from '../../../shared/curation/release-api';
import type { Item, ItemMedia } from '../../../shared/items';
import { BENCHMARK_FILE } from '../../datasets/benchmark-file';
import type { Layout } from '../../datasets/format';
import { OWN_TABLE } from '../../datasets/manifest';
import type { Details } from '../../datasets/table/details';
import { lostFrom, withDetails } from '../../datasets/table/exact';
import { customPlaces, toRow } from '../../datasets/table/write';
import { baseName, placeMedia } from '../../datasets/writing';
import { benchmarkOf } from '../../eval/benchmark';
import { jsonLines } from '../../formats/json';
import type { Release } from '../../store/releases';
import { gazeExtension } from './media';
import { quotedYaml } from './yaml-text';

/** Of lower-case letters, digits and underscores, which a file, a task and a repository can all be called. */
export function slugOf({ dataset, version }: DataCard): string {
  const plain = (text: string) =>
    (
      text
        .normalize('NFKD')
        .toLowerCase()
        .replace(/\p{M}/gu, '')
        .match(/[a-z\d]+/g) ?? []
    ).join('_');
  return `${plain(dataset).slice(0, 40) || 'release'}_${plain(version ?? 'draft').slice(0, 20) || 'version'}`;
}

function benchmarkFile(card: DataCard): string {
  const { id, definition } = benchmarkOf(card);
  return quotedYaml(
    definition
      ? { ...definition, source: { media: definition.source?.media, questions: OWN_TABLE } }
      : { id: slugOf(card), title: card.dataset, same_as: id },
  );
}

/** With the names of its media as they may be published: none that leads to the author's own folders. */
export function withPlainNames(items: Item[]): (item: Item) => Item {
  const names = customPlaces(items);
  const plain = (medium: ItemMedia) =>
    medium.name === medium.url ? medium : { ...medium, name: names.get(medium.name) as string };
  return (item) => ({ ...item, media: plain(item.media), moreMedia: item.moreMedia?.map(plain) });
}

/** Adds the two files, and a place for each subtitle and gaze file that `layout` has none for. */
export function withOwnTable({ card, items, media }: Release, layout: Layout): Layout {
  const info = new Map(media.map((medium) => [medium.name, medium.info]));
  const placeOf = (name: string) => layout.media.get(name) as string;
  const stemOf = (name: string) => baseName(placeOf(name)).replace(/\.\w+$/, '');
  const having = (part: 'subtitles' | 'gaze' | 'overlayVideo') =>
    [...info].flatMap(([name, own]) => (own[part] ? name : []));
  const subtitles = placeMedia(
    [...(layout.subtitles?.keys() ?? []), ...having('subtitles')],
    (name) => layout.subtitles?.get(name) ?? `subtitles/${stemOf(name)}${extname(info.get(name)?.subtitles ?? '')}`,
  );
  const overlays = placeMedia([...having('gaze'), ...having('overlayVideo')], (name) => `overlays/${stemOf(name)}.mp4`);
  const gaze = new Map(
    [...overlays].map(([name, overlayVideo]) => [
      name,
      layout.gaze?.get(name) ?? { stem: `gaze/${baseName(overlayVideo).slice(0, -4)}`, overlayVideo },
    ]),
  );
  const sideFiles = (name: string): Details => {
    const [file, places, own] = [subtitles.get(name), gaze.get(name), info.get(name)];
    return {
      subtitles: file ? { file, offset: own?.subtitleOffset } : undefined,
      gaze: places && {
        file: own?.gaze && `${places.stem}.${gazeExtension(own.gaze) ?? 'csv'}`,
        overlayVideo: places.overlayVideo,
      },
    };
  };
  const published = withPlainNames(items);
  const rows = items.map((item) => {
    // A source's own column, or its way of writing the key, could be taken for something else.
    const bare = { ...item, extra: {}, source: { ...item.source, answer: item.key ?? '' } };
    const row = toRow(bare, placeOf, item.conflict?.match, card.benchmark);
    return withDetails(row, { ...sideFiles(item.media.name), exact: lostFrom(row, published(item)) });
  });
  const files = [
    ...layout.files.filter(({ name }) => name !== OWN_TABLE && name !== BENCHMARK_FILE),
    { name: OWN_TABLE, content: jsonLines(rows) },
    { name: BENCHMARK_FILE, content: benchmarkFile(card) },
  ];
  return { files, media: layout.media, subtitles, gaze };
}
