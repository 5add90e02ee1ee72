// Finds the answers that Ollama's /v1 may have given after dropping frames. They are asked for again.
import type { Item } from '../../shared/items';
import { count } from '../../shared/text';
import { mayHaveLostInput } from '../models/ollama';
import type { Run } from '../store/runs';
import type { Services } from './services';

export function withLostInput({ models, gradebook, store }: Services, run: Run): Item[] {
  if (run.imported || !models.isOllama(run.model)) return [];
  return gradebook.of(run).rows.flatMap(({ item, call }) => {
    const saved = call && store.calls.byId(call.id);
    return saved && mayHaveLostInput(saved) ? item : [];
  });
}

export const lostInputText = (items: Item[]): string =>
  `${count(items.length, 'reply', 'replies')} came through Ollama's /v1, which drops the frames that do not fit its context.`;
