// How a saved call is tied to its item, whether a model gave the reply here or a results file holds it.
import { furtherClips, type Item } from '../../shared/items';
import { hashOf } from '../formats/hash';

export const STEPS = { answer: 'answer', verdict: 'verdict' } as const;

export const NULL_REPLY = 'The results file holds no reply for this item.';
export const NOT_ASKED = {
  error: 'The results file has no entry for this item: its video was missing.',
  errorCode: 'not-asked',
} as const;

/** Of what the tested model is shown. The key is no part of it, so a corrected key leaves the reply standing. */
export function inputHashOf(item: Item): string {
  const { source, media } = item;
  return hashOf([source.question, media.name, media.start ?? null, media.end ?? null, ...furtherClips(item)]);
}
