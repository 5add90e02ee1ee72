// Compares a short free-text answer with a key.
import { type Item, splitOptions } from '../items';
import { readChoice } from './choice';
import { normalForm } from './clean';
import { withPlainNumbers, words } from './words';

const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const HAN_DIGITS = '零一二三四五六七八九';
const ENGLISH = new Map([
  ...SMALL.map((word, value) => [word, value] as const),
  ...TENS.map((word, index) => [word, 10 * (index + 2)] as const),
]);
const UNDER_100 = `(?:(?:${TENS.join('|')})(?:[ -](?:${SMALL.slice(1, 10).join('|')}))?|${SMALL.toReversed().join('|')})`;
const UNDER_1000 = `(?:${UNDER_100} hundred(?:(?: and)? ${UNDER_100})?|${UNDER_100})`;
const ENGLISH_NUMBER = new RegExp(`\\b${UNDER_1000}(?: thousand(?:(?: and)? ${UNDER_1000})?)?\\b`, 'g');

function englishValue(text: string): string {
  const multiples: Record<string, number> = { hundred: 100, thousand: 1000 };
  let [thousands, rest] = [0, 0];
  for (const word of text.split(/[ -]/)) {
    rest = rest * (multiples[word] ?? 1) + (ENGLISH.get(word) ?? 0);
    if (word === 'thousand') [thousands, rest] = [rest, 0];
  }
  return String(thousands + rest);
}

export const withDigits = (text: string): string => text.replace(ENGLISH_NUMBER, englishValue);

/** Up to 99, and runs of single digits such as a year. */
function withoutHanNumerals(text: string): string {
  const digit = (sign: string) => String(HAN_DIGITS.indexOf(sign));
  return text
    .replaceAll('两', '二')
    .replace(
      /([一二三四五六七八九])?十([一二三四五六七八九])?/g,
      (_, tens = '一', ones = '零') => digit(tens) + digit(ones),
    )
    .replace(/[零一二三四五六七八九]/g, digit);
}

/** Equal for two answers that differ only in case, width, spacing, punctuation, articles or number words. */
export function matchKey(answer: string): string {
  const text = withoutHanNumerals(normalForm(answer).toLowerCase().replace(/\s+/g, ' '))
    // An article stands before a word: the letter in "Gate A" or "A 12" is part of the answer.
    .replace(/\bthe (?=[\p{L}\p{N}])|(?<![\p{L}\p{N}'’.-])an? (?=\p{L}{2})/gu, '')
    .replace(ENGLISH_NUMBER, englishValue)
    .replace(/(?<=\d),(?=\d{3}\b)/g, '');
  // Only between two numbers does a gap matter: "1 2" is not "12".
  return (
    words(text)
      .join(' ')
      .replace(/(?<!\d) | (?![\d-])/g, '') || answer.trim()
  );
}

/** The letter of the right option, where an open question lists options. */
function rightLetter({ key, question }: Item, keyLetter?: string): string | undefined {
  const named = keyLetter ?? (/^[A-Z]$/.test(key ?? '') ? key : undefined);
  return named ?? splitOptions(question).options.find(({ text }) => matchKey(text) === matchKey(key ?? ''))?.label;
}

function letterIn(answer: string, { question }: Item): string | undefined {
  const { options } = splitOptions(question);
  if (options.length) return readChoice(answer, { kind: 'choice', question, options, key: null }).read ?? undefined;
  return /^(?:option |选项)?\(?([a-z])(?:[.):]\s.*|[.):。]?)$/is.exec(answer)?.[1]?.toUpperCase();
}

/**
 * Undefined where no rule settles it. With `letters`, an option's letter is an answer too. With `byValue`, 2.40 is 2.4,
 * and a sign such as < is part of the answer.
 */
export function matchAnswer(
  answer: string,
  item: Item,
  { letters = false, byValue = true, keyLetter = undefined as string | undefined } = {},
): { correct: boolean; why: string } | undefined {
  const right = [item.key ?? '', ...(item.alsoRight ?? [])];
  const wrong = item.alwaysWrong ?? [];
  // Exact matches come first, as a listed wrong answer may differ from the key only in what normalising removes.
  for (const [how, form] of [
    ['exactly', (text: string) => text.trim()],
    ['once normalised', (text: string) => matchKey(byValue ? withPlainNumbers(text) : text)],
  ] as const) {
    const among = (texts: string[]) => texts.find((text) => form(text) === form(answer));
    const [refused, accepted] = [among(wrong), among(right)];
    if (refused !== undefined) return { correct: false, why: `It matches "${refused}", which is listed as wrong.` };
    if (accepted !== undefined) return { correct: true, why: `It matches "${accepted}" ${how}.` };
  }
  const [wanted, given] = letters ? [rightLetter(item, keyLetter), letterIn(answer, item)] : [];
  if (wanted && given)
    return { correct: wanted === given, why: `It chooses option ${given}, and the right one is ${wanted}.` };
  return undefined;
}
