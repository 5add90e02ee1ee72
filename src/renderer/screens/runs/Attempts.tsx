// For an item that was asked several times: each repeat and rotation, to choose the one that is shown.
import { attemptName } from '../../../shared/attempts';
import type { ResultDetail } from '../../../shared/runs';
import { arrowsMove } from '../../ui/arrows';
import { Button } from '../../ui/Button';
import { OutcomeMark } from '../../ui/Outcome';
import './attempts.css';

interface Props {
  attempts: NonNullable<ResultDetail['attempts']>;
  current: number;
  onChoose(index: number): void;
}

export function Attempts({ attempts, current, onChoose }: Props) {
  const shown = attempts[current];
  const rotations = attempts.filter(({ repeat }) => repeat === 0).length;
  const title = rotations === 1 ? 'Repeats' : rotations === attempts.length ? 'Rotations' : 'Repeats and rotations';
  return (
    <section className="stack attempts" aria-label={title}>
      <h3>{title}</h3>
      <div
        role="toolbar"
        aria-label={title}
        style={rotations > 1 ? { gridTemplateColumns: `repeat(${Math.min(rotations, 5)}, minmax(0, 1fr))` } : undefined}
        data-arrows
        onKeyDown={arrowsMove('across')}
      >
        {attempts.map((attempt, index) => (
          <Button
            key={`${attempt.repeat} ${attempt.rotation}`}
            title={attemptName(attempt, attempts)}
            aria-label={`${attemptName(attempt, attempts)}: ${attempt.score.outcome}`}
            aria-pressed={index === current}
            tabIndex={index === current ? 0 : -1}
            onClick={() => onChoose(index)}
          >
            <OutcomeMark outcome={attempt.score.outcome} />
            <span className="truncate">{attempt.score.chosen ?? attempt.score.read ?? '–'}</span>
          </Button>
        ))}
      </div>
      {shown && (
        <small>
          <b>{attemptName(shown, attempts)}.</b> {shown.score.why}
        </small>
      )}
    </section>
  );
}
