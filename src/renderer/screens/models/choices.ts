import type { ModelInfo, ModelList } from '../../../shared/models';

type Role = NonNullable<ModelInfo['baseline']>['role'];

/** The user's models, and the baselines that can play this part. */
export function modelChoices({ models }: ModelList, role: Role): { value: string; label: string }[] {
  return models
    .filter(({ baseline }) => !baseline || baseline.role === role)
    .map(({ name, baseline }) => ({ value: name, label: baseline ? `${name} (built in)` : name }));
}

/** The config's default for that part, or else the first model that can play it. */
export function suggestedModel(list: ModelList, role: Role): string | undefined {
  const names = modelChoices(list, role).map(({ value }) => value);
  return names.find((name) => name === (role === 'answers' ? list.activeModel : list.judgeModel)) ?? names[0];
}
