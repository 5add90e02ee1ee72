// Names that differ only in letter case, Unicode form or spacing are one person.
import type { BattleRecord } from '../../shared/arena/types';
import { personKey } from '../../shared/people';
import type { Store } from '../store/store';

/** The name under which the workspace knows this person. */
export function judgeNamed(store: Store, name: string): string {
  if (store.votes.hasVoted(name)) return name;
  return store.drafts.people().find((known) => personKey(known) === personKey(name)) ?? name;
}

/** Gives each person's votes one spelling: that in `known`, or else the first. Returns those that it replaced. */
export function unifyNames(records: readonly BattleRecord[], known: string[] = []): { from: string; to: string }[] {
  const byKey = new Map(known.toReversed().map((name) => [personKey(name), name]));
  const spellings = new Map<string, string>();
  for (const { votes } of records)
    for (const vote of votes) {
      if (vote.kind !== 'person') continue;
      if (!spellings.has(vote.judge)) {
        const key = personKey(vote.judge);
        byKey.set(key, byKey.get(key) ?? vote.judge);
        spellings.set(vote.judge, byKey.get(key) as string);
      }
      vote.judge = spellings.get(vote.judge) as string;
    }
  return [...spellings].flatMap(([from, to]) => (from === to ? [] : { from, to }));
}
