// The usual judge. It compares a reply with the key, or answers an item's grading question from the reply without seeing the key.
import { keyText, optionLines } from '../../../shared/items';
import type { Score } from '../../../shared/outcomes';
import { readPicks, readVerdict } from '../../../shared/reading/verdict';
import { type Judge, outcomeOf } from './scorer';

const CAPTION_PROMPT = 'judge-caption';

const listed = (answers: string[] = []): string => answers.join(' | ') || '(none listed)';

export const keyJudge = (prompt = 'judge-verdict'): Judge => ({
  prompts: [prompt, CAPTION_PROMPT],

  question({ check, ...item }, reply): ReturnType<Judge['question']> {
    if (check)
      return { prompt: CAPTION_PROMPT, values: { reply, question: `${check.question}\n${optionLines(check)}` } };
    const lists = { also_right: listed(item.alsoRight), always_wrong: listed(item.alwaysWrong) };
    return { prompt, values: { reply, question: item.source.question, answer: keyText(item), ...lists } };
  },

  score({ check, key }, { read }, verdict) {
    const judged = (correct: boolean, chosen: string | null, why: string): Score => ({
      outcome: outcomeOf(correct),
      read,
      chosen,
      matched: false,
      why,
    });
    if (!check) {
      const correct = readVerdict(verdict);
      if (correct === null) return null;
      return judged(
        correct,
        correct ? key : null,
        `No rule settled it, and the judge ruled it ${correct ? 'correct' : 'incorrect'}.`,
      );
    }
    const picks = readPicks(verdict, check);
    if (picks === null) return null;
    const chosen = picks.length === 1 ? (picks[0] as string) : null;
    const why = `From the caption alone, the judge picked ${picks.join(' and ') || 'no option'}. The key is ${keyText(check).replace(/\.$/, '')}.`;
    return judged(chosen === check.key, chosen, why);
  },
});
