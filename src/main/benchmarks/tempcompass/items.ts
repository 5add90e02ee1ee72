import { setOf } from '../../../shared/curation/making';
import { type Finding, type Item, type Question, splitOptions } from '../../../shared/items';
import { normalised } from '../../../shared/reading/words';
import { DETAILS_FIELD } from '../../datasets/details';
import { isObject } from '../../formats/json';
import { type Entry, REPLY_FIELDS, type Task, type TaskFile } from './layout';

export const KNOWN_FIELDS = new Set([
  ...['question', 'answer', 'gt-answer', 'rating', 'match_success', 'token_count', DETAILS_FIELD],
  ...['chatgpt-response', 'chatgpt_response', 'chatgpt-reasoning', 'chatgpt-answer', ...REPLY_FIELDS],
]);

export function toQuestion(task: Task, text: string, answer: string): Question {
  if (task === 'captioning')
    return {
      kind: 'open',
      question: text.replace(/\s*Generated Caption:\s*$/, ''),
      options: [],
      key: answer.replace(/^[A-Z]\.\s*/, '') || null,
    };
  if (task === 'yes_no')
    return {
      kind: 'yes-no',
      question: text.trim(),
      options: [],
      key: /^(?:yes|no)$/.exec(answer.trim().toLowerCase())?.[0] ?? null,
    };
  const { question, options } = splitOptions(text);
  const label = /^\s*(?:[A-Z][a-z]+ )?([A-Z]|\d+)(?:[.:)]|\s*$)/.exec(answer)?.[1];
  return { kind: 'choice', question, options, key: options.find((option) => option.label === label)?.label ?? null };
}

export function fineType(meta: unknown, { video, aspect }: Pick<Entry, 'video' | 'aspect'>): string | undefined {
  if (!isObject(meta)) return undefined;
  if (aspect === 'order') return 'order';
  const type = [video, 'eval_dim', aspect, 'type'].reduce<unknown>(
    (value, key) => (isObject(value) ? value[key] : undefined),
    meta,
  );
  return typeof type === 'string' ? type : undefined;
}

const wording = ({ record }: Entry): Item['source'] => ({
  question: String(record.question ?? ''),
  answer: String(record.answer ?? record['gt-answer'] ?? ''),
});

/** The pair that the authors' files give a question, by its video's name and its place. */
export function impliedConflict(
  task: Task,
  { video, aspect, index }: Pick<Entry, 'video' | 'aspect' | 'index'>,
  question: string,
  videos: ReadonlySet<string>,
): Item['conflict'] {
  const set = setOf(video, videos);
  // By position, yes/no siblings mostly swap the question and keep the key, so those are matched by text.
  return set === undefined ? set : { set, match: `${aspect}/${task === 'yes_no' ? normalised(question) : index}` };
}

/** `videos` are the ids of the whole dataset, and `check` is the question that a caption would be graded on. */
export function buildItem(
  task: Task,
  entry: Entry,
  { videos, meta, check = null }: { videos: ReadonlySet<string>; meta: unknown; check?: Question | null },
): Item {
  const { video, aspect, index, record } = entry;
  const source = wording(entry);
  const { conflict = impliedConflict(task, entry, source.question, videos), ...said } = entry.details ?? {};
  const { check: gradedOn = check, subgroup = fineType(meta, entry) } = said;
  return {
    id: `${task}/${video}/${aspect}/${index}`,
    task,
    ...toQuestion(task, source.question, source.answer),
    media: { name: `${video}.mp4`, kind: 'video' },
    source,
    check: task === 'captioning' ? gradedOn : undefined,
    groups: [aspect],
    subgroup: subgroup ?? undefined,
    conflict: conflict ?? undefined,
    extra: Object.fromEntries(Object.entries(record).filter(([field]) => !KNOWN_FIELDS.has(field))),
  };
}

/** The items of one dataset, or of one model's results, each beside the entry that it came from. */
export function toItems(files: TaskFile[], meta: unknown): { item: Item; entry: Entry; file: TaskFile }[] {
  const videos = new Set(files.flatMap((file) => file.entries.map((entry) => entry.video)));
  const firstChoices =
    files.find((file) => file.task === 'multi-choice')?.entries.filter((entry) => entry.index === 0) ?? [];
  const checks = new Map(
    firstChoices.map((entry) => [
      `${entry.video}/${entry.aspect}`,
      toQuestion('multi-choice', wording(entry).question, wording(entry).answer),
    ]),
  );
  return files.flatMap((file) =>
    file.entries.map((entry) => {
      const check = entry.check
        ? toQuestion('multi-choice', entry.check.question, entry.check.answer)
        : checks.get(`${entry.video}/${entry.aspect}`);
      return { item: buildItem(file.task, entry, { videos, meta, check }), entry, file };
    }),
  );
}

/** An item's video and aspect. */
export const topicOf = ({ media, groups }: Item): string => JSON.stringify([media.name, groups[0]]);

/** By topic, the multi-choice question that the authors grade its captions on: the first. */
export const gradingQuestions = (items: Item[]): Map<string, Item> =>
  new Map(
    items
      .filter(({ task }) => task === 'multi-choice')
      .reverse()
      .map((item) => [topicOf(item), item]),
  );

export function itemFindings(item: Item, place: string): Finding[] {
  const finding = (rule: string, message: string): Finding[] => [
    { item: item.id, rule, severity: 'error', message: `${place}: ${message}` },
  ];
  if (item.task === 'captioning') {
    return item.check
      ? []
      : finding(
          'missing-check',
          'a caption is graded on the first multi-choice question of its video and aspect, and there is none. Import multi-choice.json with it.',
        );
  }
  if (item.key !== null) return [];
  return finding(
    'answer-not-in-options',
    `the answer "${item.source.answer}" is not ${item.kind === 'choice' ? 'one of the option lines' : 'yes or no'}. Correct it there.`,
  );
}
