import type { Run } from '../../store/runs';
import type { Store } from '../../store/store';
import { rowName } from '../compare/overview';
import { variantsOf } from '../run-labels';

export interface NamedRun {
  run: Run;
  name: string;
}

/** Each run once, under its label or its model's name, with only as many settings as tell it from the others here. */
export function namedRuns(store: Store, refs: (string | number)[]): NamedRun[] {
  const runs = [...new Map(refs.map((ref) => store.runs.get(ref)).map((run) => [run.id, run])).values()];
  const variants = variantsOf(store, runs);
  const named = runs.map((run) => ({ run, name: rowName(run, variants.get(run.id)) }));
  return named.map(({ run, name }) => {
    const isShared = named.some(
      (other) => other.run !== run && other.name === name && other.run.datasetId === run.datasetId,
    );
    return { run, name: isShared ? `${name} (run ${run.id})` : name };
  });
}
