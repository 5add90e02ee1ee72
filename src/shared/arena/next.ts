import type { ArenaSummary } from './api';

export type NextStep = 'ask' | 'answer' | 'judge' | 'decide' | 'finish' | 'rate';

/** What an arena needs most. `answer` pairs the first models, and `finish` collects what battles still lack. */
export function nextStep(arena: ArenaSummary): NextStep {
  const { questions, battles, waiting, votes, modelVerdicts, unread, proposed } = arena;
  if (battles === 0) return questions ? 'answer' : 'ask';
  if (waiting === battles) return 'finish';
  if (votes + modelVerdicts === 0) return 'judge';
  if (proposed) return 'decide';
  if (waiting) return 'finish';
  return Math.max(votes, modelVerdicts + unread) < battles ? 'judge' : 'rate';
}
