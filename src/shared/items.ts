import type { Problem } from './errors';
import type { Box } from './geometry';
import type { Span } from './targets';

export const KINDS = ['choice', 'yes-no', 'open', 'number', 'spans', 'box'] as const;

export interface Option {
  /** `A`, `B`, ... or `1`, `2`, ... */
  label: string;
  text: string;
}

/** What the reader needs to know about a question. */
export interface Question {
  kind: (typeof KINDS)[number];
  /** Without its option lines. */
  question: string;
  options: Option[];
  /** An option's label, `yes`, `no`, free text, or a number, spans or a box as `targets.ts` writes them. Null where the source has none that fits. */
  key: string | null;
}

export interface ItemMedia {
  /** As the source names it. The dataset maps it to a file, which relinking can change. */
  name: string;
  kind: 'video' | 'image';
  /** The picture's address on the web. It is fetched only when the user allows it. */
  url?: string;
  /** Seconds from the first presented frame. */
  start?: number;
  end?: number;
  /** It only illustrates the question: it is sent if its file is there, and is no part of what was asked or reviewed. */
  optional?: true;
}

export interface Item extends Question {
  id: string;
  task: string;
  /** The first video or picture. Intervals are clustered by its name. */
  media: ItemMedia;
  moreMedia?: ItemMedia[];
  /** The source's own wording of the question (option lines included) and of the answer, for prompts and exports. */
  source: { question: string; answer: string };
  /** The key that the source gave, while an edit has changed it. A verdict recorded in a results file was ruled on that one. */
  sourceKey?: string | null;
  /** It is in a release's hidden split, and came without its key. */
  withheld?: true;
  /** For an open reply that is graded by answering this other question from it. Null if it is missing. */
  check?: Question | null;
  /** Where the answer is to be found: a box in pixels of the upright picture, or spans of the video. Never shown to a model. */
  evidence?: { box?: Box; spans?: Span[] };
  /** For an open question: other answers that are right, and answers that are always wrong. */
  alsoRight?: string[];
  alwaysWrong?: string[];
  /** Who is asking. A judge is told; the tested model never is. */
  persona?: string;
  /** Items with the same value are one question graded in several ways, and share one reply. */
  sharedReply?: string;
  /** The breakdowns this item counts in: an aspect, or the user's tags. */
  groups: string[];
  subgroup?: string;
  /** Named properties that metrics select and average by. */
  facets?: Record<string, string>;
  /** The conflicting set, and a name that matching questions share across its members. */
  conflict?: { set: string; match: string };
  /** What one benchmark alone needs. Only that benchmark reads it. */
  meta?: Record<string, unknown>;
  /** The source's unknown fields, which survive export. */
  extra: Record<string, unknown>;
}

/** The ids under which a screen finds an item's media: the first, and the others that are part of the question. */
export interface MediaIds {
  mediaId: number;
  moreMediaIds: number[];
}

/** A fault found in a source. The item, where there is one, is still imported. */
export interface Finding extends Problem {
  item: string | null;
  rule: string;
  severity: 'error' | 'warning';
  /** The message without the file's path or the command line's flags, for the app's import preview. */
  brief?: string;
}

/** Its replies are collected for a submission, and count in no score. Giving it a key ends that. */
export const isWithheld = ({ withheld, key }: Pick<Item, 'withheld' | 'key'>): boolean => !!withheld && key === null;

export const allMedia = (item: Item): ItemMedia[] => [item.media, ...(item.moreMedia ?? [])];

/** The media after the first that are part of the question. */
export const furtherMedia = (item: Pick<Item, 'moreMedia'>): ItemMedia[] =>
  item.moreMedia?.filter(({ optional }) => !optional) ?? [];

export const askedMedia = (item: Pick<Item, 'media' | 'moreMedia'>): ItemMedia[] => [item.media, ...furtherMedia(item)];

/** `Video 1`, `Video 2`, `Picture 1`: what the model is told that each is. Empty for a question with one medium. */
export function mediaLabels(item: Pick<Item, 'media' | 'moreMedia'>): string[] {
  const media = askedMedia(item);
  if (media.length < 2) return [];
  const numberOf = (index: number) =>
    media.slice(0, index + 1).filter(({ kind }) => kind === media[index]?.kind).length;
  return media.map(({ kind }, index) => `${kind === 'video' ? 'Video' : 'Picture'} ${numberOf(index)}`);
}

/** To spread into what is hashed or compared. It adds nothing for an item with one medium, so stored hashes still match. */
export const furtherClips = (item: Pick<Item, 'moreMedia'>): string[] => furtherMedia(item).map(clipName);

/** A yes/no question about a video from its start up to one moment, as in a stream. */
export const isTestPoint = ({ kind, media }: Pick<Item, 'kind' | 'media'>): boolean =>
  kind === 'yes-no' && !media.start && media.end !== undefined;

export function optionText(question: Question, label: string | null): string | null {
  return question.options.find((option) => option.label === label)?.text ?? null;
}

/** The right answer in words, whichever label it has. */
export const rightAnswer = (question: Question): string | null => optionText(question, question.key) ?? question.key;

/** The question that an item is graded on, which for a caption is another than its own. */
export const askedOf = (item: Item): Question => item.check ?? item;

/** Without the fields of the item that it may be part of. */
export const bareQuestion = ({ kind, question, options, key }: Question): Question => ({
  kind,
  question,
  options,
  key,
});

export function optionLines(question: Question): string {
  return question.options.map((option) => `${option.label}. ${option.text}`).join('\n');
}

/** The key as a person would say it: `B. moving left`, `yes`. */
export function keyText(question: Question): string {
  const text = optionText(question, question.key);
  return text === null ? (question.key ?? '') : `${question.key}. ${text}`;
}

/** Tells apart the members of a set, which may be windows of one file. */
export function clipName({ name, start, end }: ItemMedia): string {
  return start === undefined && end === undefined ? name : `${name} [${start ?? 0}-${end ?? 'end'}]`;
}

const OPTION_LINE = /^\s*(?:(?:Caption|Sentence|Option|Information) ([A-Z]|\d+):|\(?([A-Z])[.)])\s*(.*?)\s*$/;

/** Splits a question from its option lines: two or more in a row, labelled in order from `A` or `1`. */
export function splitOptions(text: string): { question: string; options: Option[] } {
  const lines = text.split('\n');
  const parsed = lines
    .map((line) => OPTION_LINE.exec(line))
    .map((match) => match && { label: match[1] ?? match[2] ?? '', text: match[3] ?? '' });
  const first = parsed.findLastIndex((option) => option?.label === 'A' || option?.label === '1');
  const options: Option[] = [];
  for (const option of first < 0 ? [] : parsed.slice(first)) {
    if (!option || ![letter(options.length), String(options.length + 1)].includes(option.label)) break;
    options.push(option);
  }
  return options.length < 2
    ? { question: text.trim(), options: [] }
    : { question: lines.slice(0, first).join('\n').trim(), options };
}

export const letter = (index: number): string => String.fromCharCode(65 + index);

export function unreadable(cause: string | Problem): Finding {
  const { message, undecoded }: Problem = typeof cause === 'string' ? { message: cause } : cause;
  return { item: null, rule: 'unreadable', severity: 'error', message, ...(undecoded && { undecoded }) };
}

/** About what was read as a whole, and no one item. */
export const fileWarning = (rule: string, message: string): Finding => ({
  item: null,
  rule,
  severity: 'warning',
  message,
});
