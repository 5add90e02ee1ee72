import type { BattleDetail } from '../../../shared/arena/api';
import { setParams } from '../../app/route';

/** The rounds that a question has been through. */
export function Lineage({ battle: { id, lineage } }: { battle: BattleDetail }) {
  if (lineage.length < 2) return null;
  return (
    <nav className="lineage" aria-label="Lineage">
      {lineage.map((step) => (
        <button
          key={step.id}
          type="button"
          aria-current={step.id === id}
          title={step.question}
          onClick={() => setParams({ battle: String(step.id) })}
        >
          <small className={`truncate ${step.failed ? 'bad' : ''}`}>
            {[
              `Round ${step.round}`,
              step.difficulty && `difficulty ${step.difficulty}`,
              step.failed ? 'an answer failed' : step.waiting && 'awaiting answers',
            ]
              .filter(Boolean)
              .join(' · ')}
          </small>
          <span className="truncate">{step.question}</span>
        </button>
      ))}
    </nav>
  );
}
