// VisualNeedle: finding a tiny target in a dense picture, with tools.

import { baseName, placeMedia } from '../../datasets/writing';
import type { Benchmark } from '../../eval/benchmark';
import { dialogue, promptFor } from '../../eval/solvers/tool-loop/dialogue';
import { jsonLines } from '../../formats/json';
import { safeName } from '../../formats/write';
import { NEEDLE_FILE, readNeedle } from './read';
import { TASK, toRow } from './row';

const write: Benchmark['write'] = (items) => {
  const local = items.flatMap(({ media: { name, url } }) => (name === url ? [] : name));
  const media = placeMedia(local, (name) => `images/${safeName(baseName(name))}`);
  const rows = items.map((item) => toRow(item, media.get(item.media.name)));
  return { files: [{ name: NEEDLE_FILE, content: jsonLines(rows) }], media };
};

export const visualNeedle: Benchmark = {
  id: TASK,
  title: 'VisualNeedle',
  layout: 'a JSONL file with question, answer, and image, image_path or image_url; or a log folder',
  mediaSource: 'github.com/Tencent-Hunyuan/VisualNeedle',
  read: readNeedle,
  promptName: (_, settings) => promptFor(settings),
  dialogue,
  write,
  exports: {},
};
