// A study's rating scales, under one answer.
import type { KeyboardEvent } from 'react';
import type { Marks } from '../../../shared/arena/api';
import type { Scale } from '../../../shared/arena/types';
import { Button } from '../../ui/Button';
import type { Shown } from './answers';

/** A's scales, then B's. */
const rows = () => [...document.querySelectorAll<HTMLElement>('.scale')];

export const focusScales = (): void => rows()[0]?.focus();

interface Props {
  scales: Scale[];
  side: Shown;
  ratings: Marks['scales'];
  onChange(ratings: Marks['scales']): void;
}

export function Scales({ scales, side, ratings, onChange }: Props) {
  return scales.map(({ name, about, points }, index) => {
    const both = ratings?.[name]?.points === points ? ratings[name] : { points };
    const rate = (rating: number | undefined) => onChange({ ...ratings, [name]: { ...both, [side]: rating } });
    // Digits vote elsewhere. Here one rates, and moves on to the next scale.
    const type = (event: KeyboardEvent<HTMLElement>) => {
      if (event.key === 'Escape') (event.target as HTMLElement).blur();
      if (!/^\d$/.test(event.key) || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const rating = Number(event.key) || 10;
      if (rating > points || event.repeat) return;
      rate(rating);
      const next = rows()[rows().indexOf(event.currentTarget) + 1];
      if (next) next.focus();
      else (event.target as HTMLElement).blur();
    };
    return (
      <fieldset key={name} className="scale" aria-label={name} tabIndex={-1} onKeyDown={type}>
        <small className="grow truncate" title={about ?? name}>
          {name} {side === 'left' && index === 0 && <kbd>K</kbd>}
        </small>
        <span>
          {Array.from({ length: points }, (_, below) => below + 1).map((rating) => (
            <Button
              key={rating}
              look="quiet"
              aria-pressed={both[side] === rating}
              onClick={() => rate(both[side] === rating ? undefined : rating)}
            >
              {rating}
            </Button>
          ))}
        </span>
      </fieldset>
    );
  });
}
