// A TempCompass caption is graded on the first multi-choice question of its video and aspect, and holds a copy of it.

import type { Fault } from '../../../shared/curation/findings';
import type { Item } from '../../../shared/items';
import type { ReviewRules } from '../../curation/benchmark';
import { error, quoted } from '../../curation/validate/fault';
import { sameQuestion } from '../../datasets/writing';
import { gradingQuestions, topicOf } from './items';

/** The captions among `items` whose copy is not of the first question that is kept. `all` includes the rejected items. */
function checkFaults(items: Item[], all: Item[], isRejected: (id: string) => boolean): Fault[] {
  const captions = items.filter(({ check }) => check !== undefined);
  if (captions.length === 0) return [];
  const [firsts, kept] = [gradingQuestions(all), gradingQuestions(all.filter(({ id }) => !isRejected(id)))];
  return captions.flatMap((item) => {
    const [first, wanted] = [firsts.get(topicOf(item)), kept.get(topicOf(item))];
    // With no multi-choice question at all, a source that gives each caption its own is all that there is to go by.
    if (!first || (wanted ? item.check && sameQuestion(item.check, wanted) : !item.check)) return [];
    const isFirst = item.check && sameQuestion(item.check, first);
    const now = isFirst
      ? `${first.id}, which is rejected`
      : item.check
        ? `"${quoted(item.check.question)}"`
        : 'nothing';
    return wanted
      ? error(
          item,
          'wrong-check',
          `It is graded on ${now}. The first kept question on its video and aspect is ${wanted.id}. Grade it on that one, or reject it.`,
          { fix: 'relink-captions', other: wanted.id },
        )
      : error(
          item,
          'wrong-check',
          `It is graded on ${now}, and no question on its video and aspect is kept. Reject it too, or keep one.`,
        );
  });
}

export const review: ReviewRules = { faults: checkFaults, asksByOptions: ({ task }) => task === 'caption_matching' };
