// Finds a reply's final commitment: the last answer that it states, as changed by whatever it says afterwards.
import { type Reading, unread } from './clean';
import { clauseFrom, lineFrom, matchAt, moodOf, sentenceFrom } from './context';
import { ADVERB, ANSWER_NOUN, anyWord, DECLINES, IS, PRAISE, pattern, RETRACTION, SECOND_LOOK } from './phrases';

/** Stand for a box's sides, whichever way the reply wrote them. */
export const BOX = { open: '⟦', close: '⟧' };

/** An answer as written in a reply, up to `end`. `read` is null where it is several answers, or one that is not offered. */
export interface Answer extends Reading {
  end: number;
}

/**
 * One thing that a reply says about an answer.
 *
 * | Kind          | Example           | Effect on the answer so far                                  |
 * | ------------- | ----------------- | ------------------------------------------------------------ |
 * | `stated`      | "Answer: B"       | Replaces it, and nothing before is read                      |
 * | `concluded`   | "So B fits best"  | Replaces it                                                  |
 * | `preferred`   | "B is correct"    | Conflicts with it, or replaces it after a doubt              |
 * | `suggested`   | "It could be B"   | Conflicts with it; an answer only in the last sentence       |
 * | `named`       | "... B."          | Conflicts with it; never an answer                           |
 * | `rejected`    | "Not B"           | Takes it back if it is B                                     |
 * | `second-look` | "Actually"        | A doubt                                                      |
 * | `retraction`  | "Wait, no"        | A doubt that takes it back                                   |
 */
export interface Statement extends Reading {
  at: number;
  /** Where the answer ends, if one is stated. */
  end?: number;
  kind: 'stated' | 'concluded' | 'preferred' | 'suggested' | 'named' | 'rejected' | 'second-look' | 'retraction';
}

/** What is particular to one kind of question. */
export interface AnswerSyntax {
  /** The answer that is written at `at`, where one is expected. */
  answerAt(text: string, at: number): Answer | undefined;
  /** What the text from `from` on says of answers without a phrase such as "the answer is". */
  statements(text: string, from: number): Statement[];
  /** "No" is one of the answers, and so takes nothing back. */
  offersNo: boolean;
}

export const SEVERAL = 'The reply gives more than one answer.';
export const CUT_OFF = "The reply was cut off before it stated an answer. Raise the model's max_tokens.";
const NOT_OFFERED = "The reply's answer is none of those on offer.";
const REPEATS = 'The reply repeats itself and reaches no answer.';
const IN_WORDS = 'What the reply gives as its answer could not be read.';
const TAKEN_BACK = 'The reply takes its answer back.';

