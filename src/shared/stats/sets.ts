import type { ConflictScore, SampleScore } from '../outcomes';

/** Matching questions across the members of one conflicting set, as one model answered them. */
export interface MatchedGroup {
  set: string;
  members: SampleScore[];
  /** Counts toward set accuracy. */
  counts: boolean;
  allCorrect: boolean;
  /** Two members whose keys differ were given the same answer. */
  oneAnswer: boolean;
}

const differ = (values: string[]): boolean => new Set(values).size > 1;

/**
 * A group counts only if its keys differ both in meaning and in place. Otherwise a model that always says the same
 * thing, or always the same letter, would be right on every member without looking.
 */
export function matchedGroups(scores: readonly SampleScore[]): MatchedGroup[] {
  const inSets = scores.filter(
    (score): score is SampleScore & { conflict: ConflictScore } => score.conflict !== undefined,
  );
  const groups = Map.groupBy(inSets, ({ task, conflict }) => JSON.stringify([task, conflict.set, conflict.match]));
  return [...groups.values()].flatMap((members) => {
    const sides = members.map((member) => member.conflict);
    if (!sides[0] || !differ(sides.map((side) => side.clip))) return [];
    return {
      set: sides[0].set,
      members,
      counts: differ(sides.map((side) => side.key)) && differ(sides.map((side) => side.keyPlace)),
      allCorrect: members.every((member) => member.outcome === 'correct'),
      oneAnswer: sides.some((a) =>
        sides.some((b) => a.answer !== null && a.answer === b.answer && a.key !== b.key && a.clip !== b.clip),
      ),
    };
  });
}
