import { Plus } from 'lucide-react';
import { useState } from 'react';
import { type FrameChoice, MOST_FRAMES } from '../../../shared/paper/figure';
import { readAddress } from '../../api/transport';
import { arrowsMove } from '../../ui/arrows';
import { IconButton } from '../../ui/Button';

interface Props {
  strip: FrameChoice;
  /** As last asked for, while the figure is being drawn again. */
  chosen: number[];
  onChange(times: number[]): void;
}

/** Chooses one video's frames: among those that were sent, or at any time. */
export function FramePicks({ strip: { name, offered, duration }, chosen, onChange }: Props) {
  const [typed, setTyped] = useState('');
  const time = Number(typed);
  const isFull = chosen.length >= MOST_FRAMES;
  const canAdd = typed !== '' && time >= 0 && time <= (duration ?? 0) && !isFull;
  const toggle = (own: number) => {
    if (!chosen.includes(own)) return isFull || onChange([...chosen, own]);
    return chosen.length > 1 && onChange(chosen.filter((other) => other !== own));
  };
  return (
    <section className="frame-picks" aria-label={`Frames of ${name}`}>
      <h3 className="truncate" title={name}>
        {name}
      </h3>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          if (canAdd) onChange([...chosen, time]);
          setTyped('');
        }}
      >
        {duration !== undefined && (
          <>
            <input
              type="number"
              step="any"
              min={0}
              max={duration}
              aria-label="Another time, in seconds"
              className="grow"
              placeholder="Click a frame, or type a time (s)"
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
            <IconButton icon={Plus} label="Add the frame at this time" type="submit" disabled={!canAdd} />
          </>
        )}
      </form>
      <fieldset className="filmstrip" aria-label="Frames to show" data-arrows onKeyDown={arrowsMove('across')}>
        {offered.map(({ time, address }, index) => (
          <button
            key={time}
            type="button"
            tabIndex={index ? -1 : 0}
            aria-pressed={chosen.includes(time)}
            onClick={() => toggle(time)}
          >
            <img src={readAddress(address)} alt="" loading="lazy" />
            <small className="mono">{`${chosen.includes(time) ? '✓ ' : ''}${time.toFixed(2)} s`}</small>
          </button>
        ))}
      </fieldset>
    </section>
  );
}
