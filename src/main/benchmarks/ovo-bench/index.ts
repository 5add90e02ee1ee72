// OVO-Bench: questions about a video's past, present and future, each asked with nothing after its moment shown.
import { tableEdits } from '../../datasets/table/edit';
import { readMarked } from '../../datasets/table/read';
import { writeMarked } from '../../datasets/table/write';
import type { Benchmark, ScoredItem } from '../../eval/benchmark';
import { type AuthorsRule, authorsRule } from '../../eval/scorers/authors-rule';
import { byKind } from '../../eval/scorers/by-kind';
import { oneTurn } from '../../eval/solvers/one-turn';
import { resultRows } from '../../eval/table-benchmark';
import { fieldsOf } from '../../formats/json';
import { safeName } from '../../formats/write';
import { categoryOf } from './items';
import { readOvoBench } from './read';

const ID = 'ovo-bench';

/** The authors' rule, quirks included: "Answer: B" passes for A too, and "03" is not 3. What it cannot read is wrong. */
const readOfficially: AuthorsRule = ({ kind, key, options }, reply) => {
  const says = (label: string) => {
    if (kind === 'choice') return reply.includes(label);
    return label === 'yes' ? reply === 'Y' || reply.includes('Yes') : reply === 'N' || reply.includes('No');
  };
  const labels = kind === 'choice' ? options.map(({ label }) => label) : ['yes', 'no'];
  const read = kind === 'number' ? reply.replace(/\D/g, '') : [key ?? [], labels].flat().find(says);
  return { read: read || null, correct: read === key };
};

function resultFile(model: string, graded: ScoredItem[]) {
  const {
    backward = [],
    realtime = [],
    forward = [],
  } = Object.groupBy(graded, ({ item }) => categoryOf(item.task) ?? 'backward');
  const choice = ({ item: { id, media, task, question, key }, reply }: ScoredItem) => ({
    ...{ id: /^\d+$/.test(id) ? Number(id) : id, video: media.name, task, question },
    ...{ response: reply, ground_truth: key },
  });
  const point = ({ item: { media, meta, kind, key }, reply }: ScoredItem) => ({
    realtime: media.end,
    ...fieldsOf(meta?.point),
    ...(kind === 'number' ? { count: Number(key) } : { type: Number(key === 'yes') }),
    response: reply,
  });
  const records = [...Map.groupBy(forward, ({ item }) => fieldsOf(item.meta?.record).id).values()].map((points) => ({
    ...fieldsOf(points[0]?.item.meta?.record),
    test_info: points.map(point),
  }));
  const content = JSON.stringify(
    { backward: backward.map(choice), realtime: realtime.map(choice), forward: records },
    null,
    2,
  );
  // The authors' script reads every file in the model's folder, so that folder holds nothing else.
  return [{ name: `${safeName(model)}/${safeName(model)}_ALL_offline.json`, content: `${content}\n` }];
}

export const ovoBench: Benchmark = {
  id: ID,
  title: 'OVO-Bench',
  layout: "ovo_bench_new.json (from github.com/JoeLeelyf/OVO-Bench), or a model's folder of result files",
  mediaSource: 'the Hugging Face dataset JoeLeelyf/OVO-Bench',
  about: {
    tests: "A video's past, present and future, asked with nothing after that moment shown",
    paper: 'https://arxiv.org/abs/2501.05510',
    licence: 'CC BY-NC-SA 4.0',
    questions: 3035,
    gigabytes: 44,
  },
  download: {
    hub: 'JoeLeelyf/OVO-Bench',
    questions: [{ github: 'JoeLeelyf/OVO-Bench', files: 'data/ovo_bench_new.json', folder: '.' }],
    media: [{ files: 'src_videos.tar.part*', folder: 'src_videos' }],
  },
  read: async (source, wanted) => (await readMarked(source, wanted, ID)) ?? readOvoBench(source, wanted),
  write: (items) => writeMarked(items, ID),
  edit: { ...tableEdits, kindFromKey: false },
  solver: oneTurn({ frames: 32 }),
  scorer: byKind(),
  officialScorer: authorsRule('OVO-Bench', readOfficially),
  metrics: [
    { name: 'overall', title: 'Mean of categories', over: ['category', 'task'], headline: true },
    { name: '', by: 'category', over: ['task'] },
  ],
  groupTitle: 'Category',
  exports: { offline: resultFile, results: resultRows(ID) },
};
