import { count } from '../../../shared/text';
import type { BundleImport } from '../../../shared/transfer-api';
import { call } from '../../api/transport';
import { go } from '../../app/route';
import { toastFaults } from '../../ui/faults';
import { toast } from '../../ui/toasts';

export function announceBundle({ runs, datasets, findings }: BundleImport): void {
  const added = runs.filter(({ isNew }) => isNew).length;
  const lacksMedia = datasets.some(({ missing }) => missing > 0);
  toast(
    added
      ? `Imported ${count(added, 'run')} from the bundle.${lacksMedia ? ' The scores need no media; to watch them, relink the dataset.' : ''}`
      : 'This workspace has the bundle’s runs already.',
  );
  toastFaults(findings.map(({ message }) => message));
  go('runs', runs.length === 1 ? runs[0]?.id : undefined);
}

export async function mergeShards(paths: string[]): Promise<void> {
  const { runs, warnings, unmerged } = await call('shards.merge', { paths });
  const added = runs.filter(({ isNew, calls }) => isNew || calls > 0);
  const shards = added.reduce((sum, run) => sum + run.shards, 0);
  toast(
    [
      added.length
        ? `Merged ${count(shards, 'shard')} into ${count(added.length, 'run')}.`
        : 'These shards were merged already.',
      ...warnings,
    ].join(' '),
  );
  toastFaults(unmerged);
  go('runs', runs.length === 1 ? runs[0]?.id : undefined);
}
