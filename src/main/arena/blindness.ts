// A vote is blind if its voter had been shown the author of neither answer. This decides when authors are shown, and records it.
import type { Input, Outputs } from '../../shared/api';
import type { Names } from '../../shared/arena/api';
import { turnedPair } from '../../shared/arena/sides';
import { type BattleRecord, type ShownAuthor, SIDES } from '../../shared/arena/types';
import { type BareVote, hasVoteBy, isBy } from '../../shared/arena/verdicts';
import { AppError } from '../../shared/errors';
import { personKey } from '../../shared/people';
import { count } from '../../shared/text';
import { hashOf } from '../formats/hash';
import { type Battle, type BattleHead, isAnswered } from '../store/battles';
import type { Store } from '../store/store';

/** A row of a vote table can never be judged here, so its names are no secret. */
export const isBareVote = (head: BattleHead): boolean => head.videoId === '' && !isAnswered(head);

/** A coin that falls the same way for one person and one battle, so that an undo or a restart shows the same sides. */
export const isSwapped = ({ uid }: BattleHead, judge: string): boolean =>
  Number.parseInt(hashOf([uid, personKey(judge)]).slice(0, 2), 16) % 2 === 1;

/** Outside the Judge tab, a person sees a battle as they judged it, or as they will. */
export function isSwappedFor(head: BattleHead, votes: readonly BareVote[], judge: string): boolean {
  return votes.findLast((vote) => isBy(vote, judge))?.swapped ?? (!isBareVote(head) && isSwapped(head, judge));
}

export function namesOf({ models }: BattleHead, swapped: boolean): Names {
  const { a: left, b: right } = turnedPair(models, swapped);
  return { left, right };
}

/** Of `battles`, those that this person has yet to judge, and can still judge blind. */
function stillBlind(store: Store, arenaId: number, judge: string, battles: Battle[]): Battle[] {
  const known = store.shown.knownTo(
    arenaId,
    judge,
    battles.map(({ questionId }) => questionId),
  );
  return battles.filter(
    (battle) => !isBareVote(battle) && known(battle).length === 0 && !hasVoteBy(store.votes.of(battle.id), judge),
  );
}

function show(store: Store, arenaId: number, person: string, battles: Battle[], time: number): void {
  for (const battle of battles)
    for (const side of isBareVote(battle) ? [] : SIDES)
      store.shown.add(arenaId, battle, { person, model: battle.models[side], time }, true);
}

/** The battles that would stop being blind if this person saw the names in `battle`. */
export function spoiledBy(store: Store, arenaId: number, judge: string, battle: Battle): Battle[] {
  if (isBareVote(battle)) return [];
  const authors = Object.values(battle.models);
  const sharing = store.battles
    .related(battle.questionId)
    .filter(
      ({ question, models }) => question === battle.question && SIDES.some((side) => authors.includes(models[side])),
    );
  return stillBlind(store, arenaId, judge, sharing);
}

/**
 * After a vote, shows the names of the question's battles if none is left to judge blind, and else returns how many are.
 * All of them count, since names in one tell the others by elimination, and a later round has the same two models.
 */
export function showIfSettled(store: Store, arenaId: number, judge: string, battle: Battle, time: number): number {
  const related = store.battles.related(battle.questionId);
  const open = stillBlind(store, arenaId, judge, related).length;
  if (open === 0)
    show(
      store,
      arenaId,
      judge,
      related.filter(({ id }) => hasVoteBy(store.votes.of(id), judge)),
      time,
    );
  return open;
}

export function reveal(
  store: Store,
  { arena, judge, battle: id, force }: Input<'arena.reveal'>,
): Outputs['arena.reveal'] {
  const { id: arenaId } = store.arenas.named(arena);
  return store.db.write(() => {
    const battle = id === undefined ? undefined : store.battles.get(arenaId, id);
    const battles = battle ? [battle] : store.battles.all(arenaId);
    const spoiled = battle ? spoiledBy(store, arenaId, judge, battle) : stillBlind(store, arenaId, judge, battles);
    if (!battle && !force && spoiled.length) {
      const text = `You have yet to judge ${count(spoiled.length, 'battle')} blind. Once you have seen the names, your votes there are marked as not blind, and that cannot be undone.`;
      const answers = [{ label: 'Show all names', input: { force: true } }];
      throw new AppError('input', text, { title: 'Show all names?', text, answers });
    }
    show(store, arenaId, judge, battles, Date.now());
    return {
      names: battle ? namesOf(battle, isSwappedFor(battle, store.votes.of(battle.id), judge)) : null,
      spoiled: spoiled.map((battle) => battle.id),
    };
  });
}

/** What a file says was shown. A person who voted saw the names then, unless the vote says that they were held back. */
export function shownIn({ videoId, answers, models, votes, shown = [] }: BattleRecord): ShownAuthor[] {
  if (videoId === '' && answers.a === null && answers.b === null) return [];
  const onVoting = votes
    .filter(({ kind, detail }) => kind === 'person' && !detail.namesHeld)
    .flatMap(({ judge, time }) => SIDES.map((side) => ({ person: judge, model: models[side], time })));
  return [...shown, ...onVoting];
}

/** Marks the votes in files as an import of them would. */
export function markVotesIn(records: readonly BattleRecord[]): void {
  const keyOf = ({ videoId, question }: BattleRecord, person: string, model: string) =>
    JSON.stringify([videoId, question, personKey(person), model]);
  const first = new Map<string, number>();
  for (const record of records)
    for (const { person, model, time } of shownIn(record)) {
      const key = keyOf(record, person, model);
      first.set(key, Math.min(time, first.get(key) ?? time));
    }
  for (const record of first.size ? records : [])
    for (const vote of record.votes) {
      const wasShown = (model: string) => (first.get(keyOf(record, vote.judge, model)) ?? vote.time) < vote.time;
      if (vote.kind === 'person' && Object.values(record.models).some(wasShown)) vote.blind = false;
    }
}
