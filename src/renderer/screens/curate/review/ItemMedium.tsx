import { SquareDashed } from 'lucide-react';
import { type RefObject, useState } from 'react';
import type { ItemReview } from '../../../../shared/curation/api';
import type { Box } from '../../../../shared/geometry';
import { useAnimated } from '../../../player/animated';
import { type GivenAnswer, ItemPlayer } from '../../../player/ItemPlayer';
import type { Clip, PlayerHandle } from '../../../player/Player';
import { Button } from '../../../ui/Button';
import { Checkbox } from '../../../ui/fields';
import { useShortcuts } from '../../../ui/keys';
import { attempt } from '../../../ui/toasts';
import { write } from '../actions';
import { useBlindAnswer } from './BlindQuestion';

export function ItemMedium({
  dataset,
  detail,
  player,
}: {
  dataset: string;
  detail: ItemReview;
  player: RefObject<PlayerHandle | null>;
}) {
  const { item, mediaId, hidden, fields, opinions } = detail;
  const { kind, start, end } = item.media;
  const [typed, setTyped] = useBlindAnswer(dataset, item.id);
  const [wantsWhole, setWhole] = useState(false);
  // A drag pans unless drawing has been asked for, so that looking around can never move a box.
  const [drawingOn, setDrawingOn] = useState<string>();
  const [shown] = useAnimated([{ mediaId, kind, target: item.evidence?.box }]);
  const isBoxKey = item.kind === 'box' && kind === 'image';
  const isPicture = isBoxKey || shown?.kind === 'image';
  const canDraw = isPicture && !hidden && fields.includes(isBoxKey ? 'key' : 'target');
  const canWiden = !isPicture && !hidden && (start !== undefined || end !== undefined);
  const [drawing, whole, boxName] = [
    canDraw && drawingOn === item.id,
    canWiden && wantsWhole,
    isBoxKey ? 'key' : 'target',
  ];
  const toggleDrawing = () => setDrawingOn(drawing ? undefined : item.id);
  useShortcuts('Picture', canDraw ? [{ keys: ['d'], does: `Draw the ${boxName}`, run: toggleDrawing }] : []);
  useShortcuts(
    'Player',
    canWiden ? [{ keys: ['w'], does: 'Show the whole video', run: () => setWhole(!wantsWhole) }] : [],
  );
  const draw = (box: Box) => {
    setDrawingOn(undefined);
    const edit = isBoxKey ? { key: box.join(', ') } : { target: box };
    void attempt(() => write('curation.edit', { dataset, item: item.id, edit }));
  };
  const first: Partial<Clip> = {
    ...(whole && { start: undefined, end: undefined }),
    ...(drawing && { onDraw: draw }),
    ...(hidden && isBoxKey && { targetName: 'answer', onDraw: (box: Box) => setTyped(box.join(', ')) }),
  };
  const answers: GivenAnswer[] = hidden
    ? [{ name: 'Your answer', read: typed }]
    : opinions.map(({ author, answer }) => ({ name: author.name, read: answer }));
  return (
    <>
      <ItemPlayer
        key={isPicture ? item.id : undefined}
        ref={player}
        shown={detail}
        answers={answers}
        adjust={(index) => (index === 0 ? first : {})}
        markers={whole ? [...new Set([start ?? [], end ?? []].flat())] : undefined}
      />
      {canDraw && (
        <div className="window-bar row">
          <Button icon={SquareDashed} aria-pressed={drawing} onClick={toggleDrawing}>
            Draw the {boxName} <kbd>D</kbd>
          </Button>
          <span className="truncate">
            {drawing
              ? 'Drag a box around it, or zoom in on it and press M.'
              : (isBoxKey ? item.key : item.evidence?.box) && 'T zooms in on it.'}
          </span>
        </div>
      )}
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