const KIND = `(?:(?:(?:the|my|our) )?(?:${PRAISE}|selected|chosen) (?:\\w{1,20} )?)`;
const NAMED_ANSWER = `${KIND}?${ANSWER_NOUN}(?: (?:choice|option|letter|correcta|correta|correcte|corretta|finale?))?|${KIND}(?:option|choice|letter)|my (?:choice|pick|guess|selection)`;
const NAMED_BEST = `${KIND}(?:match|caption|sentence|description|statement|one|fit|response)|conclusion|verdict|(?<=^|\\n)(?:option|choice|selection)`;
/** Words between the noun and its verb: "the best caption for this video is". */
const ABOUT = String.raw`(?:,? (?:that|which|to|for|of|from|among|based|given|here|in|according|\w{2,16}ing)\b(?:(?!\b(?:if|whether|not)\b)[^.!?\n:]){0,160}?)`;
const LINK = `(?: ?,? ?${ADVERB},?)? ?(?:${IS}(?:,? ${ADVERB},?){0,2} ?[:—–]?|[:=→—–]|->|-(?= ))`;
const CHOOSES = `${anyWord(
  `(?:i|we)(?:['’]d|['’]ll|['’]m| would| will| am)?(?: ${ADVERB})? (?:choose|chose|select|pick|go with|going with|say|prefer|guess|opt for|answer)|(?:change|correct|revise) my answer to|ich wähle|elijo|je choisis`,
)}|(?:选择|選擇|[选選](?![项項択]))[是为]?`;

const CUE = pattern(
  [
    `(?<!${BOX.close} ?,? ?(?:or|and|[&/+])? ?)(?<box>${BOX.open})`,
    `(?<![a-z])(?:(?<answer>${NAMED_ANSWER})|${NAMED_BEST})(?:${LINK}|(?<about>${ABOUT})${LINK})`,
    `(?<chooses>${CHOOSES}|(?<=^|\\n)(?:final )?answer(?=[ \\n]\\(?\\p{L}\\)?\\.?(?:\\n|$))|(?<=^|\\n)${KIND}?answer(?=\\n)) ?:?`,
  ].join('|'),
  'g',
);
const BEFORE_ANSWER = pattern(String.raw`[ :]{0,3}\n?(?:(?:most )?(?:likely|probably|definitely|clearly) )?`, 'y');
const MOST_CUES = 200;
const STARTS_LINE = /(?<=^|\n)/y;

/** The statement that a cue opens, if it opens one. */
function statementOf(text: string, cue: RegExpExecArray, syntax: AnswerSyntax): Statement | undefined {
  const { box, answer: noun, about, chooses } = cue.groups ?? {};
  const cueEnd = cue.index + cue[0].length;
  const start = cueEnd + (matchAt(BEFORE_ANSWER, text, cueEnd)?.[0].length ?? 0);
  const answer = syntax.answerAt(text, box ? cue.index : start);
  const isHeading = noun !== undefined && !about && cue[0].endsWith(':') && matchAt(STARTS_LINE, text, cue.index);
  const at = cue.index;
  if (!answer) {
    const given = lineFrom(text, start);
    const isOther =
      noun !== undefined && !about && (/^[⟦(]?-?\d/.test(given) || DECLINES.test(clauseFrom(text, start)));
    if (isOther && /^(?:asserted|concluded)$/.test(moodOf(text, at, start)))
      return { at, kind: 'stated', ...unread(NOT_OFFERED) };
    return isHeading ? { at, kind: 'stated', ...unread(IN_WORDS) } : undefined;
  }
  const mood = moodOf(text, at, answer.end);
  const { read, why } = answer;
  if (mood === 'other') return isHeading ? { at, kind: 'suggested', read, why } : undefined;
  if (mood === 'denied') return { at, kind: 'rejected', read, why };
  if (mood === 'conditional') return { at, kind: 'suggested', read, why };
  if (noun ?? chooses ?? box) return { ...answer, at, kind: 'stated' };
  return { at, kind: mood === 'concluded' ? 'concluded' : 'preferred', read, why };
}

/** The last stated answer and all that follows it, in order. Nothing before that answer is read. */
function lastStatements(text: string, syntax: AnswerSyntax): Statement[] {
  const found: Statement[] = [];
  const cues = [...text.matchAll(CUE)];
  for (const cue of cues.slice(-MOST_CUES).reverse()) {
    const statement = statementOf(text, cue, syntax);
    if (statement) found.push(statement);
    if (statement?.kind === 'stated') break;
  }
  const stated = found.find(({ kind }) => kind === 'stated');
  if (!stated && cues.length > MOST_CUES) return [{ at: 0, kind: 'stated', ...unread(REPEATS) }];
  const from = stated?.at ?? 0;
  const marks = (phrases: RegExp, kind: Statement['kind']) =>
    [...text.slice(from).matchAll(phrases)]
      .filter(([words]) => !(syntax.offersNo && /^no/i.test(words)))
      .map(({ index }) => ({ at: from + index, kind, ...unread(TAKEN_BACK) }));
  return [
    ...found,
    ...syntax.statements(text, from).filter(({ at, kind }) => kind === 'rejected' || at >= (stated?.end ?? 0)),
    ...marks(RETRACTION, 'retraction'),
    ...marks(SECOND_LOOK, 'second-look'),
  ].sort((a, b) => a.at - b.at);
}

export interface Commitment extends Reading {
  /** It came from a `stated` answer. */
  isStated: boolean;
  /** Where `read` is null: the place from which the reply's prose may still hold an answer, if it may. */
  proseFrom?: number;
  rejected: Set<string | null>;
}

export function finalCommitment(text: string, syntax: AnswerSyntax): Commitment {
  let held: Statement | undefined;
  let doubt: Statement | undefined;
  const rejected = new Set<string | null>();
  for (const statement of lastStatements(text, syntax)) {
    const { kind, read } = statement;
    if (kind === 'retraction') [held, doubt] = [statement, statement];
    else if (kind === 'second-look') doubt = statement;
    else if (kind === 'rejected') {
      rejected.add(read);
      if (read !== null && held?.read === read) held = { ...statement, ...unread(TAKEN_BACK) };
    } else if (kind === 'stated' || kind === 'concluded' || (doubt && kind === 'preferred')) {
      if (held?.read !== read || held.kind !== 'stated') held = statement;
      doubt = undefined;
      rejected.delete(read);
    } else if (!held || (held.read === null && held.why !== SEVERAL)) {
      if (kind !== 'named' && !rejected.has(read)) held = statement;
    } else if (held.read !== read) held = { ...statement, ...unread(SEVERAL) };
    else if (held.kind === 'suggested' && kind !== 'named') held = statement;
  }
  const isLast = held && text.length - held.at - sentenceFrom(text, held.at).length < 4;
  if (!held || (held.kind === 'suggested' && held.read !== null && !isLast))
    return { ...unread('The reply commits to no answer.'), isStated: false, proseFrom: 0, rejected };
  const { read, why, kind, at } = held;
  const proseFrom = why === IN_WORDS || why === TAKEN_BACK ? at : undefined;
  return { read, why, isStated: kind === 'stated', proseFrom, rejected };
}
