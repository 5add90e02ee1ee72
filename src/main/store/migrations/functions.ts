// What migrations call to work out derived values, as the rest of the store does.
import { stateOf } from '../../../shared/curation/review';
import { hashOf } from '../../formats/hash';
import { askedKey, reviewedHash } from '../item-hashes';

/** Each field keeps its place, since an item's text is compared with that of the next import. */
function format7Item(data: string): string {
  if (!/"(?:picture|target|keyLetter|testPoint)":/.test(data)) return data;
  const fields = Object.entries(JSON.parse(data)).flatMap(([name, value]) => {
    if (name === 'picture') return [['moreMedia', [{ name: value, kind: 'image', optional: true }]]];
    if (name === 'target') return [['evidence', { box: value }]];
    if (name === 'keyLetter') return [['meta', { keyLetter: value }]];
    return name === 'testPoint' ? [] : [[name, value]];
  });
  return JSON.stringify(Object.fromEntries(fields));
}

export const MIGRATION_FUNCTIONS: Record<string, (...values: string[]) => string> = {
  format7_item: format7Item,
  with_options: (identity, options) => hashOf([identity, JSON.parse(options)]),
  asked_key: (item) => askedKey(JSON.parse(format7Item(item))),
  review_state: (item, reviews) => stateOf(JSON.parse(reviews), reviewedHash(JSON.parse(format7Item(item)))),
};
