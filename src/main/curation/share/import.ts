// A review pack's file that is dropped on the app or given to `import`. It names its own dataset.
import { basename } from 'node:path';
import type { Input } from '../../../shared/api';
import type { FilePreview, ReviewImport } from '../../../shared/curation/merge-api';
import { matchText, outcomeText } from '../../../shared/curation/merge-text';
import { AppError } from '../../../shared/errors';
import { fileWarning } from '../../../shared/items';
import type { Returned } from '../../datasets/packs/returned';
import type { Store } from '../../store/store';
import { mergeReviews, previewMerge } from './merge';

export async function importReviews(
  store: Store,
  { path, name }: Returned,
  input: Input<'import'>,
): Promise<ReviewImport> {
  const dataset = store.datasets.named(input.name ?? name);
  const { files, ...planned } = await previewMerge(store, dataset, [path], 0);
  const file = files[0] as FilePreview;
  const preview = `${matchText(file)} ${outcomeText(file)}`;
  if (input.confirm && !input.dryRun && file.changed > 0)
    throw new AppError('input', preview, {
      title: `Merge ${basename(path)} into “${dataset.name}”?`,
      text: `${preview} A merge can be undone.`,
      answers: [{ label: 'Merge', input: { confirm: false } }],
    });
  const review = input.dryRun ? planned : await mergeReviews(store, dataset, [path]);
  const findings = review.warnings.map((message) => fileWarning('left-out', message));
  return { reviewed: dataset.name, review, preview, findings };
}
