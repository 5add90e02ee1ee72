// Reads a choice: by the reply's final commitment to a label, or else by an option's words.
import type { Option, Question } from '../items';
import { type Reading, unread } from './clean';
import { type Answer, BOX, CUT_OFF, finalCommitment, SEVERAL, type Statement } from './commitment';
import { clauseFrom, lineFrom, sentenceFrom } from './context';
import { labelAt, labelsAt, ordinalsAsLabels, toAnswer } from './labels';
import { labelStatements } from './mentions';
import { affirmedOption, exactOption } from './option-text';
import { CONCLUDES, DECLINES } from './phrases';
import { sentences, terms } from './words';

const byWords = ({ label }: Option): Reading => ({ read: label, why: `The reply uses the words of option ${label}.` });

/** A box that holds a value is an answer only at the end of the working. */
function boxedValue(text: string, at: number, options: Option[]): Answer | undefined {
  const [inside = ''] = lineFrom(text, at + 1).split(BOX.close, 1);
  const end = at + inside.length + 2;
  const option = exactOption(inside, options) ?? exactOption(inside.split('=').at(-1) ?? '', options);
  const isLast = text.length - end < 60 && terms(text.slice(end)).length <= 3 && !/[\d,]/.test(text.slice(end));
  return option && isLast ? { ...byWords(option), end } : undefined;
}

/** Figures are often named (a), (b), and the options then list those names in another order. */
const isLowerCaseOption = (text: string, options: Option[]): boolean =>
  /^\(?[a-z]\)?\.?$/.test(text) && options.some((option) => option.text === text.replace(/\.$/, ''));

function answerAt(text: string, at: number, question: Question): Answer | undefined {
  const { options } = question;
  const line = lineFrom(text, at);
  const labels = labelsAt(text, at, options);
  const [first] = labels;
  const isOffered = options.some(({ label }) => label === first?.label);
  // An option's text may itself start like a label: "B cells", "A and C", "I only".
  const isPlainLabel =
    isOffered &&
    labels.length === 1 &&
    !isLowerCaseOption(line, options) &&
    (first?.isMarked || /^\W?\w(?:\W{0,2}$|[.):] )/.test(line));
  const whole = isPlainLabel ? undefined : [line, sentenceFrom(text, at)].find((part) => exactOption(part, options));
  if (line.startsWith(BOX.open) && (whole || !first)) return boxedValue(text, at, options);
  const option = whole === undefined ? undefined : exactOption(whole, options);
  if (option) return { ...byWords(option), end: at + (whole?.length ?? 0) };
  if (first) {
    const startsList = text[at - 1] === '\n' && labelAt(text, at + line.length + 1, options)?.isClosed;
    return startsList ? undefined : toAnswer(text, labels, options, 'states as its answer');
  }
  const clause = clauseFrom(text, at);
  const quoted = affirmedOption(clause, question);
  const isMostlyOption = quoted && terms(clause).length <= terms(quoted.text).length + 1;
  return isMostlyOption && !/^\W{0,2}or\b/.test(text.slice(at + clause.length, at + clause.length + 5))
    ? { ...byWords(quoted), end: at + clause.length }
    : undefined;
}

const TURNS = /^(?:but|however|actually|wait|no|instead|rather)\b/i;
const JUSTIFIES =
  /^(?:this|because|we can (?:see|tell)|it is (?:clear|evident)|the (?:video|clip|image|picture|frames) shows?)\b/i;
