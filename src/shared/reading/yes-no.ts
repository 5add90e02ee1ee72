import { type Reading, unread } from './clean';
import { type Answer, CUT_OFF, finalCommitment, SEVERAL, type Statement } from './commitment';
import { lastClause, matchAt, moodOf, sentenceUpTo } from './context';
import { DECLINES, pattern } from './phrases';
import { sentences } from './words';

/** "No" counts only as a word of answer: not in "no one moves" or "there is no ball". */
const ANSWER = pattern(
  String.raw`["'“‘(\[⟦]?(?:[AB][.)] )?(?:(?<yes>yes\b)|(?<no>no\b)(?=["'”’)\]⟧]? ?(?:[.,;:!/]|[-–—] |\n|$)| (?:it|he|she|they|the|this|that|there|i|because|as|since|an?|or|and)\b)|(?:(?<true>true|correct|yeah|yep|indeed|affirmative|是的?|对)|false|incorrect|nope|negative|不是|否|没有)(?=[.,!。⟧\n]|$))["'”’)\]⟧]?(?<both> ?(?:or|and|/) ?(?:yes|no)\b)?`,
  'y',
);
const WORD = /\b(?:yes|no)\b/gi;

function answerAt(text: string, at: number, says = 'states as its answer'): Answer | undefined {
  const found = matchAt(ANSWER, text, at);
  if (!found?.groups) return undefined;
  const end = at + found[0].length;
  const read = (found.groups.yes ?? found.groups.true) ? 'yes' : 'no';
  return found.groups.both ? { ...unread(SEVERAL), end } : { read, why: `The reply ${says} "${read}".`, end };
}

function statements(text: string, from: number): Statement[] {
  const opening = from === 0 ? answerAt(text, 0, 'leads with') : undefined;
  const later = [...text.slice(from).matchAll(WORD)].flatMap(({ index }): Statement[] => {
    const at = from + index;
    const answer = at < (opening?.end ?? 0) ? undefined : answerAt(text, at, 'settles on');
    if (
      !answer ||
      !/^\W*(?:therefore|thus|hence|actually|wait|probably|make that|i mean)?\W*$/i.test(
        lastClause(sentenceUpTo(text, at)),
      )
    )
      return [];
    const mood = moodOf(text, at, answer.end);
    const isLastLine = text[at - 1] === '\n' && text.length - answer.end <= 1;
    // "Is it red? No, it is blue" answers a question of the reply's own.
    if (!isLastLine && (mood === 'other' || mood === 'denied' || /\?\s$/.test(text.slice(Math.max(0, at - 2), at))))
      return [];
    const kind = isLastLine
      ? 'stated'
      : mood === 'concluded'
        ? mood
        : mood === 'conditional'
          ? 'suggested'
          : 'preferred';
    return [{ ...answer, at, kind }];
  });
  return opening ? [{ ...opening, at: 0, kind: 'stated' }, ...later] : later;
}

export function readYesNo(text: string, isCutOff = false): Reading {
  const { read, why, isStated } = finalCommitment(text, { answerAt, statements, offersNo: true });
  if (isStated) return { read, why };
  if (isCutOff) return unread(CUT_OFF);
  return DECLINES.test(sentences(text)[0] ?? '') ? unread('The reply declines to answer.') : { read, why };
}
