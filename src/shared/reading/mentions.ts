// What a reply says of the labels that it names outside a stated answer: "B fits best", "not A", "it is (C)".
import type { Option, Question } from '../items';
import type { Statement } from './commitment';
import { clauseFrom, lastClause, lineFrom, matchAt, moodOf, sentenceFrom, sentenceUpTo } from './context';
import { type Label, labelsAt, toAnswer } from './labels';
import { ADVERB, anyWord, IS, OPTION_NOUN, OTHER_NEGATION, PRAISE, pattern } from './phrases';

interface Mention {
  at: number;
  labels: Label[];
  last: Label;
}

const CANDIDATE = pattern(
  String.raw`(?:\bthe )?${OPTION_NOUN}|(?<![\p{sc=Latin}\d\\_^∠△'’.])[(\["“]?(?:[a-z]|\d{1,2})(?![\p{sc=Latin}\d])`,
  'g',
);
const PRAISED = pattern(
  String.raw`^[ .:,)(–—-]{0,4}(?:this (?:\w{1,12} )?)?(?:${ADVERB} )?(?:(?:${IS}|seems|looks|as)(?: ${ADVERB})?(?: the| an?| my| our)?(?: only)? (?:${PRAISE}|answer|true|choice|pick)\b|(?:best|better|(?:most|more) \w{1,20}) (?:match|captur|describ|fit|suit|reflect|repres|align)|(?:captures|describes|suits|reflects)\b[^.]{0,60}\b(?:best|better)\b|(?:matches|fits)\b|it is[.!]|(?:correct|yes|richtig|correct[ao])(?=[.!,)]|$)|[✓✔✅]|正确)`,
);
const REJECTED = pattern(
  String.raw`^[ .:,)(–—-]{0,4}(?:this (?:\w{1,12} )?)?(?:(?:is|are|would be|seems|can be)(?: ${ADVERB})? (?:not|incorrect|wrong|false|inaccurate|unlikely|less|out|ruled out|eliminated|excluded)\b|(?:does|do|would|can) ?not\b|(?:is|are|does|do|can|would)n?['’]t|(?:incorrect|wrong|false|(?<!\. )no)(?=[.!,)]|$)|[✗✘❌])`,
);
/** Praise that is taken back in the same sentence: "A is the best description of the first second only". */
const QUALIFIED =
  /\b(?:only(?! (?:one|option|choice|answer|correct))|at first|in part|partly|partially|but|except|however)\b/i;
