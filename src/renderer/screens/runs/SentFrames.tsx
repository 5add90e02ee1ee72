import { ChevronLeft, ChevronRight, Expand } from 'lucide-react';
import { useState } from 'react';
import type { CallRecord } from '../../../shared/calls';
import { count } from '../../../shared/text';
import { readAddress } from '../../api/transport';
import { arrowsMove } from '../../ui/arrows';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/states';

/** The very pictures that went with a call. Choosing one shows its moment in the player. */
export function SentFrames({
  call,
  mediaId,
  onChoose,
}: {
  call: CallRecord;
  mediaId: number;
  onChoose(time: number): void;
}) {
  const [current, setCurrent] = useState(0);
  const [enlarged, setEnlarged] = useState(false);
  const [error, setError] = useState<string>();
  const [sent] = call.media;
  if (!sent) return null;
  const times = call.media.flatMap(({ frames }): (number | undefined)[] =>
    frames.length ? frames.map((frame) => frame.time) : [undefined],
  );
  const source = (position: number) => readAddress(`/media/sent/${mediaId}/${call.id}/${position}`);
  const label = (position: number) =>
    times[position] === undefined ? 'The picture sent' : `Frame sent at ${times[position].toFixed(2)} s`;
  const choose = (position: number) => {
    setCurrent(position);
    onChoose(times[position] ?? 0);
  };
  const step = (by: number) => choose((current + by + times.length) % times.length);
  const stepper = times.length > 1 && (
    <>
      <IconButton icon={ChevronLeft} label="Previous picture" shortcut="←" onClick={() => step(-1)} />
      <IconButton icon={ChevronRight} label="Next picture" shortcut="→" onClick={() => step(1)} />
    </>
  );
  return (
    <section className="sent" aria-label="What the model saw">
      <div className="row">
        <h3 className="grow">
          What the model saw: {count(times.length, times.includes(undefined) ? 'picture' : 'frame')} at {sent.width} ×{' '}
          {sent.height}
        </h3>
        <Button look="quiet" icon={Expand} onClick={() => setEnlarged(true)}>
          Enlarge
        </Button>
      </div>
      {error ? (
        <Notice tone="warning">{error}</Notice>
      ) : (
        <fieldset className="filmstrip" aria-label="Pictures sent" data-arrows onKeyDown={arrowsMove('across')}>
          {times.map((time, position) => (
            <button
              key={time ?? 'picture'}
              type="button"
              tabIndex={position === current ? 0 : -1}
              onClick={() => choose(position)}
              onDoubleClick={() => setEnlarged(true)}
            >
              <img
                src={source(position)}
                alt={label(position)}
                loading="lazy"
                onError={async () => setError(await (await fetch(source(position))).text())}
              />
              {time !== undefined && <small className="mono">{time.toFixed(2)} s</small>}
            </button>
          ))}
        </fieldset>
      )}
      {enlarged && (
        <Dialog
          wide
          title={`${label(current)} (${current + 1} of ${times.length})`}
          onClose={() => setEnlarged(false)}
          footer={stepper}
          keys={{ ArrowLeft: () => step(-1), ArrowRight: () => step(1) }}
        >
          <img className="enlarged" src={source(current)} alt={label(current)} />
        </Dialog>
      )}
    </section>
  );
}
