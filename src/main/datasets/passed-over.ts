import type { Finding } from '../../shared/items';
import { some } from '../../shared/text';
import type { SourceFile } from '../formats/source';

/** Says which of several files for one task was read. */
export const passedOver = (task: string, read: SourceFile, others: SourceFile[]): Finding => ({
  item: null,
  rule: 'several-files',
  severity: 'warning',
  message: `${read.path} was read for ${task}, and not ${some(others.map(({ name }) => name))}. To use another, give that file alone.`,
});
