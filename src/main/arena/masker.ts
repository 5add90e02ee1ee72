import { nameMasker } from '../../shared/arena/mask';
import type { ModelIdentity } from '../../shared/runs';
import { contestantsOf } from '../store/contestants';
import type { Store } from '../store/store';

/** A baseline's id, such as `first` or `motion`, and a Python class called `Model`, are only everyday words. */
const isName = ({ type, model }: ModelIdentity): boolean => type !== 'builtin' && model.toLowerCase() !== 'model';

/** Masks each contestant's name, and the id under which its provider knows it, by which it may call itself. */
export function arenaMasker(store: Store, arenaId: number): (text: string) => string {
  const names = new Set(store.battles.models(arenaId));
  const answering = store.runs.list(arenaId, 'arena').filter((run) => names.has(run.model));
  // A run's name on the board may be its label, or end in what sets it apart.
  const stored = store.runs.withIds(contestantsOf(store.db, arenaId).keys());
  const others = [...answering, ...stored].flatMap(({ model, settings }) => [
    ...[model, settings.label ?? model],
    ...(isName(settings.model) ? [settings.model.model] : []),
  ]);
  return nameMasker(new Set([...names, ...others]));
}