const QUESTION_WORDS = new Set(terms('what how why when where who way kind type would you to following describe best'));
const PLANS = /\b(?:to (?:find|determine|decide|answer|solve|identify)|let['’]s|let me|we need|first,)/i;

/** The option that a sentence of plain prose asserts. */
function assertedOption(sentence: string, question: Question, mustQuote = false): Option | undefined {
  const option = affirmedOption(sentence, question, mustQuote);
  if (!option || labelAt(sentence, 0, question.options)?.isClosed) return undefined;
  if (exactOption(sentence, [option]) && !sentence.endsWith('?')) return option;
  const isHedged =
    /\?$|\b(?:if|whether|would|could|might|at first glance|initially)\b/i.test(sentence) || PLANS.test(sentence);
  const isAboutLabel = labelAt(sentence, 0, question.options)?.isMarked;
  const declines = DECLINES.test(sentence) && (!DECLINES.test(option.text) || /\bI\b/.test(sentence));
  return isHedged || isAboutLabel || declines ? undefined : option;
}

/** A last sentence that turns to another option's words puts the label before it in doubt. */
function closingWords(text: string, from: number, question: Question): Statement[] {
  const [last = '', before] = sentences(text.slice(from)).reverse();
  const option = before && (TURNS.test(last) || CONCLUDES.test(last)) && assertedOption(last, question, true);
  const hasLabel = /\b[B-HJ]\b|\bA\W*$|\b(?:option|caption|sentence) \w\b/i.test(last);
  return option && !hasLabel ? [{ at: text.length, kind: 'named', ...byWords(option) }] : [];
}

/** Tells "The ball is rolling left" from "The ball starts on the left", for "Which way does the ball roll?". */
function answersQuestion(sentence: string, option: Option, { question }: Question): boolean {
  const said = terms(sentence);
  const asked = terms(question).filter((term) => !QUESTION_WORDS.has(term));
  const share = asked.filter((term) => said.includes(term)).length / asked.length;
  const isWhole = terms(option.text).length > 1 || exactOption(sentence, [option]) !== undefined;
  return isWhole || share > 0.5 || (share === 0.5 && /\b(?:is|are)\b/.test(sentence));
}

/** Prose gives its answer in its conclusion, or in a first sentence that the rest explains. */
function fromProse(text: string, question: Question): Reading {
  // A label's full stop is taken off, so that an entry of a list stays one sentence.
  const all = sentences(text.replace(/(?<=^|\s)([A-Z])\. /g, '$1) '));
  const [first = '', second] = all;
  const last = all.at(-1) ?? '';
  const opening = assertedOption(first, question);
  const closing = assertedOption(last, question, opening !== undefined && second !== undefined);
  if (closing && (second === undefined || closing === opening || CONCLUDES.test(last) || TURNS.test(last)))
    return byWords(closing);
  const turns = all.slice(1).filter((sentence) => TURNS.test(sentence));
  const stands = opening && turns.slice(-5).every((turn) => (assertedOption(turn, question) ?? opening) === opening);
  if (stands && !/\d/.test(opening.text) && JUSTIFIES.test(second ?? '')) return byWords(opening);
  if (DECLINES.test(first) || DECLINES.test(last)) return unread('The reply declines to choose.');
  if (opening && closing) return unread(SEVERAL);
  if (stands && answersQuestion(first, opening, question)) return byWords(opening);
  if (closing && answersQuestion(last, closing, question)) return byWords(closing);
  return unread('The reply commits to no option, by label or by its words.');
}

/** Reads a choice from plain text. It never sees the key, and gives no label rather than a guess. */
export function readChoice(reply: string, question: Question, isCutOff = false): Reading {
  const { options } = question;
  const text = ordinalsAsLabels(reply, options);
  const bareLabel = options.find(
    ({ label }) =>
      !isLowerCaseOption(text, options) &&
      label === /^(?:->)?[=>→:([{"'“ ]{0,4}(\w{1,2})[.!。)\]}"'”]{0,3}$/.exec(text)?.[1]?.toUpperCase(),
  );
  const opening = labelAt(text, 0, options);
  const quoted = opening?.isQuoted && text.length - opening.end <= 1 && !text.endsWith('?');
  const byLabel = bareLabel ?? options.find(({ label }) => quoted && label === opening.label);
  const isOneClaim = !/^\(?[A-Z][.):] |[\n⟦?]|[.:] \(?[Aa]\W?$/.test(text);
  const exact = bareLabel ?? (isOneClaim ? exactOption(text, options) : undefined) ?? byLabel;
  if (exact) return { read: exact.label, why: `The reply is option ${exact.label}.` };

  const { read, why, isStated, proseFrom, rejected } = finalCommitment(text, {
    answerAt: (all, at) => answerAt(all, at, question),
    statements: (all, from) => [...labelStatements(all, from, question), ...closingWords(all, from, question)],
    offersNo: options.some((option) => /^no\b/i.test(option.text)),
  });
  if (isCutOff && !isStated) return unread(CUT_OFF);
  if (proseFrom === undefined) return { read, why };
  const prose = fromProse(text.slice(proseFrom), question);
  return prose.read !== null && rejected.has(prose.read) ? unread(why) : prose;
}
