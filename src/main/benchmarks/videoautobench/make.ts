// A typed question, with the answer that people selected and the one that they rejected.

import type { Item } from '../../../shared/items';
import type { Making, Typed, TypingContext } from '../../curation/benchmark';
import { refuse } from '../../curation/make/typed';
import { TASKS, toItem } from './read';

function build({ question, answer, persona, rejected }: Typed, { file, freeId }: TypingContext): Item[] {
  if (!persona || !rejected) refuse('A VideoAutoBench question needs a persona and a rejected answer too.');
  const qid = freeId((index) => `selected/${file.name}_made-${index}`).id.slice('selected/'.length);
  const record = { video_id: file.name, persona, question, 'selected answer': answer, 'rejected answer': rejected };
  return TASKS.map((task) => toItem(task, qid, record));
}

export const making: Making = { takes: ['persona', 'rejected'], build, extension: '' };