const STARTS_CLAUSE = pattern(
  `(?:^|[:(]|${anyWord('that|think|believe|and|then|therefore|thus|hence|overall|say')}) ?$`,
);
const POINTS_TO = pattern(
  String.raw`(?:${IS}|\bbe|\b(?:match(?:es|ing|ed)?|corresponds?|corresponding|aligns?|consistent|closest|points?|leads?|described|leaves|leaving|choose|select|pick|with)(?: (?:to|with|by))?)(?: ${ADVERB})? ?:?\n?$`,
);
/** Words after which a bare letter can only be a label. */
const POINTS_TO_LABEL = pattern(
  String.raw`(?:\b(?:it|that|this|which)(?:['’]s| is| (?:must|should|has to|would|could|might|may) be)(?: ${ADVERB})?|${OPTION_NOUN}[^.]{0,80} is|(?:^|[,;.—–] ?|\band )(?:so|therefore|thus|hence|(?:most )?(?!un|im|hard|on|scarce)\w{2,16}ly|(?:i|we) (?:think|believe)|(?:must|has to) be|looks like|sure|ok(?:ay)?|maybe|perhaps|actually|no|sorry|(?:no )?wait|correction|i meant?|make that|(?:or )?rather)[,:]?|\b(?:that leaves|leaving|not\b.{1,60} but)|应该是|而是) ?$`,
);
/** Praise that may be for one step of the working, unless the reply ends with it. */
const FITS = /^\W{0,4}(?:\w+ly )?(?:matches|fits)\b(?![^.]{0,60}\b(?:best|better|well|perfectly|exactly)\b)/i;
/** A sentence that may be changing the answer. */
const CHANGES = /\b(?:however|but|instead|switch\w*|chang\w+|revis\w+|rather|make it|which means|recheck\w*|again)\b/i;
const NEGATIVE_QUESTION = /\b(?:not|except|incorrect|false|wrong|least|never)\b|n['’]t\b/i;
const MOST_CANDIDATES = 2000;
const STARTS_LINE = /(?<=^|\n)/y;

function mentionsIn(text: string, from: number, options: Option[]): Mention[] {
  const mentions: Mention[] = [];
  let end = from;
  const candidates = Array.from(text.slice(from).matchAll(CANDIDATE), ({ index }) => index);
  // Only a reply that has fallen into repetition has more. Its opening and its end are what count.
  candidates.splice(MOST_CANDIDATES / 2, candidates.length - MOST_CANDIDATES);
  for (const index of candidates) {
    const at = from + index;
    const labels = at < end ? [] : labelsAt(text, at, options);
    const last = labels.at(-1);
    if (!last) continue;
    mentions.push({ at, labels, last });
    end = last.end;
  }
  return mentions;
}

/** Letters that the question uses as names, as in "point B". */
function namesIn({ question, options }: Question): Set<string> {
  const texts = [question, ...options.map(({ text }) => text)];
  return new Set(texts.flatMap((text) => text.match(/\b(?:[B-HJ-Z]\b|[AI]\b(?! [a-z]))|(?<=[a-z] )A\b/g) ?? []));
}

/** In a question such as "Which is not true?", calling an option true or false says nothing of the answer. */
const speaksOfTruth = (verdict: string): boolean => !/\b(?:answer|choice|option|best)\b/i.test(verdict);

function kindOf(text: string, mention: Mention, isNegative: boolean): Statement['kind'] | undefined {
  const { at, labels, last } = mention;
  const mood = moodOf(text, at, last.end);
  const before = sentenceUpTo(text, at);
  const verdict = lineFrom(text, last.end);
  const isMarked = labels.some((label) => label.isMarked);
  if (mood === 'other') return undefined;
  if (mood === 'denied' || REJECTED.test(verdict))
    return isNegative && speaksOfTruth(lastClause(before) + clauseFrom(text, last.end)) ? undefined : 'rejected';
  const isPraised =
    (isMarked || STARTS_CLAUSE.test(lastClause(before).trim())) &&
    PRAISED.test(verdict) &&
    !(isNegative && speaksOfTruth(clauseFrom(text, last.end)));
  const isFirstClaim = last.isQuoted && at > 0 && before.length === at;
  const isLastSentence =
    before === '' &&
    /[a-z]\W+ $/.test(text.slice(Math.max(0, at - 5), at)) &&
    !last.isQuoted &&
    text.length - last.end <= 1;
  const isPointedTo =
    last.isClosed &&
    (isLastSentence || POINTS_TO_LABEL.test(before) || (isMarked && (POINTS_TO.test(before) || isFirstClaim)));
  if (!isPraised && !isPointedTo) {
    // A label in such a place may be a correction in words that are not known here.
    const endsReply = text.length - last.end <= 1 && before.length < 40 && !headsEntry(text, mention);
    const isChange = /\b(?:to|it|means|with) $/i.test(before) && CHANGES.test(before + clauseFrom(text, last.end));
    return endsReply || isChange ? 'named' : undefined;
  }
  if (/\b(?:too|also|as well)\b/.test(clauseFrom(text, last.end))) return 'named';
  if (QUALIFIED.test(verdict.split(/\. /, 1)[0] ?? '') && mood !== 'concluded') return undefined;
  if (mood === 'concluded') return mood;
  return mood === 'conditional' || (!isPointedTo && FITS.test(verdict)) ? 'suggested' : 'preferred';
}

/** Whether it heads an entry of a list: "B. a cat", at the start of a line or a sentence. */
const headsEntry = (text: string, { at, last }: Mention): boolean =>
  matchAt(STARTS_LINE, text, at) !== null ||
  (lastClause(sentenceUpTo(text, at)).trim() === '' && /[.:)]/.test(text.slice(at, last.end + 1).slice(0, 12)));

