// Whether one item is another with a correction, or a different question. Where that cannot be told, it is different.
import { clipName, furtherClips, type Item, isTestPoint, optionLines, rightAnswer } from '../../shared/items';
import { CUSTOM } from './registry';
import { baseName } from './writing';

const MOST_TYPOS = 2;
/** In a word of one or two letters, a number, or a script with no spaces, one changed sign is another meaning. */
const SPELT_WORD = /^[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]+$/u;

const wordsOf = (text: string): string[] =>
  text.toLowerCase().match(/[\p{L}\p{M}]+|\p{N}+(?:[.,]\p{N}+)*|\p{S}/gu) ?? [];

/** One letter added, dropped or replaced, or two swapped. */
function isMisspelling(a: string, b: string): boolean {
  if (Math.max(a.length, b.length) < 3 || !SPELT_WORD.test(a + b)) return false;
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  const [x, y] = [a.slice(start), b.slice(start)];
  const swapped = x[0] === y[1] && x[1] === y[0] && x.slice(2) === y.slice(2);
  return swapped || x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1);
}

function differsByTypos(a: string, b: string): boolean {
  const [x, y] = [wordsOf(a), wordsOf(b)];
  if (x.join('') === y.join('')) return true;
  const typos = x.flatMap((word, index) => (word === y[index] ? [] : isMisspelling(word, y[index] ?? '')));
  return x.length === y.length && typos.length <= MOST_TYPOS && typos.every(Boolean);
}

/** Most options are the same, in any order. One side has none where the options were added later. */
function sharesOptions(a: Item, b: Item): boolean {
  const shared = a.options.filter(({ text }) => b.options.some((other) => other.text === text)).length;
  const sizes = [a.options.length, b.options.length];
  return sizes.includes(0) || 2 * shared > Math.max(...sizes);
}

/** Only items of one subject can be corrections of each other. */
export const subjectOf = (item: Item): string =>
  JSON.stringify([item.task, baseName(item.media.name), ...furtherClips(item).map(baseName)]);

/** For two items of one subject: one end of the window or the folder moved, or the options changed, or typos were mended. */
export function isCorrection(a: Item, b: Item): boolean {
  const text = (item: Item) => `${item.question}\n${optionLines(item)}\n${item.persona ?? ''}`;
  const sameKey = a.key === b.key || rightAnswer(a) === rightAnswer(b);
  if (clipName(a.media) !== clipName(b.media))
    return (
      text(a) === text(b) &&
      sameKey &&
      (a.task === CUSTOM || !isTestPoint(a)) &&
      (a.media.start === b.media.start || a.media.end === b.media.end)
    );
  if (a.question === b.question && a.persona === b.persona && sharesOptions(a, b)) return true;
  return sameKey && differsByTypos(text(a), text(b));
}
