// A choice question with its options moved round, for circular evaluation. The labels stay, and the texts move under them.
import type { Item, Option, Question } from './items';

/** "None of the above" means what it says only while it follows the others. */
const FOLLOWS_THE_OTHERS =
  /\b(?:all|none|both|neither|any|either)(?: of)?(?: the)? above\b|\b(?:above|previous|preceding) (?:options|choices|answers)\b/i;
const LABEL = /\b(?:[A-Z]|\d+)\b/g;
/** What "Both A and B are correct" holds besides its labels. */
const JOINING =
  /\b(?:both|either|neither|only|all|none|of|and|or|nor|but|not|is|are|correct|right|true|options?|choices?|answers?)\b|[\s,.&+()]/gi;

/** The labels in a text that says nothing else. Bare numbers are answers of their own. */
function labelsNamed(text: string): string[] {
  const named = text.match(LABEL) ?? [];
  const saysNoMore = text.replace(LABEL, '').replace(JOINING, '') === '';
  const isReference = /option|choice/i.test(text) || (named.length > 1 && !/\d/.test(text));
  return saysNoMore && isReference ? named : [];
}

/** Options such as "A and B" name other options, unless those are made of letters too, as where the letters are events to put in order. */
function namesOptions({ text }: Option, options: Option[]): boolean {
  const named = labelsNamed(text).map((name) => options.find(({ label }) => label === name));
  return named.length > 0 && named.every((other) => other && other.text.replace(LABEL, '').replace(JOINING, '') !== '');
}

/** Where each option's text begins in `text`, after its label. Undefined unless all are there, in order. */
function placesIn(text: string, options: Option[]): number[] | undefined {
  const places: number[] = [];
  let before = text.length;
  for (const option of options.toReversed()) {
    const labelAt = (place: number) => {
      const lead = text.slice(0, place).replace(/[\s.:)\]\-–、．：）]+$/, '');
      return lead.length < place && lead.endsWith(option.label) ? lead.length - option.label.length : -1;
    };
    let place = option.text ? text.lastIndexOf(option.text, before - option.text.length) : -1;
    while (place > 0 && labelAt(place) < 0) place = text.lastIndexOf(option.text, place - 1);
    if (place <= 0) return undefined;
    places.unshift(place);
    before = labelAt(place);
  }
  return places;
}

const movable = ({ options }: Question): number =>
  options.findLastIndex(({ text }) => !FOLLOWS_THE_OTHERS.test(text)) + 1;

/** How many orders its options can be asked in. It is 1 where the prompt's text does not hold them, as when a picture does. */
export function rotationsOf(item: Item): number {
  const canMove =
    item.kind === 'choice' &&
    item.sharedReply === undefined &&
    item.options.some(({ label, text }) => text.replace(/^option |\W/gi, '') !== label) &&
    placesIn(item.source.question, item.options) !== undefined;
  return canMove ? Math.max(1, movable(item)) : 1;
}

/** The label that an option has once the options have moved up `rotation` places. A negative one leads back. */
export function movedLabel(question: Question, rotation: number, label: string): string {
  const [place, size] = [question.options.findIndex((option) => option.label === label), movable(question)];
  return (place >= 0 && place < size && question.options[(place - rotation + size) % size]?.label) || label;
}

export const rotated = (item: Item, rotation: number): Item =>
  rotation === 0 ? item : withOptionsMoved(item, (label) => movedLabel(item, rotation, label));

/** In the order of their texts' ranks, with any that must follow the others last. Unchanged where they cannot be moved. */
export function withOptionsSorted(item: Item, rank: (text: string) => string): Item {
  const follows = ({ text }: Option) => Number(FOLLOWS_THE_OTHERS.test(text));
  const sorted = item.options.toSorted((a, b) => follows(a) - follows(b) || rank(a.text).localeCompare(rank(b.text)));
  const moved = (label: string) => item.options[sorted.findIndex((option) => option.label === label)]?.label ?? label;
  return rotationsOf(item) > 1 ? withOptionsMoved(item, moved, withLabelsInOrder) : item;
}

/** "C and A" would tell which of the two came first before they moved. */
function withLabelsInOrder(text: string): string {
  const labels = text.match(LABEL)?.sort() ?? [];
  return /\b(?:but|not)\b/i.test(text) ? text : text.replace(LABEL, () => labels.shift() as string);
}

function withOptionsMoved(item: Item, moved: (label: string) => string, tidy = (text: string) => text): Item {
  const places = placesIn(item.source.question, item.options);
  if (!places) return item;
  const options = item.options.map(({ label }) => {
    const option = item.options.find((other) => moved(other.label) === label) as Option;
    return { label, text: namesOptions(option, item.options) ? tidy(option.text.replace(LABEL, moved)) : option.text };
  });
  const question = places.reduceRight(
    (text, place, index) =>
      text.slice(0, place) + options[index]?.text + text.slice(place + (item.options[index]?.text.length ?? 0)),
    item.source.question,
  );
  const key = item.key && moved(item.key);
  // Some benchmarks' own rules read the key from the source's answer, which is the right option's line or its label.
  const [right, rightNow] = [item, { options, key }].map((asked) =>
    asked.options.find(({ label }) => label === asked.key),
  );
  const { answer } = item.source;
  const textAt = right && answer !== right.label ? answer.lastIndexOf(right.text) : -1;
  const [lead, rest] =
    right && textAt >= 0
      ? [answer.slice(0, textAt), rightNow?.text + answer.slice(textAt + right.text.length)]
      : [answer, ''];
  const relabelled = lead.replace(LABEL, (label) => (label === item.key ? moved(label) : label));
  return { ...item, options, key, source: { question, answer: relabelled + rest } };
}
