import { nameMasker } from '../../shared/arena/mask';
import { contestantsOf } from '../store/contestants';
import type { Store } from '../store/store';

/** Masks each contestant's name, and the id under which its provider knows it, by which it may call itself. */
export function arenaMasker(store: Store, arenaId: number): (text: string) => string {
  const names = new Set(store.battles.models(arenaId));
  const ids = store.runs
    .list(arenaId, 'arena')
    .flatMap((run) => (names.has(run.model) ? run.settings.model.model : []));
  // A run's name on the board may be its label, or end in what sets it apart.
  const runs = store.runs.withIds(contestantsOf(store.db, arenaId).keys());
  const ofRuns = runs.flatMap(({ model, settings }) => [model, settings.model.model, settings.label ?? model]);
  return nameMasker([...names, ...ids, ...ofRuns]);
}
