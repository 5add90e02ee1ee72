// Reduces text to comparable words, so that "drawing a sword" meets "draws the sword".
import { normalForm } from './clean';

const NUMBERS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');

const FILLER = new Set(
  'a an the is are was were be being been am it its his her their this that these those of in on at by with as for and do does did has have had s there which who very video clip'.split(
    ' ',
  ),
);

/** Spellings of one word. Hyphenated and split forms are joined first, so that "counter clockwise" never holds "clockwise". */
const SPELLINGS: [RegExp, string][] = [
  [/\b(?:counter|anti)[- ]?clockwise\b/g, 'counterclockwise'],
  [/\btime[- ]?laps\w*/g, 'timelapse'],
  [/\b(up|down|left|right)wards?\b/g, '$1'],
  [/\btowards?\b/g, 'to'],
  [/\bcan(?:not|['’]t)\b/g, 'can not'],
  [/n['’]t\b/g, ' not'],
];

function stem(word: string): string {
  if (word.length <= 3 || !/^[a-z]+$/.test(word)) return word;
  const root = word
    .replace(/ie[sd]$/, 'y')
    .replace(/(?<![su])s$/, '')
    .replace(/(?<=\w{3})(?:ing|ed|ly)$/, '')
    .replace(/(?<=\w{3})e$/, '');
  return root.replace(/([b-df-hj-np-tv-z])\1$/, '$1');
}

/** Lower-case words without punctuation. Scripts written without spaces give a word per character. */
export function words(text: string): string[] {
  const plain = SPELLINGS.reduce((done, [from, to]) => done.replace(from, to), normalForm(text).toLowerCase());
  const found =
    plain.match(
      /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?<![\p{L}\p{N}])-)?\d+(?:[.,]\d+)*|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}])+/gu,
    ) ?? [];
  return found.map((word) => (NUMBERS.includes(word) ? String(NUMBERS.indexOf(word)) : word));
}

const SIGNS: [RegExp, string][] = [
  [/≤|<=|\\leq?\b/g, ' atmost '],
  [/≥|>=|\\geq?\b/g, ' atleast '],
  [/≠|\\neq?\b/g, ' unequal '],
  [/<(?= ?[\d.-])/g, ' below '],
  [/(?<!-)>(?= ?[\d.-])/g, ' above '],
  [/√|\\sqrt\b/g, ' sqrt '],
  [/\\[dt]?frac ?\{([^{}]{1,40})\} ?\{([^{}]{1,40})\}/g, '$1/$2'],
  [/(?<=\d) ?[/⁄] ?(?=\d)/g, ' over '],
  [/\\pi\b/g, 'π'],
  [/−/g, '-'],
];

function plainNumber(number: string): string {
  const [whole = '', fraction = '', more] = number.replace(/,(?=\d{3}(?!\d))/g, '').split('.');
  if (more !== undefined) return number;
  const digits = fraction.replace(/(?<!0)0+$/, '');
  return digits ? `${whole}.${digits}` : whole;
}

/** One spelling for each number (`2.40`, `.5`, `1,200`), and words for the signs that `words` would drop. */
export function withPlainNumbers(text: string): string {
  if (!/[\d\\≤≥≠√<>=]|\P{ASCII}/u.test(text)) return text;
  return SIGNS.reduce((done, [from, to]) => done.replace(from, to), normalForm(text))
    .replace(/(?<![\p{L}\p{N}.)])\.(?=\d)/gu, '0.')
    .replace(/\d+(?:[.,]\d+)*/g, plainNumber);
}

/** The words that carry meaning, stemmed and in order. Text made of filler alone keeps it. */
export function terms(text: string): string[] {
  const all = words(withPlainNumbers(text));
  const kept = all.filter((word) => !FILLER.has(word));
  return (kept.length ? kept : all).map(stem);
}

/** Equal for two texts that say the same in the same order. */
export function meaning(text: string): string {
  return terms(text).join(' ') || text.trim();
}

/** Equal for two texts that differ only in case, width, spacing, punctuation, articles or number words. */
export function normalised(text: string): string {
  const all = words(text);
  const kept = all.filter((word) => !/^(?:a|an|the)$/.test(word));
  return (kept.length ? kept : all).join(' ') || text.trim();
}

export function sentences(text: string): string[] {
  return text
    .split(/(?<=[.!?。]["'”’)]?)\s+|\n+/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}
