import { ChevronLeft, ChevronRight, Expand } from 'lucide-react';
import { useState } from 'react';
import type { Sent } from '../../../shared/sent';
import { count } from '../../../shared/text';
import { readAddress } from '../../api/transport';
import { arrowsMove } from '../../ui/arrows';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/states';

function summaryOf(sent: Sent[]): string {
  const frames = sent.reduce((sum, { record }) => sum + record.frames.length, 0);
  const stills = sent.filter(({ record }) => record.frames.length === 0).length;
  const [size, other] = new Set(sent.map(({ record }) => `${record.width} × ${record.height}`));
  const counts = [frames > 0 && count(frames, 'frame'), stills > 0 && count(stills, 'picture')].filter(Boolean);
  return `${counts.join(' and ')}${other ? '' : ` at ${size}`}`;
}

/** The very pictures that went with a call. Choosing one shows its moment in the player. */
export function SentFrames({
  callId,
  sent,
  onChoose,
}: {
  callId: number;
  sent: Sent[];
  onChoose(time: number, index?: number): void;
}) {
  const [current, setCurrent] = useState(0);
  const [enlarged, setEnlarged] = useState(false);
  const [error, setError] = useState<string>();
  if (sent.length === 0) return null;
  const pictures = sent.flatMap(({ record: { frames }, ...medium }) =>
    (frames.length ? frames : [undefined]).map((frame) => ({ ...medium, time: frame?.time })),
  );
  const source = (position: number) => readAddress(`/media/sent/${pictures[position]?.mediaId}/${callId}/${position}`);
  const label = (position: number) => {
    const { label: medium, time } = pictures[position] ?? {};
    if (time === undefined) return `${medium ?? 'The picture'} sent`;
    return `Frame${medium ? ` of ${medium}` : ''} sent at ${time.toFixed(2)} s`;
  };
  const choose = (position: number) => {
    const { time, index } = pictures[position] ?? {};
    setCurrent(position);
    if (time !== undefined) onChoose(time, index);
  };
  const step = (by: number) => choose((current + by + pictures.length) % pictures.length);
  const stepper = pictures.length > 1 && (
    <>
      <IconButton icon={ChevronLeft} label="Previous picture" shortcut="←" onClick={() => step(-1)} />
      <IconButton icon={ChevronRight} label="Next picture" shortcut="→" onClick={() => step(1)} />
    </>
  );
  return (
    <section className="sent" aria-label="What the model saw">
      <div className="row">
        <h3 className="grow">What the model saw: {summaryOf(sent)}</h3>
        <Button look="quiet" icon={Expand} onClick={() => setEnlarged(true)}>
          Enlarge
        </Button>
      </div>
      {error ? (
        <Notice tone="warning">{error}</Notice>
      ) : (
        <fieldset className="filmstrip" aria-label="Pictures sent" data-arrows onKeyDown={arrowsMove('across')}>
          {pictures.map(({ time, label: medium }, position) => (
            <button
              key={source(position)}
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
              {(medium || time !== undefined) && (
                <small className="mono">
                  {[medium, time !== undefined && `${time.toFixed(2)} s`].filter(Boolean).join(' · ')}
                </small>
              )}
            </button>
          ))}
        </fieldset>
      )}
      {enlarged && (
        <Dialog
          wide
          title={`${label(current)} (${current + 1} of ${pictures.length})`}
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
