// What reviews and shown keys are stored under. Migrations work these out too.
import { askedOf, clipName, furtherClips, type Item, type Question, rightAnswer } from '../../shared/items';
import { hashOf } from '../formats/hash';

const substance = (question: Question) => [
  question.question,
  question.options.map(({ text }) => text).sort(),
  rightAnswer(question),
];

/** What a reviewer rules on. Tags and the order of options are no part of it, so changing those keeps the review. */
export function reviewedHash(item: Item): string {
  const { media, check, evidence, alsoRight, alwaysWrong, persona } = item;
  const shown = [media.name, media.start, media.end, evidence?.box, ...furtherClips(item), ...(evidence?.spans ?? [])];
  return hashOf([substance(item), check && substance(check), shown, alsoRight, alwaysWrong, persona]);
}

/** Equal for items whose keys give each other away, as a caption's does that of the question that grades it. */
export function askedKey(item: Item): string {
  const { question, options } = askedOf(item);
  return JSON.stringify([
    clipName(item.media),
    question,
    options.map(({ text }) => text).sort(),
    ...furtherClips(item),
  ]);
}
