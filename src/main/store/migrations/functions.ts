// What migrations call to work out derived values, as the rest of the store does.
import { stateOf } from '../../../shared/curation/review';
import { reviewedHash } from '../reviews';
import { askedKey } from '../shown-keys';

export const MIGRATION_FUNCTIONS: Record<string, (...values: string[]) => string> = {
  asked_key: (item) => askedKey(JSON.parse(item)),
  review_state: (item, reviews) => stateOf(JSON.parse(reviews), reviewedHash(JSON.parse(item))),
};
