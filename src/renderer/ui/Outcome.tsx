import { Check, CircleHelp, TriangleAlert, X } from 'lucide-react';
import type { Outcome } from '../../shared/outcomes';

const ICONS = { correct: Check, wrong: X, unread: CircleHelp, failed: TriangleAlert };

/** Each outcome has its own shape as well as its colour. */
export function OutcomeMark({ outcome, named = false }: { outcome: Outcome; named?: boolean }) {
  const Icon = ICONS[outcome];
  return (
    <span className={`outcome ${outcome} ${named ? 'named' : ''}`} role="img" aria-label={outcome} title={outcome}>
      <Icon size={12} strokeWidth={3} />
      {named && outcome}
    </span>
  );
}
