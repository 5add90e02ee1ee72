import { Equal, type LucideIcon, Minus, TrendingDown, TrendingUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { VERDICTS } from '../../../shared/compare/measures';
import type { Verdict } from '../../../shared/stats/compare';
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
