// A question in each of TempCompass's four formats, worded as its files word them and built by its importer.
import type { AspectRecord } from '../../../../shared/benchmarks/tempcompass-schemas';
import { type Item, letter, type Question } from '../../../../shared/items';
import type { FreeId } from '../../../curation/benchmark';
import type { MediaFile } from '../../../store/datasets';
import { buildItem } from '../items';
import type { Task } from '../layout';
import { entryOf, videoId } from './records';

export interface Wording {
  question: string;
  answer: string;
}

/** One aspect of one video. `videos` are the ids of all of the dataset's. */
export interface Topic {
  file: MediaFile;
  aspect: string;
  videos: ReadonlySet<string>;
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

export const MATCHING_STYLES = [
  { question: 'Which caption fits the video better?', labels: ['Caption A', 'Caption B'] },
  { question: 'Which sentence is true of the video?', labels: ['Sentence A', 'Sentence B'] },
  { question: 'Which option describes the video?', labels: ['Option 1', 'Option 2'] },
] as const;

export function multiChoice(question: string, options: string[], right: number): Wording {
  const lines = options.map((text, index) => `${letter(index)}. ${oneLine(text)}`);
  return { question: [question, ...lines].join('\n'), answer: lines[right] as string };
}

export function captionMatching(
  { question, labels }: { question: string; labels: readonly string[] },
  captions: string[],
  right: number,
): Wording {
  const lines = captions.map((text, index) => `${labels[index]}: ${oneLine(text)}`);
  return { question: [question, ...lines].join('\n'), answer: lines[right] as string };
}

const CAPTION_REQUESTS = [
  'Below are several pieces of information, and only one is true of the video. Decide which, and write a caption that states it.',
  'Watch the video and read the information that follows. One piece agrees with the video and the rest do not. Base a caption on the one that agrees.',
];
/** Two wordings, each with and without a request to be brief. */
const CAPTION_VARIANTS = [
  ...CAPTION_REQUESTS,
  ...CAPTION_REQUESTS.map((request) => `${request} Keep the caption to one short sentence.`),
];

export function captioning(
  { subject, aspect }: Pick<AspectRecord, 'subject'> & { aspect: string },
  facts: string[],
  right: number,
  requests = CAPTION_VARIANTS,
): Wording[] {
  const quoted = (text: string) => `'${oneLine(text).replace(/['\\]/g, '\\$&')}'`;
  const lines = facts.map(
    (fact, index) => `Information ${letter(index)}: {'subject': ${quoted(subject)}, '${aspect}': ${quoted(fact)}}`,
  );
  return requests.map((request) => ({
    question: [request, ...lines, 'Generated Caption:'].join('\n'),
    answer: `${letter(right)}. ${oneLine(facts[right] as string)}`,
  }));
}

interface More {
  /** For captioning: the multi-choice question that a caption is graded on. */
  check?: Question | null;
  /** Its index among the topic's questions, by which siblings' questions are matched. Ids drift from it when one is made again. */
  index?: number;
}

export function toItem(
  { file, aspect, videos }: Topic,
  task: Task,
  wording: Wording,
  freeId: FreeId,
  { check, index }: More = {},
): Item {
  const video = videoId(file);
  const { id, index: idIndex } = freeId((n) => `${task}/${video}/${aspect}/${n}`);
  const entry = { video, aspect, index: index ?? idIndex, record: { ...wording } };
  return { ...buildItem(task, entry, { videos, meta: { [video]: entryOf(file) }, check }), id };
}
