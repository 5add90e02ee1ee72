// VideoAutoBench: each reply is judged against the answer that people selected, and against the one that they rejected.

import { basename, extname } from 'node:path';
import { JUDGE_RESPONSE } from '../../../shared/arena/types';
import type { Item } from '../../../shared/items';
import { meanOfTasks } from '../../../shared/stats/metrics';
import type { CuratedBenchmark } from '../../curation/benchmark';
import { detailsField } from '../../datasets/details';
import type { EditFormat } from '../../datasets/format';
import { baseName, placeMedia } from '../../datasets/writing';
import type { Benchmark, ScoredItem } from '../../eval/benchmark';
import { oneTurn } from '../../eval/solvers/one-turn';
import { orderedJson } from '../../formats/json';
import { safeName } from '../../formats/write';
import { VIDEO_EXTENSION } from '../../media/library';
import { type Details, SUBTITLE_FORMATS, subtitlePlace, TASKS } from './details';
import { making } from './make';
import { readVideoAutoBench } from './read';
import { scorer } from './scorer';
import { benchSource } from './source';

const edit: EditFormat = {
  fields: () => ['persona'],
  link: (other, edited, reword) =>
    other.sharedReply === edited.sharedReply ? { ...reword(other), persona: edited.persona } : other,
};

const fields = ({ media, sharedReply, persona, question, extra }: Item) => ({
  video_id: media.name,
  qid: sharedReply,
  persona,
  question,
  ...extra,
});

const qidOf = ({ sharedReply, id }: Item): string => sharedReply ?? id;

function judgeFiles(model: string, graded: ScoredItem[]) {
  // Two qids may come to one file name.
  const names = placeMedia(
    graded.map(({ item }) => qidOf(item)),
    (qid) => `${safeName(qid)}.jsonl`,
  );
  return graded.map(({ item, reply, judge }) => {
    const record = { ...fields(item), response: reply, reference: item.key, [JUDGE_RESPONSE]: judge ?? '' };
    return {
      name: `videoautobench.${safeName(model)}.${item.task}.judge/${names.get(qidOf(item))}`,
      content: `${JSON.stringify(record)}\n`,
    };
  });
}

/** A question's two items, one for each reference answer, are one record. */
const writeQuestions: NonNullable<Benchmark['write']> = (items, info) => {
  const media = placeMedia(
    items.map((item) => item.media.name),
    (name) => `videos/${baseName(name).replace(VIDEO_EXTENSION, '')}.mp4`,
  );
  const subtitles = new Map<string, string>();
  const records = [...Map.groupBy(items, qidOf)].map(([qid, items]) => {
    const { media: video, persona = '', question, extra } = items[0] as Item;
    const answers = TASKS.map((task) => [`${task} answer`, items.find((item) => item.task === task)?.key ?? null]);
    const id = basename(media.get(video.name) as string, '.mp4');
    const { subtitles: path = '', subtitleOffset: offset } = info?.get(video.name) ?? {};
    const format = SUBTITLE_FORMATS.find((ending) => extname(path).toLowerCase() === `.${ending}`);
    if (format) subtitles.set(video.name, subtitlePlace(id, format));
    const tasks = TASKS.filter((task) => items.some((item) => item.task === task));
    const details: Details = {
      tasks: tasks.length < TASKS.length ? tasks : undefined,
      subtitles: format ? { format, offset } : undefined,
    };
    const record = { video_id: id, persona, question, ...Object.fromEntries(answers), ...extra };
    return [qid, { ...record, ...detailsField(details) }] as const;
  });
  return { files: [{ name: 'videoautobench.json', content: `${orderedJson(new Map(records))}\n` }], media, subtitles };
};

export const videoAutoBench: CuratedBenchmark = {
  id: 'videoautobench',
  title: 'VideoAutoBench',
  layout:
    "its question file (from github.com/VideoAutoArena/VideoAutoBench), a model's replies, or a judge's folder or zip",
  mediaSource: 'the Hugging Face dataset longvideobench/LongVideoBench',
  ...benchSource,
  read: async (source, wanted) => readVideoAutoBench(source, wanted),
  mediaVariable: 'LVB_PATH',
  solver: oneTurn({ promptName: () => 'arena-answer', frames: 64, perSecond: true, subtitles: true }),
  scorer,
  metrics: [meanOfTasks(TASKS), { name: '', by: 'task' }],
  groupTitle: 'Aspect',
  edit,
  write: writeQuestions,
  exports: {
    replies: (model, graded) => [
      {
        name: `videoautobench.${safeName(model)}.json`,
        content: `${orderedJson(new Map(graded.map(({ item, reply }) => [item.sharedReply, { ...fields(item), response: reply }])))}\n`,
      },
    ],
    judge: judgeFiles,
  },
  making,
};
