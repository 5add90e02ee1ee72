import { nameMasker } from '../../shared/arena/mask';
import type { Store } from '../store/store';

/** Masks each contestant's name, and the id under which its provider knows it, by which it may call itself. */
export function arenaMasker(store: Store, arenaId: number): (text: string) => string {
  const names = new Set(store.battles.models(arenaId));
  const ids = store.runs
    .list(arenaId, 'arena')
    .flatMap((run) => (names.has(run.model) ? run.settings.model.model : []));
  return nameMasker([...names, ...ids]);
}
