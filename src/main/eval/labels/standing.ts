// What was said of a result stands only while its question, its key and its reply are the same.

import type { Reply } from '../../../shared/calls';
import { askedOf, type Item, rightAnswer } from '../../../shared/items';
import type { ShownLabel } from '../../../shared/labels';
import type { Label } from '../../../shared/labels-api';
import type { ReaderName, Score } from '../../../shared/outcomes';
import { inputHashOf } from '../../datasets/replies';
import { hashOf } from '../../formats/hash';

type Replied = Pick<Reply, 'text'> | null;

export const aboutOf = (item: Item, reply: Replied): string =>
  hashOf([inputHashOf(item), rightAnswer(askedOf(item)), reply && (reply.text ?? '')]).slice(0, 16);

export function shownLabel({ starred, note, type, overrule, proposed }: Label, item: Item, reply: Replied): ShownLabel {
  const about = (overrule || proposed) && aboutOf(item, reply);
  return {
    starred: starred ?? false,
    note: note ?? null,
    type: type ?? null,
    overrule: overrule && overrule.about === about ? overrule.outcome : null,
    proposed:
      proposed && proposed.about === about ? { type: proposed.type, why: proposed.why, model: proposed.model } : null,
  };
}

/** The official reader's figure is the authors', and never changes. */
export function overruled(item: Item, score: Score, outcome: ShownLabel['overrule'], reader: ReaderName): Score {
  if (!outcome || reader === 'official') return score;
  const { kind, key } = askedOf(item);
  return {
    ...score,
    outcome,
    chosen: score.chosen ?? (outcome === 'correct' && (kind === 'choice' || kind === 'yes-no') ? key : null),
    tieCredit: undefined,
    machineOutcome: score.outcome,
    why: `Set to ${outcome} by hand. The machine had it as ${score.outcome}. ${score.why}`,
  };
}
