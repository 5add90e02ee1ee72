import { Check, CircleDashed, Flag, Split, X } from 'lucide-react';
import type { ReviewState } from '../../../shared/curation/review';

export const STATES = {
  unreviewed: { title: 'Unreviewed', Icon: CircleDashed, tone: '' },
  flagged: { title: 'Flagged', Icon: Flag, tone: 'failed' },
  disputed: { title: 'Disputed', Icon: Split, tone: 'failed' },
  accepted: { title: 'Accepted', Icon: Check, tone: 'correct' },
  rejected: { title: 'Rejected', Icon: X, tone: 'wrong' },
};

export function StateMark({ state, named = false }: { state: ReviewState; named?: boolean }) {
  const { title, Icon, tone } = STATES[state];
  return (
    <span className={`outcome ${tone} ${named ? 'named' : ''}`} role="img" aria-label={title} title={title}>
      <Icon size={12} strokeWidth={2.5} />
      {named && title}
    </span>
  );
}
