import { SquareDashed } from 'lucide-react';
import { type RefObject, useState } from 'react';
import type { ItemReview } from '../../../../shared/curation/api';
import type { Box } from '../../../../shared/geometry';
import { useAnimated } from '../../../player/animated';
import { PictureViewer } from '../../../player/PictureViewer';
import { Player, type PlayerHandle } from '../../../player/Player';
import { Button } from '../../../ui/Button';
import { Checkbox } from '../../../ui/fields';
import { useShortcuts } from '../../../ui/keys';
import { attempt } from '../../../ui/toasts';
import { write } from '../actions';

/** A drag pans unless drawing has been asked for, so that looking around can never move the target. */
function Picture({ dataset, detail: { item, mediaId, fields } }: { dataset: string; detail: ItemReview }) {
  const [drawing, setDrawing] = useState(false);
  const canDraw = fields.includes('target');
  useShortcuts('Picture', canDraw ? [{ keys: ['d'], does: 'Draw the target', run: () => setDrawing(!drawing) }] : []);
  const draw = (target: Box) => {
    setDrawing(false);
    void attempt(() => write('curation.edit', { dataset, item: item.id, edit: { target } }));
  };
  return (
    <>
      <PictureViewer
        mediaId={mediaId}
        name={item.media.name}
        target={item.evidence?.box}
        onDraw={drawing ? draw : undefined}
      />
      {canDraw && (
        <div className="window-bar row">
          <Button icon={SquareDashed} aria-pressed={drawing} onClick={() => setDrawing(!drawing)}>
            Draw the target <kbd>D</kbd>
          </Button>
          <span className="truncate">
            {drawing
              ? 'Drag a box around it, or zoom in on it and press M.'
              : item.evidence?.box && 'T zooms in on it.'}
          </span>
        </div>
      )}
    </>
  );
}

export function ItemMedium({
  dataset,
  detail,
  player,
}: {
  dataset: string;
  detail: ItemReview;
  player: RefObject<PlayerHandle | null>;
}) {
  const { item, mediaId, hidden } = detail;
  const { name, kind, start, end } = item.media;
  const [shown] = useAnimated([{ mediaId, kind, target: item.evidence?.box }]);
  const [wantsWhole, setWhole] = useState(false);
  const canWiden = !hidden && (start !== undefined || end !== undefined);
  useShortcuts(
    'Player',
    canWiden ? [{ keys: ['w'], does: 'Show the whole video', run: () => setWhole(!wantsWhole) }] : [],
  );
  if (shown?.kind === 'image') return <Picture dataset={dataset} detail={detail} key={item.id} />;
  const whole = canWiden && wantsWhole;
  return (
    <>
      <Player
        ref={player}
        clips={[{ name, kind, mediaId, ...(!whole && { start, end }) }]}
        markers={whole ? [...new Set([start ?? [], end ?? []].flat())] : undefined}
      />
      {canWiden && (
        <div className="window-bar">
          <Checkbox checked={whole} onChange={setWhole}>
            Show the whole video, and not just what a model is sent
          </Checkbox>
        </div>
      )}
    </>
  );
}
