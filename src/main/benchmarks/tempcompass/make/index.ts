// How TempCompass's questions are made: typed, or written by a model from records.

import { ASPECTS } from '../../../../shared/benchmarks/tempcompass';
import type { Item } from '../../../../shared/items';
import { bareQuestion } from '../../../../shared/items';
import type { Making, Typed, TypingContext } from '../../../curation/benchmark';
import { itemsOn } from '../../../curation/make/media';
import { refuse, rightOption, videoIds, yesOrNo } from '../../../curation/make/typed';
import { TASKS as FORMATS } from '../layout';
import { records } from './describe';
import { captioning, captionMatching, MATCHING_STYLES, multiChoice, toItem, type Wording } from './formats';
import { importRecords, recordsOf } from './records';
import { formats, questions } from './steps';

function build(typed: Typed, context: TypingContext): Item[] {
  const { store, dataset, file, freeId } = context;
  const { question, options = [] } = typed;
  const described = recordsOf(file);
  const aspect =
    ASPECTS.find((aspect) => aspect === (typed.groups?.[0] ?? described[0]?.aspect)) ??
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
      const subject = described.find((record) => record.aspect === aspect)?.subject ?? 'entire video';
      return captioning({ subject, aspect }, options, rightOption(typed), [question])[0] as Wording;
    },
  };
  const index = earlier.filter((item) => item.task === task).length;
  return [
    toItem({ file, aspect, videos: videoIds(context) }, task, word[task](), freeId, {
      index,
      check: first && bareQuestion(first),
    }),
  ];
}

export const making: Making = {
  takes: ['options', 'task', 'groups'],
  build,
  extension: '.mp4',
  sets: true,
  steps: { records, questions, formats },
  importNotes: importRecords,
};
