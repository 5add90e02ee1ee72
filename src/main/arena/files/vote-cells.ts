// What the cells of a vote table mean.
import type { BattleRecord, JudgeKind, Winner } from '../../../shared/arena/types';
import { clip } from '../../../shared/text';
import { RowFault } from '../../formats/fields';
import { memoize } from '../../formats/memo';

/** The columns that name a rater. The first that is filled counts. */
export const RATERS = ['worker', 'judge', 'rater'];
/** The column with a row's own id for its battle. */
export const ROW_ID = /^(?:question_)?id$/i;
export const NO_MODELS = 'a battle needs two models, as "model a" and "model b" (or left and right)';

const WINNERS = new Map<string, Winner>([
  ...['modela', 'left', 'a'].map((word) => [word, 'a'] as const),
  ...['modelb', 'right', 'b'].map((word) => [word, 'b'] as const),
  ...['tie', 'draw', 'tiebothgood', 'bothgood', 'tieinconsistent'].map((word) => [word, 'tie'] as const),
  ...['tiebothbad', 'bothbad'].map((word) => [word, 'bad'] as const),
]);

const wordIn = memoize((said) =>
  said
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z\d]/g, ''),
);

export const winnerCalled = (said: string): Winner | undefined => WINNERS.get(wordIn(said));

/** A name that was pasted from a web page may have no-break spaces. */
export const withPlainSpaces = (name: string): string => name.replace(/[\u00a0\u2007\u202f]/g, ' ');

/** A word such as `left`, or a model's name. Null for anything else. */
export function winnerIn(said: string, { a, b }: BattleRecord['models']): Winner | null {
  const named = (name: string) => (name === a ? 'a' : name === b ? 'b' : null);
  return winnerCalled(said) ?? named(said) ?? named(withPlainSpaces(said));
}

/** The `judge_kind` column. A word that is not known is refused, or a model's verdicts could count as people's. */
export function kindIn(said = 'human'): JudgeKind {
  if (/^(?:model|m?llm|lmm|vlm|ai|machine|auto(?:matic)?)$/.test(wordIn(said))) return 'model';
  if (/^(?:human|person|people|crowd|expert|annotator|rater|worker|user)$/.test(wordIn(said))) return 'person';
  throw new RowFault(`judge_kind is "${clip(said, 40)}". Write human or model`);
}

/** The `anony` column: Chatbot Arena's mark for a vote cast with the names hidden. */
export const isBlindIn = (said = ''): boolean => !/^(?:false|0|no)$/i.test(said);

/** From the `evol_round` column, or else `evol`. */
export function roundIn(given: unknown, evolved: unknown): number {
  const round = Number(given);
  return Number.isSafeInteger(round) && round > 0 ? round : Number(String(evolved).toLowerCase() === 'true');
}
