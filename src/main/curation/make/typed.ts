// One question that a person has typed, built as its benchmark's importer would build it.
import type { Input, Outputs } from '../../../shared/api';
import { ASPECTS } from '../../../shared/curation/making';
import { AppError } from '../../../shared/errors';
import { bareQuestion, type Item, letter } from '../../../shared/items';
import { normalised } from '../../../shared/reading/words';
import { setOf } from '../../benchmarks/tempcompass/items';
import { TASKS as FORMATS } from '../../benchmarks/tempcompass/layout';
import { TASKS as REFERENCES, toItem as referenceItem } from '../../benchmarks/videoautobench/read';
import { needleItem } from '../../benchmarks/visualneedle/row';
import { DETAILS_FIELD } from '../../datasets/details';
import { toItem as customItem } from '../../datasets/table/row';
import type { Services } from '../../eval/services';
import { Fields, RowFault } from '../../formats/fields';
import { actingAs } from '../../store/changes';
import type { Dataset, MediaFile } from '../../store/datasets';
import type { Store } from '../../store/store';
import { personNamed } from '../author';
import { markShown } from '../blind';
import { addItems } from '../items';
import { type FreeId, freeIds } from './batches';
import { alertRecord, choiceRecord, gazeTask, toItems } from './gaze/questions';
import { itemsOn, kindOf, mediumOf, stemOf, videosOf } from './media';
import { captioning, captionMatching, MATCHING_STYLES, multiChoice, toItem, type Wording } from './tempcompass/formats';
import { recordsOf } from './tempcompass/records';

type Typed = Input<'make.item'>;

interface Context {
  store: Store;
  dataset: Dataset;
  file: MediaFile;
  freeId: FreeId;
}

function refuse(message: string): never {
  throw new AppError('input', message);
}

/** The answer is an option's text or, failing that, its letter. */
function rightOption({ options = [], answer, right }: Typed): number {
  if (options.length < 2 || options.length > 26) refuse('Give from 2 to 26 options.');
  const byText = right !== undefined && options[right] === answer ? right : options.indexOf(answer);
  const index = byText >= 0 ? byText : options.findIndex((_, index) => letter(index) === answer.toUpperCase());
  return index >= 0 ? index : refuse(`The answer "${answer}" is neither an option's text nor its letter.`);
}

function yesOrNo({ answer }: Typed): string {
  return /^(?:yes|no)$/i.test(answer) ? answer.toLowerCase() : refuse(`The answer must be yes or no, not "${answer}".`);
}

const videoIds = ({ store, dataset }: Context): Set<string> =>
  new Set(videosOf(store, dataset, undefined).map(({ name }) => stemOf(name)));

function custom(typed: Typed, context: Context): Item[] {
  const { question, options = [], start, end, groups: tags, target, alsoRight, alwaysWrong, kind } = typed;
  if (kind && options.length) refuse(`A question of the kind ${kind} has no options. Leave out one or the other.`);
  const { file, freeId } = context;
  const right = options.length ? rightOption(typed) : undefined;
  const row = {
    ...{ id: freeId((index) => `made-${index}`).id, media: file.name, question, start, end, tags },
    // Labelled, so that an option that is itself a letter is never taken for one.
    options: options.length ? options.map((text, index) => `${letter(index)}. ${text}`) : undefined,
    answer: right !== undefined ? letter(right) : kind === 'yes-no' ? yesOrNo(typed) : typed.answer,
    [DETAILS_FIELD]: { kind },
    group: kindOf(file) === 'video' ? setOf(stemOf(file.name), videoIds(context)) : undefined,
  };
  const item = customItem(new Fields({ place: '', index: 0, fields: Object.entries(row) }), false);
  const conflict = item.conflict && { set: item.conflict.set, match: `${item.kind}/${normalised(question)}/1` };
  return [{ ...item, conflict, evidence: target && { box: target }, alsoRight, alwaysWrong }];
}

function tempcompass(typed: Typed, context: Context): Item[] {
  const { store, dataset, file, freeId } = context;
  const { question, options = [] } = typed;
  const records = recordsOf(file);
  const aspect =
    ASPECTS.find((aspect) => aspect === (typed.groups?.[0] ?? records[0]?.aspect)) ??
    refuse(`Name the aspect (--tag): one of ${ASPECTS.join(', ')}.`);
  const wanted = typed.task ?? (options.length ? 'multi-choice' : 'yes_no');
  const task =
    FORMATS.find((format) => format === wanted) ??
    refuse(`TempCompass has no task "${wanted}". It has: ${FORMATS.join(', ')}.`);
  const earlier = itemsOn(store, dataset)(file.name).filter(({ groups }) => groups[0] === aspect);
  const rejected = store.items.idsIn(dataset.id, 'rejected');
  const first = earlier.find((item) => item.task === 'multi-choice' && !rejected.has(item.id));
  const word: Record<typeof task, () => Wording> = {
    'multi-choice': () => multiChoice(question, options, rightOption(typed)),
    yes_no: () => ({ question, answer: yesOrNo(typed) }),
    caption_matching: () => {
      if (options.length !== 2) refuse('Caption matching takes two captions.');
      return captionMatching({ ...MATCHING_STYLES[0], question }, options, rightOption(typed));
    },
    captioning: () => {
      if (!first)
        refuse(
          `A caption is graded on the first multi-choice question of its video and aspect. Add one for ${aspect} first.`,
        );
      const subject = records.find((record) => record.aspect === aspect)?.subject ?? 'entire video';
      return captioning({ subject, aspect }, options, rightOption(typed), [question])[0] as Wording;
    },
  };
  const place = earlier.filter((item) => item.task === task).length;
  return [
    toItem({ file, aspect, videos: videoIds(context) }, task, word[task](), freeId, {
      place,
      check: first && bareQuestion(first),
    }),
  ];
}

