import type { ArenaSummary } from './api';

export type NextStep = 'ask' | 'answer' | 'judge' | 'decide' | 'finish' | 'rate';

/** What an arena needs most. `answer` pairs the first models, and `finish` collects what battles still lack. */
export function nextStep({ questions, battles, waiting, votes, modelVerdicts, proposed }: ArenaSummary): NextStep {
  if (battles === 0) return questions ? 'answer' : 'ask';
  if (waiting === battles) return 'finish';
  if (votes + modelVerdicts === 0) return 'judge';
  if (proposed) return 'decide';
  return waiting ? 'finish' : 'rate';
}
