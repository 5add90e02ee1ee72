// A filter on any dimension of the results, as it lies in the address.
import { X } from 'lucide-react';
import { type Where, whereText } from '../../../shared/diagnosis';
import type { ReaderName } from '../../../shared/outcomes';
import { href, setParams, useRoute } from '../../app/route';
import { Button } from '../../ui/Button';

export const whereParam = (where: Where): string => String(new URLSearchParams(where));

export const resultsWhere = (run: number, reader: ReaderName | undefined, where: Where): string =>
  href('runs', run, { tab: 'results', reader, where: whereParam(where) });

export function useWhere(): Where | undefined {
  const text = useRoute((route) => route.params.where);
  return text ? Object.fromEntries(new URLSearchParams(text)) : undefined;
}

export function WhereChip() {
  const where = useWhere();
  if (!where) return null;
  return (
    <Button
      icon={X}
      className="chip"
      aria-pressed
      title="Remove this filter"
      onClick={() => setParams({ where: undefined, item: undefined })}
    >
      {whereText(where)}
    </Button>
  );
}
