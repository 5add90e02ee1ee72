// Finds the option whose words a reply uses, where it gives no label.
import type { Option, Question } from '../items';
import { DECLINES, OTHER_NEGATION } from './phrases';
import { meaning, terms } from './words';

const NEGATIONS = new Set(['not', 'no', 'never', 'neither', 'nor', 'without', ...terms('nothing none fails')]);
const DENIED_AFTER =
  /\b(?:is|are) (?:wrong|incorrect|false|unlikely|ruled out|not (?:right|correct|it|the|possible|likely|seen|visible|shown))\b/i;
const ASIDE = /\b(?:rather than|instead of|as opposed to|rules? out|different from)\b[^,;.]*/gi;

/** A longer sentence is no statement of one option, and comparing it with each would be slow. */
const LONGEST_SENTENCE = 1000;

/** The one option that `text` is, word for word. */
export function exactOption(text: string, options: Option[]): Option | undefined {
  if (text.length > LONGEST_SENTENCE + Math.max(...options.map((option) => option.text.length))) return undefined;
  const bare = (value: string) => value.trim().replace(/\.$/, '').toLowerCase();
  for (const form of [bare, meaning]) {
    const wanted = form(text);
    const same = options.filter((option) => form(option.text) === wanted);
    if (same.length) return same.length === 1 ? same[0] : undefined;
  }
  return undefined;
}

/** The terms of a sentence, less those that it denies: from a negation to the end of its clause. */
function affirmedTerms(sentence: string, option: Option): string[] {
  const keepsNegations = terms(option.text).some((term) => NEGATIONS.has(term)) || OTHER_NEGATION.test(option.text);
  const clauses = sentence.replace(ASIDE, '').split(/[,;:](?!\d)|\b(?:but|because|while|whereas|although)\b/i);
  return clauses.flatMap((clause) => {
    const clauseTerms = terms(clause);
    if (keepsNegations) return clauseTerms;
    if (OTHER_NEGATION.test(clause) || DENIED_AFTER.test(clause)) return [];
    const denial = clauseTerms.findIndex((term) => NEGATIONS.has(term));
    return denial < 0 ? clauseTerms : clauseTerms.slice(0, denial);
  });
}

const holds = (whole: string[], part: string[]): boolean =>
  part.length > 0 && ` ${whole.join(' ')} `.includes(` ${part.join(' ')} `);

/** The options quoted in a sentence. One that lies inside another quoted option ("left" in "left to right") is left out. */
function quotedOptions(sentence: string, options: Option[]): Option[] {
  const quoted = options
    .map((option) => ({ option, optionTerms: terms(option.text) }))
    .filter(({ option, optionTerms }) => holds(affirmedTerms(sentence, option), optionTerms));
  return quoted
    .filter(
      ({ optionTerms }) =>
        !quoted.some((other) => other.optionTerms.length > optionTerms.length && holds(other.optionTerms, optionTerms)),
    )
    .map(({ option }) => option);
}

/** The length of the longest run of terms, gaps allowed, that both hold in the same order. */
function commonInOrder(a: string[], b: string[]): number {
  let row = new Array<number>(b.length + 1).fill(0);
  for (const term of a) {
    const next = [0];
    b.forEach((other, j) => {
      next.push(term === other ? (row[j] as number) + 1 : Math.max(row[j + 1] as number, next[j] as number));
    });
    row = next;
  }
  return row[b.length] as number;
}

/**
 * The option that a sentence restates: most of its words, and against each rival either more of the words that tell
 * the two apart or, where both have the same words ("left to right", "right to left"), more of them in order.
 */
function restatedOption(sentence: string, options: Option[], question: string): Option | undefined {
  const asked = new Set(terms(question));
  const all = options.map((option) => {
    const optionTerms = terms(option.text);
    const said = affirmedTerms(sentence, option);
    return {
      option,
      optionTerms,
      said: new Set(said),
      inOrder: commonInOrder(optionTerms, said) / optionTerms.length,
    };
  });
  type Candidate = (typeof all)[number];
  const shareSaid = ({ said }: Candidate, wanted: string[]) =>
    wanted.length ? wanted.filter((term) => said.has(term)).length / wanted.length : 0;
  const beats = (one: Candidate, rival: Candidate): boolean => {
    const telling = one.optionTerms.filter((term) => !rival.optionTerms.includes(term));
    const against = rival.optionTerms.filter((term) => !one.optionTerms.includes(term));
    const lead = shareSaid(one, telling) - shareSaid(rival, against);
    if (lead >= 0.5) return true;
    return lead > -0.5 && one.inOrder >= 0.6 && one.inOrder - rival.inOrder >= 0.15;
  };
  const winners = all.filter((one) => {
    const fresh = one.optionTerms.filter((term) => !asked.has(term));
    return (
      shareSaid(one, fresh.length ? fresh : one.optionTerms) >= 0.5 &&
      all.every((rival) => rival === one || beats(one, rival))
    );
  });
  return winners.length === 1 ? winners[0]?.option : undefined;
}

const isNumber = (term: string): boolean => /^-?\d/.test(term);

/** A number counts only where the sentence has no other to work with, or gives it as its result. */
function givesNumbers(sentence: string, option: Option, question: string): boolean {
  const optionNumbers = terms(option.text).filter(isNumber);
  if (optionNumbers.length === 0) return true;
  const result = sentence.split(/=|\b(?:so|gives|giving|making|makes|total(?:ling)?)\b/i).at(-1) ?? '';
  const asked = new Set(terms(question));
  const said = terms(result).filter(isNumber);
  return (
    !/\b(?:than|at (?:least|most)|over|under)\b/i.test(result.replace(option.text, '')) &&
    optionNumbers.every((number) => said.includes(number)) &&
    said.every((number) => optionNumbers.includes(number) || asked.has(number))
  );
}

/** The one option that a sentence quotes or restates, and does not deny. */
export function affirmedOption(
  sentence: string,
  { options, question }: Question,
  mustQuote = false,
): Option | undefined {
  if (sentence.length > LONGEST_SENTENCE) return undefined;
  const quoted = quotedOptions(sentence, options).filter((option) => givesNumbers(sentence, option, question));
  if (quoted.length > 1 && /\b(?:or|both|either)\b/i.test(sentence)) return undefined;
  const option = quoted.length === 1 ? quoted[0] : mustQuote ? undefined : restatedOption(sentence, options, question);
  // A formula, a name such as "Point B" or a denial means something else as soon as one word differs.
  const isExacting =
    option && ((option.text.length < 20 && /\d|\b[B-HJ-Z]\b|\bA$/.test(option.text)) || DECLINES.test(option.text));
  return option && (quoted.includes(option) || !isExacting) && givesNumbers(sentence, option, question)
    ? option
    : undefined;
}
