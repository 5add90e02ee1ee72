// How StreamGaze's questions are made: typed, or generated from episodes that a model describes.

import type { Item } from '../../../../shared/items';
import { letter } from '../../../../shared/items';
import type { Making, Typed, TypingContext } from '../../../curation/benchmark';
import { refuse, rightOption, yesOrNo } from '../../../curation/make/typed';
import { importNotes } from './import';
import { alertRecord, choiceRecord, gazeTask, toItems } from './questions';
import { attributes, objects } from './steps';

function build(typed: Typed, { file, freeId }: TypingContext): Item[] {
  const { question, options = [], end = refuse('Say when the question is asked (--at).') } = typed;
  const task = gazeTask(typed.task);
  const record = task.startsWith('proactive_')
    ? alertRecord(question, 0, [{ time: end, due: yesOrNo(typed) === 'yes' }])
    : choiceRecord(question, end, options, options.length ? letter(rightOption(typed)) : typed.answer);
  return toItems(task, file.name, end, record, freeId);
}

export const making: Making = {
  takes: ['options', 'task', 'end'],
  build,
  findsGaze: true,
  steps: { objects, attributes },
  importNotes,
};
