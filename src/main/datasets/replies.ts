// How a saved call is tied to its item, whether a model gave the reply here or a results file holds it.
import { furtherClips, type Item } from '../../shared/items';
import { hashOf } from '../formats/hash';
import type { ResultEntry } from './format';

export const STEPS = { answer: 'answer', verdict: 'verdict' } as const;

const NULL_REPLY = 'The results file holds no reply for this item.';
const NOT_ASKED = 'The results file has no entry for this item: its video was missing.';

/** An entry of a results file, as the fields of a call. */
export function answerOf({ reply, whole, error, absent, recorded }: ResultEntry) {
  return {
    reply: whole ?? (reply === null ? null : { text: reply }),
    error: reply === null ? (error ?? (absent ? NOT_ASKED : NULL_REPLY)) : null,
    errorCode: absent ? ('not-asked' as const) : null,
    recorded,
  };
}

/** Of what the tested model is shown. The key is no part of it, so a corrected key leaves the reply standing. */
export function inputHashOf(item: Item): string {
  const { source, media } = item;
  return hashOf([source.question, media.name, media.start ?? null, media.end ?? null, ...furtherClips(item)]);
}
