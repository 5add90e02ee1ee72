import type { CuratedDataset } from '../../../shared/curation/api';

const DECIDED = ['accepted', 'rejected', 'flagged', 'disputed'] as const;

/** How much of a dataset has been accepted or rejected. */
export function Progress({ dataset: { items, states } }: { dataset: CuratedDataset }) {
  const share = items ? Math.floor((100 * (states.accepted + states.rejected)) / items) : 0;
  return (
    <span className="review-progress" title={DECIDED.map((state) => `${states[state]} ${state}`).join(', ')}>
      <span>
        {DECIDED.map((state) => (
          <i key={state} className={state} style={{ width: `${(100 * states[state]) / (items || 1)}%` }} />
        ))}
      </span>
      <small>{share}% reviewed</small>
    </span>
  );
}
