// Faults that show in one item alone.

import type { Fault } from '../../../shared/curation/findings';
import type { Item, Option } from '../../../shared/items';
import { rightAnswer } from '../../../shared/items';
import { normalised, terms } from '../../../shared/reading/words';
import { isTargetKind, TARGET_FORMS } from '../../../shared/targets';
import type { ReviewRules } from '../benchmark';
import { error, plain, quoted, warning } from './fault';

/** Options whose meaning depends on the others' places: "all of the above", "both A and C". */
const POINTS_AT_OTHERS = [
  /\b(?:above|below|previous|preceding) (?:options|choices|answers)\b|\b(?:all|none|both|neither|any|either) of (?:the )?(?:above|below|these|them|others?)\b/i,
  /\b[A-H](?:,| and| or| nor| &) [A-H]\b|\b[Oo]ptions? [A-H1-9]\b/,
];

export const canReorder = ({ options }: Item): boolean =>
  !options.some(({ text }) => POINTS_AT_OTHERS.some((pattern) => pattern.test(text)));

function keyFaults(item: Item): Fault[] {
  const { kind, key, options, source, check } = item;
  if (item.withheld && key === null) return [];
  if (check !== undefined) {
    const fix = 'A caption is graded on the first multi-choice question of its video and aspect';
    return check?.key
      ? []
      : [error(item, 'missing-check', `${fix}, and ${check ? 'that has no valid key' : 'there is none'}.`)];
  }
  const given = key ?? source.answer;
  if (given.trim() === '')
    return [warning(item, 'missing-answer', 'There is no key, so replies stay unread. Give it one.')];
  if (isTargetKind(kind))
    return key === null
      ? [error(item, 'invalid-answer', `The answer "${given}" is not ${TARGET_FORMS[kind]}. Correct it.`)]
      : [];
  const allowed = kind === 'choice' ? options.map(({ label }) => label) : ['yes', 'no'];
  if (kind === 'open' || allowed.includes(key ?? '')) return [];
  const wanted = kind === 'choice' ? 'one of the options' : 'yes or no';
  return [error(item, 'answer-not-in-options', `The answer "${given}" is not ${wanted}. Choose the key.`)];
}

function optionFaults(item: Item): Fault[] {
  if (item.kind !== 'choice') return [];
  const alike = [...Map.groupBy(item.options, ({ text }) => plain(text))];
  const faults = alike
    .filter(([text, same]) => text !== '' && same.length > 1)
    .map(([, same]) => {
      const message = `Options ${same.map(({ label }) => label).join(' and ')} both say "${same[0]?.text}". Reword or drop one.`;
      return error(
        item,
        'duplicate-options',
        message,
        alike.length > 1 && canReorder(item) ? { fix: 'merge-options' } : {},
      );
    });
  const blank = item.options.find(({ text }) => text.trim() === '');
  if (blank) faults.push(error(item, 'too-few-options', `Option ${blank.label} is empty. Fill it in or drop it.`));
  else if (item.options.length < 2) faults.push(error(item, 'too-few-options', 'A choice needs at least two options.'));
  return faults;
}

function listFaults(item: Item): Fault[] {
  const right = [item.key ?? [], item.alsoRight ?? []].flat().map(plain);
  const both = item.alwaysWrong?.find((answer) => right.includes(plain(answer)));
  return both ? [error(item, 'conflicting-answers', `"${both}" is listed as both right and always wrong.`)] : [];
}

/** The question spells out the right answer. One that names a rival too ("left or right?") only lists the choices. */
function giveaway(item: Item): Fault[] {
  const answer = rightAnswer(item);
  if (!answer || item.kind === 'yes-no' || isTargetKind(item.kind) || item.check !== undefined) return [];
  const asked = ` ${terms(item.question).join(' ')} `;
  const isNamed = (text: string) => asked.includes(` ${terms(text).join(' ')} `);
  // A lone letter or digit turns up in a question by chance.
  if (!isNamed(answer) || /^[a-z\d]?$/.test(normalised(answer))) return [];
  const isRival = ({ label, text }: Option) => label !== item.key && isNamed(text);
  if (item.kind === 'choice' ? item.options.some(isRival) : /\bor\b|还是|或/i.test(item.question)) return [];
  return [warning(item, 'answer-in-question', `The question holds its own answer, "${quoted(answer)}". Reword it.`)];
}

function windowFaults(item: Item): Fault[] {
  const { start = 0, end = start } = item.media;
  if (item.media.kind === 'video' && item.media.end === start)
    return [
      error(item, 'empty-window', `The window starts and ends at ${start} s, so it has no length. Correct the times.`),
    ];
  if (start >= 0 && end >= start) return [];
  return [error(item, 'time-outside-video', `The window runs from ${start} s to ${end} s. Correct the times.`)];
}

export function itemFaults(item: Item, rules: ReviewRules = {}): Fault[] {
  const isEmpty = item.question.trim() === '' && !(rules.asksByOptions?.(item) && item.options.length);
  return [
    ...(isEmpty ? [error(item, 'empty-question', 'The question is empty. Write it.')] : []),
    ...keyFaults(item),
    ...optionFaults(item),
    ...listFaults(item),
    ...windowFaults(item),
    ...giveaway(item),
  ];
}
