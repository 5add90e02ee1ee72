// What each benchmark's layout allows an edit to change, and what else has to follow when it does.
import type { FieldName } from '../../../shared/curation/edit';
import { bareQuestion, type Item, splitOptions } from '../../../shared/items';
import { normalised } from '../../../shared/reading/words';
import { windowAt } from '../../benchmarks/streamgaze/tasks';
import { stamp } from '../../benchmarks/streamgaze/write';
import { fieldsOf } from '../../formats/json';

export interface EditFormat {
  /** Besides the question and the key. */
  fields(item: Item): FieldName[];
  /** The key is written as its option's whole line, not as its label. */
  keyAsLine?: boolean;
  /** An item without options is a yes/no question or an open one, as its key says. An open one with a key stays open. */
  kindFromKey?: boolean;
  /** Brings the rest of an edited item into line. */
  follow?(edited: Item, before: Item): Item;
  /** `other`, an item on the same medium, as it must be after this edit. `reword` gives it the edited question. */
  link?(other: Item, edited: Item, reword: (item: Item) => Item, peers: Item[]): Item;
}

const timesOf = ({ media }: Item): FieldName[] => (media.kind === 'video' ? ['start', 'end'] : ['target']);

const tempCompass: EditFormat = {
  fields: (item) => (item.kind === 'choice' ? ['options'] : []),
  keyAsLine: true,
  follow(item, before) {
    if (item.kind === 'yes-no' && item.conflict)
      return { ...item, conflict: { ...item.conflict, match: `${item.groups[0]}/${normalised(item.question)}` } };
    if (item.check === undefined || item.key === null) return item;
    // A caption's answer is lettered as the candidate fact that holds it.
    const { key } = item;
    const fact = splitOptions(item.question).options.find(({ text }) => text.includes(`'${key}'`));
    const label = fact?.label ?? /^([A-Z])\./.exec(before.source.answer)?.[1];
    if (!label || (!fact && key === before.key)) return item;
    return { ...item, source: { ...item.source, answer: `${label}. ${key}` } };
  },
  link(other, edited, _reword, peers) {
    const sameAspect = (item: Item) => item.groups[0] === edited.groups[0];
    const first = peers.find((item) => item.task === 'multi-choice' && sameAspect(item));
    const isGradedByIt = first?.id === edited.id && other.check !== undefined && sameAspect(other);
    return isGradedByIt ? { ...other, check: bareQuestion(edited) } : other;
  },
};

const clockTime = (seconds: number): string | number => (seconds >= 3600 ? seconds : stamp(seconds));

/** Its exports are written from the source's own records, which `extra` holds. */
const streamGaze: EditFormat = {
  fields: (item) => (item.testPoint ? ['end'] : ['options', 'end']),
  follow(item, before) {
    const time = item.media.end ?? 0;
    const moved = time !== before.media.end;
    const question = { ...fieldsOf(item.extra.question) };
    const point = { ...fieldsOf(item.extra.point) };
    if (item.question !== before.question) question.question = item.question;
    if (item.testPoint) {
      if (moved) point.realtime = typeof point.realtime === 'string' ? clockTime(time) : time;
      if (item.key !== before.key) point.type = Number(item.key === 'yes');
    } else {
      if (moved) question.time_stamp = clockTime(time);
      if (item.options !== before.options)
        question.options = item.options.map(({ label, text }) => `${label}. ${text}`);
      if (item.source.answer !== before.source.answer) question.answer = item.source.answer;
    }
    return {
      ...item,
      media: moved ? { ...item.media, ...windowAt(item.task, time) } : item.media,
      extra: { ...item.extra, question, ...(item.testPoint && { point }) },
    };
  },
  link(other, edited, reword) {
    const alertOf = ({ id }: Item) => id.slice(0, id.lastIndexOf('/'));
    return edited.testPoint && other.testPoint && alertOf(other) === alertOf(edited) ? reword(other) : other;
  },
};

const videoAutoBench: EditFormat = {
  fields: () => ['persona'],
  link: (other, edited, reword) =>
    other.sharedReply === edited.sharedReply ? { ...reword(other), persona: edited.persona } : other,
};

const visualNeedle: EditFormat = {
  fields: () => ['target', 'alsoRight', 'alwaysWrong', 'tags'],
  follow(item, before) {
    if (!before.keyLetter || (item.key === before.key && item.question === before.question)) return item;
    // A letter that is left pointing at the old answer would still be accepted.
    const right = splitOptions(item.question).options.find(
      ({ text }) => normalised(text) === normalised(item.key ?? ''),
    );
    return { ...item, keyLetter: right?.label ?? (item.key === before.key ? before.keyLetter : undefined) };
  },
};

const answerLists = (item: Item): FieldName[] =>
  (['alsoRight', 'alwaysWrong'] as const).filter((name) => item.kind === 'open' || item[name]);

const custom: EditFormat = {
  fields: (item) => ['options', ...timesOf(item), ...answerLists(item), 'tags'],
  kindFromKey: true,
};

const FORMATS: Record<string, EditFormat> = {
  tempcompass: tempCompass,
  streamgaze: streamGaze,
  videoautobench: videoAutoBench,
  visualneedle: visualNeedle,
};

export const formatOf = ({ benchmark }: { benchmark: string }): EditFormat => FORMATS[benchmark] ?? custom;

export const editableFields = (format: EditFormat, item: Item): FieldName[] => [
  'question',
  'key',
  ...format.fields(item),
];
