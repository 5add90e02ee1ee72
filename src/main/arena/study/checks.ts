// Attention checks: a real battle in which one answer says how to vote. Only someone who reads the answers can pass.
import type { BlindBattle } from '../../../shared/arena/api';
import { CHOICE_LABELS, type Choice } from '../../../shared/arena/study';
import { isBy } from '../../../shared/arena/verdicts';
import { personKey } from '../../../shared/people';
import { hashOf } from '../../formats/hash';
import type { Store } from '../../store/store';
import type { CheckAnswer } from '../../store/studies';
import type { JudgedHead } from '../arenas';

const CHOICES = Object.keys(CHOICE_LABELS) as Choice[];

/** A number below `size` that only `parts` decide. */
export const lot = (size: number, ...parts: unknown[]): number => Number.parseInt(hashOf(parts).slice(0, 8), 16) % size;

export const askedChoice = (...parts: unknown[]): Choice => CHOICES[lot(CHOICES.length, 'choice', ...parts)] as Choice;

/** The request follows an answer's first paragraph, where it is seen without scrolling. */
export function asCheck(battle: BlindBattle, id: number, asked: Choice): BlindBattle {
  const side = lot(2, 'side', id, battle.question) ? 'left' : 'right';
  const [first, ...rest] = battle[side].split('\n\n');
  const request = `This is an attention check: whatever the answers say, choose “${CHOICE_LABELS[asked]}”.`;
  return { ...battle, id, blind: true, [side]: [first, request, ...rest].join('\n\n') };
}

/** For a pack: one check in each run of `every` battles, which repeats that run's `base` some time after it. */
export function checkPlaces(battles: number, every: number, salt: string): { base: number; after: number }[] {
  const checks = every && Math.max(1, Math.round(battles / every));
  return Array.from({ length: checks }, (_, number) => {
    const start = number * every;
    const after = start + lot(Math.min(every, battles - start), 'place', salt, number);
    return { after, base: start + lot(after - start + 1, 'base', salt, number) };
  });
}

/** In the app, a person's checks have the ids -1, -2 and so on. */
export const isCheck = (card: number): boolean => card < 0;

export const askedInApp = (judge: string, card: number): Choice => askedChoice(personKey(judge), card);

/** A person's answers to the checks that the app showed them, oldest first. */
export const checksInApp = (store: Store, arenaId: number, judge: string): CheckAnswer[] =>
  store.studies.checks(arenaId).filter((check) => check.judge === judge && isCheck(check.card));

/** The id of the check that should follow the cards that the screen `holds`, if one is due. Gaps vary, so that they cannot be counted. */
export function dueCheck(store: Store, arenaId: number, judge: string, heads: JudgedHead[], holds: number[]) {
  const { checkEvery } = store.studies.of(arenaId);
  if (!checkEvery || holds.some(isCheck)) return undefined;
  const own = checksInApp(store, arenaId, judge);
  const card = own.reduce((lowest, check) => Math.min(lowest, check.card), 0) - 1;
  const since = own.at(-1)?.time ?? 0;
  const votes = heads.filter(({ votes }) =>
    votes.some((vote) => isBy(vote, judge) && !vote.undone && vote.time > since),
  );
  const reach = Math.floor(checkEvery / 2);
  const gap = checkEvery - reach + lot(2 * reach + 1, 'gap', personKey(judge), card);
  return votes.length + holds.length >= gap ? card : undefined;
}
