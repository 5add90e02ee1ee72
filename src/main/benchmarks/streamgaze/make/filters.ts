// What makes a generated question unfit to ask.
import { terms as findTerms } from '../../../../shared/reading/words';

const MOST_REMEMBERED = 50_000;
const remembered = new Map<string, string[]>();

/** A long video's few hundred names are compared with each other millions of times. */
function terms(text: string): string[] {
  const known = remembered.get(text);
  if (known) return known;
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  const found = findTerms(text);
  remembered.set(text, found);
  return found;
}

const stems = (list: string): Set<string> => new Set(list.split(' ').flatMap(terms));

const BODY_PARTS = stems(
  'hand finger fingertip fingernail thumb palm wrist arm forearm elbow shoulder leg knee thigh lap foot feet toe face torso body',
);
const FURNITURE = stems(
  'table tabletop desk chair stool bench sofa couch bed shelf shelves cabinet cupboard drawer counter countertop worktop workbench wardrobe dresser wall floor ceiling furniture',
);
const VAGUE = stems(
  'object item thing stuff something surface area background unknown unidentified none other piece part',
);

/** Equal for two names of one object. */
export const identity = (name: string): string => terms(name).join(' ') || name;
export const sameThing = (a: string, b: string): boolean => identity(a) === identity(b);

/** One says no more than the other: "knife" and "kitchen knife", but not "red cup" and "blue cup". */
export function nearEqual(a: string, b: string): boolean {
  const within = (few: string[], many: string[]) => few.length > 0 && few.every((term) => many.includes(term));
  const [first, second] = [terms(a), terms(b)];
  return within(first, second) || within(second, first) || a === b;
}

/** By whole words, so that a handle is not a hand. */
export const isBodyPart = (name: string): boolean => terms(name).some((term) => BODY_PARTS.has(term));

/** By the last word, which says what the thing is: a table lamp is a lamp. */
function poorTarget(name: string): string | undefined {
  const noun = terms(name).at(-1) ?? '';
  return FURNITURE.has(noun) ? 'furniture' : VAGUE.has(noun) ? 'vague' : undefined;
}

export interface Filtered {
  question: string;
  /** The objects that it is about. */
  about: string[];
  /** The right one first. An alert has none. */
  options?: string[];
  /** Its options are the same words in other orders. */
  ordered?: boolean;
}

/** The name of the filter that drops a question, if one does. */
export function filterFor({ question, about, options, ordered }: Filtered): string | undefined {
  if (about.some(isBodyPart)) return 'body part';
  if (!options) return about.map(poorTarget).find(Boolean);
  const alike = ordered ? sameThing : nearEqual;
  if (options.some((option, index) => options.slice(0, index).some((other) => alike(option, other))))
    return 'near-equal options';
  const asked = terms(question);
  return terms(options[0] as string).every((term) => asked.includes(term)) ? 'given away' : undefined;
}