/** A reply may open with its answer, unless that is the first entry of a walk through the options. */
function leads(text: string, [first, ...others]: Mention[], options: Option[]): boolean {
  if (first?.at !== 0) return false;
  const { label, end, isQuoted } = first.last;
  const rest = lineFrom(text, end);
  const isSetApart = /^(?:$|[.:;!。]|,| ?[-–—(]| (?:because|since|as)\b)/.test(rest) && !text.startsWith('I,');
  const isEntry = text[end - 1] === ')' && !/^ (?:is|was|would|looks|seems|appears|says|has|does)\b/.test(rest);
  if (!isSetApart && !isEntry && first.labels.length === 1) return false;
  const start = end + (/^[.:] ./.test(rest) ? 2 : 0);
  const said = sentenceFrom(text, start);
  const isDenied =
    REJECTED.test(rest) ||
    (!isQuoted &&
      (OTHER_NEGATION.test(said) || /^I(?: can ?not| can['’]t| am unable| do(?: not|n['’]t))\b/.test(said)));
  if (isDenied || moodOf(text, 0, start) === 'other') return false;
  const entries = others.filter((other) => headsEntry(text, other) && other.last.isClosed);
  if (entries.every(({ last }) => last.label === label)) return true;
  const isAlone = /^\W{0,3}$/.test(rest) && (entries[0]?.at ?? 0) > end + rest.length + 1;
  return isAlone && (label !== options[0]?.label || entries.some(({ last }) => last.label === label));
}

/** A reply may close with its answer on a line of its own, unless that line continues a list. */
function closes(text: string, mentions: Mention[]): boolean {
  const final = mentions.at(-1);
  if (!final?.at || !matchAt(STARTS_LINE, text, final.at) || !/^[.!]?$/.test(text.slice(final.last.end))) return false;
  const lineBefore = sentenceUpTo(text, final.at - 1);
  if (/\b(?:not|incorrect|wrong|others?|eliminat\w+|ruled? out)\b.*:$/i.test(lineBefore)) return false;
  const entries = mentions.slice(0, -1).filter(({ at, last }) => last.isClosed && matchAt(STARTS_LINE, text, at));
  const previous = entries.at(-1);
  if (!previous || entries.some(({ last }) => last.label === final.last.label)) return true;
  const isBare = ({ at }: Mention) => lineFrom(text, at).length <= 4;
  return isBare(final) && !(isBare(previous) && final.at - previous.at <= 5);
}

export function labelStatements(text: string, from: number, question: Question): Statement[] {
  const { options } = question;
  const names = namesIn(question);
  const isNegative = NEGATIVE_QUESTION.test(question.question);
  const mentions = mentionsIn(text, from, options);
  const [isLeading, isClosing] = [leads(text, mentions, options), closes(text, mentions)];
  return mentions.flatMap((mention): Statement[] => {
    const { at, labels, last } = mention;
    const statement = (kind: Statement['kind'], says: string, own = labels): Statement[] => {
      const answer = toAnswer(text, own, options, says);
      return answer ? [{ at, kind, read: answer.read, why: answer.why }] : [];
    };
    if (isLeading && at === 0) return statement('stated', 'leads with');
    if (isClosing && mention === mentions.at(-1)) return statement('stated', 'ends with');
    const isOffered = options.some(({ label }) => label === last.label);
    const isName = !labels.some((label) => label.isMarked) && (names.has(last.label) || !isOffered);
    const kind = isName ? undefined : kindOf(text, mention, isNegative);
    if (kind === 'rejected') return labels.flatMap((label) => statement(kind, 'turns down', [label]));
    return kind ? statement(kind, 'settles on') : [];
  });
}
