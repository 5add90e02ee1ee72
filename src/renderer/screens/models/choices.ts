import type { ModelList } from '../../../shared/models';

/** The user's models, and the baselines that can play this part. */
export function modelChoices({ models }: ModelList, role: 'answers' | 'judges'): { value: string; label: string }[] {
  return models
    .filter(({ baseline }) => !baseline || baseline.role === role)
    .map(({ name, baseline }) => ({ value: name, label: baseline ? `${name} (built in)` : name }));
}
