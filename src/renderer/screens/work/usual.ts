// Without a memory, each dialog would fall back to the first model in the config, which is often a contestant.
import type { ModelList } from '../../../shared/models';
import { preference, setPreference } from '../../ui/drafts';

export type Part = 'checks' | 'examines' | 'judges' | 'writes';

const isOwn = ({ models }: ModelList, name: string | null | undefined): name is string =>
  models.some((model) => model.name === name && !model.baseline);

/** The user's own model that last played this part. */
export function usualModel(list: ModelList, part: Part): string | undefined {
  const name = preference<string>(`model ${part}`);
  return isOwn(list, name) ? name : undefined;
}

export function rememberModel(list: ModelList, part: Part, name: string | undefined): void {
  if (isOwn(list, name)) setPreference(`model ${part}`, name);
}
