import { DECLINES, type Reading, unread } from './clean';
import { sentences } from './words';

/** "No" counts only as a word of answer: not in "no one moves" or "there is no ball". */
const WORD = String.raw`(yes\b|no(?=["'”’)\]]?\s*(?:[.,;:!]|[-–—] |\n|$)| (?:it|he|she|they|the|this|that|there|i|because|as|since|an?)\b))`;
const STATED = new RegExp(
  String.raw`\b(?:answer|verdict|conclusion|i(?:['’]d| would) say)\b[^.!?\n]{0,120}?(?:\b(?:is|be)\b|:)?[\s:"'“‘(]*(?<!\bnot )\b${WORD}`,
  'gi',
);
const OPENS = new RegExp(`^["'“‘(\\[]?(?:[AB][.)] )?${WORD}`, 'i');
const CLAUSE = new RegExp(String.raw`(?:[.,:;!?\n]|\b(?:so|therefore|thus|hence))\s*["'“‘(]?\b${WORD}`, 'gi');
const BOTH = /\byes ?(?:or|and|\/) ?no\b|\bno ?(?:or|and|\/) ?yes\b/gi;

const SYNONYMS: [RegExp, string][] = [
  [/^(?:true|correct|yeah|yep|indeed|affirmative|是的?|对)(?:[.,!。]|$)/i, 'yes'],
  [/^(?:false|incorrect|nope|negative|不是|否|没有)(?:[.,!。]|$)/i, 'no'],
];

export function readYesNo(reply: string): Reading {
  const text = reply.replace(BOTH, '…');
  const stated = [...text.matchAll(STATED)].at(-1)?.[1]?.toLowerCase();
  const opening = OPENS.exec(text)?.[1]?.toLowerCase();
  if (stated) return { read: stated, why: `The reply states "${stated}" as its answer.` };
  if (opening) return { read: opening, why: `The reply leads with "${opening}".` };
  const synonym = SYNONYMS.find(([pattern]) => pattern.test(text))?.[1];
  if (synonym) return { read: synonym, why: `The reply leads with a word for "${synonym}".` };
  if (DECLINES.test(sentences(text)[0] ?? '')) return unread('The reply declines to answer.');
  const [only, other] = new Set([...text.matchAll(CLAUSE)].map((match) => match[1]?.toLowerCase()));
  if (only && !other) return { read: only, why: `The reply answers "${only}" and nothing else.` };
  return unread(other || text !== reply ? 'The reply says both yes and no.' : 'The reply says neither yes nor no.');
}
