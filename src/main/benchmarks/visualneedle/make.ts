// A typed question about a box on a picture.

import type { Item } from '../../../shared/items';
import type { Making, Typed, TypingContext } from '../../curation/benchmark';
import { refuse } from '../../curation/make/typed';
import { needleItem } from './row';

function build(
  { question, answer, target, groups, alsoRight, alwaysWrong }: Typed,
  { file, freeId }: TypingContext,
): Item[] {
  const { id } = freeId((index) => `made-${index}`);
  return [
    needleItem({
      id,
      question,
      answer,
      image_path: file.name,
      category: groups?.[0],
      alt_answers: alsoRight,
      neg_answers: alwaysWrong,
      bbox: target ?? refuse('Draw a box around the target (--box).'),
    }),
  ];
}

export const making: Making = { takes: ['groups', 'target', 'alsoRight', 'alwaysWrong'], build, mediaKinds: ['image'] };
