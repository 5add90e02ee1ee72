// VisualNeedle: finding a tiny target in a dense picture, with tools.
import { basename } from 'node:path';
import { safeName } from '../../formats/write';
import { freeName } from '../../store/database';
import type { Benchmark } from '../benchmark';
import { dialogue, promptFor } from './dialogue';
import { readNeedle } from './read';
import { TASK, toRow } from './row';

const write: Benchmark['write'] = (items) => {
  const media = new Map<string, string>();
  const taken = new Set<string>();
  for (const { name, url } of items.map((item) => item.media)) {
    if (name === url || media.has(name)) continue;
    const own = safeName(basename(name));
    const folder = freeName('images', (candidate) => taken.has(`${candidate}/${own}`.toLowerCase()));
    taken.add(`${folder}/${own}`.toLowerCase());
    media.set(name, `${folder}/${own}`);
  }
  const lines = items.map((item) => `${JSON.stringify(toRow(item, media.get(item.media.name)))}\n`);
  return { files: [{ name: 'visualneedle.jsonl', content: lines.join('') }], media };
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
