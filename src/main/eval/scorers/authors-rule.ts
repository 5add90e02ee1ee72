import { type Item, keyText } from '../../../shared/items';
import { withoutReasoning } from '../../../shared/reading/clean';
import { byKind } from './by-kind';
import { byRule, type Scorer, unread } from './scorer';

/** Null where it reads nothing, and so leaves the reply to a judge. */
export type AuthorsRule = (item: Item, reply: string) => { read: string | null; correct: boolean } | null;

/** The scorer for a benchmark's own script, quirks and all. Captions still go to the judge. */
export function authorsRule(title: string, rule: AuthorsRule, { omitsAbsent = false } = {}): Scorer {
  const usual = byKind();
  return {
    ...usual,
    omitsAbsent,
    score(item, reply, context) {
      if (item.check !== undefined) return usual.score(item, reply, context);
      const match = rule(item, reply);
      if (!match)
        return { ...unread(`None of ${title}'s own rules reads the reply.`), forJudge: withoutReasoning(reply) };
      return byRule(
        match.correct,
        match.read,
        `${title}'s own rule reads ${match.read ?? 'no answer'}. The key is ${keyText(item)}.`,
      );
    },
  };
}