function streamgaze(typed: Typed, { file, freeId }: Context): Item[] {
  const { question, options = [], end = refuse('Say when the question is asked (--at).') } = typed;
  const task = gazeTask(typed.task);
  const record = task.startsWith('proactive_')
    ? alertRecord(question, 0, [{ time: end, due: yesOrNo(typed) === 'yes' }])
    : choiceRecord(question, end, options, options.length ? letter(rightOption(typed)) : typed.answer);
  return toItems(task, file.name, end, record, freeId);
}

function visualneedle(
  { question, answer, target, groups, alsoRight, alwaysWrong }: Typed,
  { file, freeId }: Context,
): Item[] {
  const { id } = freeId((index) => `made-${index}`);
  const item = needleItem({
    ...{
      id,
      question,
      answer,
      image_path: file.name,
      category: groups?.[0],
      alt_answers: alsoRight,
      neg_answers: alwaysWrong,
    },
    bbox: target ?? refuse('Draw a box around the target (--box).'),
  });
  return [item];
}

function videoautobench({ question, answer, persona, rejected }: Typed, { file, freeId }: Context): Item[] {
  if (!persona || !rejected) refuse('A VideoAutoBench question needs a persona and a rejected answer too.');
  const qid = freeId((index) => `selected/${file.name}_made-${index}`).id.slice('selected/'.length);
  const record = { video_id: file.name, persona, question, 'selected answer': answer, 'rejected answer': rejected };
  return REFERENCES.map((task) => referenceItem(task, qid, record));
}

/** `takes` lists the fields that a format has a place for, besides the question and its answer. */
const BUILDERS: Record<string, { takes: (keyof Typed)[]; build(typed: Typed, context: Context): Item[] }> = {
  custom: { takes: ['kind', 'options', 'groups', 'start', 'end', 'target', 'alsoRight', 'alwaysWrong'], build: custom },
  tempcompass: { takes: ['options', 'task', 'groups'], build: tempcompass },
  streamgaze: { takes: ['options', 'task', 'end'], build: streamgaze },
  visualneedle: { takes: ['groups', 'target', 'alsoRight', 'alwaysWrong'], build: visualneedle },
  videoautobench: { takes: ['persona', 'rejected'], build: videoautobench },
};

async function checkPlace({ media }: Services, file: MediaFile, { start, end, target }: Typed): Promise<void> {
  const latest = end ?? start;
  if (kindOf(file) === 'image' ? latest !== undefined : target)
    refuse('A video takes times, and a picture takes a box.');
  if (latest !== undefined) {
    const { duration } = (await media.video(file.path)).probe;
    if (latest > duration) refuse(`${file.name} ends at ${duration.toFixed(2)} s, before ${latest} s.`);
  }
  if (target) {
    const { width, height } = await media.pictures.open(file.path);
    const [left, top, right, bottom] = target;
    if (left >= right || top >= bottom || right > width || bottom > height)
      refuse(`The box must be x1,y1,x2,y2 within the picture's ${width} x ${height} pixels.`);
  }
}

export async function addTypedItem(services: Services, typed: Typed): Promise<Outputs['make.item']> {
  const { store } = services;
  const dataset = store.datasets.named(typed.dataset);
  const file = mediumOf(store, dataset, typed.media);
  const { takes, build } = BUILDERS[dataset.benchmark] ?? refuse(`"${dataset.name}" is not a question set.`);
  const stray = Object.values(BUILDERS)
    .flatMap((own) => own.takes)
    .find((field) => typed[field] !== undefined && !takes.includes(field));
  if (stray) refuse(`The ${dataset.benchmark} format has no place for "${stray}". Leave it out.`);
  const author = personNamed(typed.person);
  await checkPlace(services, file, typed);
  try {
    return store.db.write(() => {
      const items = build(typed, { store, dataset, file, freeId: freeIds(store, dataset) });
      const { change } = actingAs(author.name, () => addItems(store, dataset, { items, author }));
      for (const item of items) markShown(store, dataset.id, author.name, item);
      return { items: items.map(({ id }) => id), change };
    });
  } catch (error) {
    throw error instanceof RowFault ? new AppError('input', `The question cannot be added: ${error.message}.`) : error;
  }
}
