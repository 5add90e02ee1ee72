// VisualNeedle: finding a tiny target in a dense picture, with tools.

import type { CuratedBenchmark } from '../../curation/benchmark';
import { baseName, placeMedia } from '../../datasets/writing';
import type { Benchmark } from '../../eval/benchmark';
import { byKind } from '../../eval/scorers/by-kind';
import { keyJudge } from '../../eval/scorers/judge';
import { toolLoop } from '../../eval/solvers/tool-loop/index';
import { jsonLines } from '../../formats/json';
import { safeName } from '../../formats/write';
import { editFormat } from './edit';
import { making } from './make';
import { NEEDLE_FILE, readNeedle } from './read';
import { keyLetterOf, TASK, toRow } from './row';

const JUDGE_PROMPT = 'visualneedle-judge';

const write: Benchmark['write'] = (items) => {
  const local = items.flatMap(({ media: { name, url } }) => (name === url ? [] : name));
  const media = placeMedia(local, (name) => `images/${safeName(baseName(name))}`);
  const rows = items.map((item) => toRow(item, media.get(item.media.name)));
  return { files: [{ name: NEEDLE_FILE, content: jsonLines(rows) }], media };
};

export const visualNeedle: CuratedBenchmark = {
  id: TASK,
  title: 'VisualNeedle',
  layout: 'a JSONL file with question, answer, and image, image_path or image_url',
  mediaSource: 'github.com/Tencent-Hunyuan/VisualNeedle',
  about: {
    tests: 'Finding a tiny target in a dense picture, with tools that crop and zoom',
    paper: 'https://arxiv.org/abs/2605.26380',
    questions: 300,
    gigabytes: 3.2,
  },
  download: {
    github: 'Tencent-Hunyuan/VisualNeedle',
    questions: [{ files: '**/visualneedle_300en.jsonl', folder: '.' }],
    media: [{ files: '**/images/*', folder: 'images' }],
  },
  read: readNeedle,
  solver: toolLoop('visualneedle'),
  scorer: byKind({
    judge: { ...keyJudge(JUDGE_PROMPT), prompts: [JUDGE_PROMPT], sees: 'picture' },
    // A search's last turn may weigh several readings before its tag commits to one.
    judgesAnswerOnly: true,
    keyLetter: keyLetterOf,
  }),
  metrics: [],
  groupTitle: 'Category',
  edit: editFormat,
  write,
  exports: {},
  making,
};
