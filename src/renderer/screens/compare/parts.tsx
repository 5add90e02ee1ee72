import { Equal, type LucideIcon, Minus, TrendingDown, TrendingUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { VERDICTS } from '../../../shared/compare/measures';
import type { Verdict } from '../../../shared/stats/compare';
import { useApi } from '../../api/queries';
import { href, type Params, useRoute } from '../../app/route';

/** The address of this comparison with some of its parameters changed. Filters of the flipped items start afresh. */
export function useLink(): (changes: Params<'compare'>) => string {
  const { id, params } = useRoute();
  const { base, runs, reader, by, measure } = params;
  return (changes) => href('compare', id, { base, runs, reader, by, measure, ...changes });
}

const LOOKS: Record<Verdict, [LucideIcon, string]> = {
  better: [TrendingUp, 'good'],
  worse: [TrendingDown, 'bad'],
  unclear: [Equal, ''],
  'too-few-videos': [Minus, 'warns'],
};

export function VerdictTag({ verdict, children }: { verdict: Verdict; children?: ReactNode }) {
  const [Icon, tone] = LOOKS[verdict];
  return (
    <span className={`tag verdict ${tone}`}>
      <Icon size={12} aria-hidden={children === undefined} aria-label={VERDICTS[verdict]} />
      {children ?? VERDICTS[verdict]}
    </span>
  );
}

/** The dimension that the address names, if the dataset's items differ in it, and all that they do differ in. */
export function useBreakdown(dataset: string): { by: string; dimensions: string[] } {
  const asked = useRoute((route) => route.params.by);
  const dimensions = [...new Set(['task', ...(useApi('compare.dimensions', { dataset }).data ?? [])])];
  return { by: dimensions.find((name) => name === asked) ?? 'task', dimensions };
}
