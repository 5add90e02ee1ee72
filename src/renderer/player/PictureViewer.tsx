// A picture of any size, with pan, zoom and outlines. Every place is in pixels of the upright original.

import { ImageOff, Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { type PointerEvent, useEffect, useRef, useState } from 'react';
import type { Outputs } from '../../shared/api';
import {
  areaOf,
  type Box,
  boundsOf,
  cornersOf,
  overlapOf,
  type Point,
  roundBox,
  type Size,
  sizeOfBox,
  wholeOf,
} from '../../shared/geometry';
import { useApi } from '../api/queries';
import { readAddress } from '../api/transport';
import { IconButton } from '../ui/Button';
import { useShortcuts } from '../ui/keys';
import { useSize } from '../ui/useSize';
import { boxInView, cameraOn, useCamera, zoomedAt } from './PictureCamera';
import './PictureViewer.css';

export interface Outline {
  corners: Point[];
  label: string;
  look: 'step' | 'current';
}

interface Props {
  mediaId: number;
  name: string;
  /** Where the answer is. */
  target?: Box;
  /** What `target` is called. */
  targetName?: string;
  outlines?: Outline[];
  /** The view glides here when this changes, and back to the whole picture without it. */
  focus?: Box;
  /** Makes a drag draw a box. Shift, or another button, still pans. */
  onDraw?(box: Box): void;
}

/** The long side of the overview. Closer than that, the part in view is fetched in full detail. */
const OVERVIEW_SIDE = 2048;
const SETTLE_MS = 150;
const ROOM_AROUND_FOCUS = 2.2;
const LEAST_DRAG = 4;
const PANS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** How much of the view one key press moves it by. */
const PAN_SHARE = 0.2;

const placed = (box: Box) => ({ x: box[0], y: box[1], ...sizeOfBox(box) });

export function Shape({ corners, label, look, zoom }: Omit<Outline, 'look'> & { look: string; zoom: number }) {
  const [left, top, , bottom] = boundsOf(corners);
  const points = corners.join(' ');
  const below = look === 'target';
  return (
    <g className={`outline ${look}`}>
      <polygon points={points} className="halo" />
      <polygon points={points} />
      <text transform={`translate(${left} ${below ? bottom : top}) scale(${1 / zoom})`} y={below ? 15 : -6}>
        {label}
      </text>
    </g>
  );
}

function Canvas({
  facts,
  frame,
  mediaId,
  name,
  target,
  targetName = 'target',
  outlines = [],
  focus,
  onDraw,
}: Props & { facts: Outputs['media.picture']; frame: Size }) {
  const svg = useRef<SVGSVGElement>(null);
  const { camera, move, glide } = useCamera(facts, frame);
  const [drawn, setDrawn] = useState<[Point, Point]>();
  const [detail, setDetail] = useState<Box>();
  const inView = boxInView(camera, frame);
  const whole = wholeOf(facts);
  const address = (part: number[] = []) =>
    readAddress(`/media/picture/${[mediaId, ...part].join('/')}?${facts.fingerprint}`);
  const pointOf = ({ clientX, clientY }: { clientX: number; clientY: number }): Point => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.current?.getScreenCTM()?.inverse());
    return [x, y];
  };

  const showAll = () => glide((_, room) => cameraOn(whole, room));
  const zoomBy = (factor: number) => glide((now) => zoomedAt(now, [now.x, now.y], factor));
  const showBox = (box: Box) => glide((_, room) => cameraOn(box, room, ROOM_AROUND_FOCUS));
  const pan = ({ key }: KeyboardEvent) => {
    const [across = 0, down = 0] = PANS[key] ?? [];
    move(({ x, y, zoom }) => ({
      x: x + (across * PAN_SHARE * frame.width) / zoom,
      y: y + (down * PAN_SHARE * frame.height) / zoom,
      zoom,
    }));
  };
  const markView = () => onDraw?.(roundBox(overlapOf(inView, whole)));
  useShortcuts('Picture', [
    { keys: Object.keys(PANS).map((key) => `Shift+${key}`), does: 'Move the view', run: pan },
    { keys: ['=', '+'], does: 'Zoom in', run: () => zoomBy(2) },
    { keys: ['-'], does: 'Zoom out', run: () => zoomBy(0.5) },
    { keys: ['0'], does: 'Show the whole picture', run: showAll },
    ...(target ? [{ keys: ['t'], does: `Go to the ${targetName}`, run: () => showBox(target) }] : []),
    ...(onDraw ? [{ keys: ['m'], does: `Mark the part in view as the ${targetName}`, run: markView }] : []),
  ]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the box's numbers stand for it, as it is a new list on every render.
  useEffect(() => (focus ? showBox(focus) : showAll()), [focus?.join()]);

  const overview = Math.min(1, OVERVIEW_SIDE / Math.max(facts.width, facts.height));
  const wantedDetail =
    overview < 1 && camera.zoom * devicePixelRatio > overview ? roundBox(overlapOf(inView, whole)) : undefined;
  // biome-ignore lint/correctness/useExhaustiveDependencies: as above.
  useEffect(() => {
    const timer = setTimeout(setDetail, SETTLE_MS, wantedDetail);
    return () => clearTimeout(timer);
  }, [wantedDetail?.join()]);

  // React's own wheel listener is passive, and so could not stop a pinch from zooming the whole window.
  useEffect(() => {
    const element = svg.current;
    const wheel = (event: WheelEvent) => {
      event.preventDefault();
      const point = pointOf(event);
      move((now) => zoomedAt(now, point, Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002))));
    };
    element?.addEventListener('wheel', wheel, { passive: false });
    return () => element?.removeEventListener('wheel', wheel);
  });

  const press = (event: PointerEvent<SVGSVGElement>) => {
    event.currentTarget.setPointerCapture(event.pointerId);
    if (onDraw && event.button === 0 && !event.shiftKey) setDrawn([pointOf(event), pointOf(event)]);
  };
  const drag = (event: PointerEvent<SVGSVGElement>) => {
    const { movementX, movementY } = event;
    if (drawn) setDrawn([drawn[0], pointOf(event)]);
    else if (event.currentTarget.hasPointerCapture(event.pointerId))
      move(({ x, y, zoom }) => ({ x: x - movementX / zoom, y: y - movementY / zoom, zoom }));
  };
  const release = (event: PointerEvent) => {
    if (!drawn) return;
    setDrawn(undefined);
    const box = roundBox(overlapOf(boundsOf([drawn[0], pointOf(event)]), whole));
    if (areaOf(box) * camera.zoom ** 2 >= LEAST_DRAG ** 2) onDraw?.(box);
  };
  const marked = drawn ? boundsOf(drawn) : target;

  return (
    <>
      <svg
        ref={svg}
        role="img"
        aria-label={name}
        className={onDraw ? 'drawing' : undefined}
        viewBox={Object.values(placed(inView)).join(' ')}
        onPointerDown={press}
        onPointerMove={drag}
        onPointerUp={release}
        onPointerCancel={() => setDrawn(undefined)}
        onDoubleClick={(event) => glide((now) => zoomedAt(now, pointOf(event), 3))}
      >
        <image href={address()} preserveAspectRatio="none" {...placed(whole)} />
        {detail && address(detail) !== address() && (
          <image key={detail.join()} href={address(detail)} preserveAspectRatio="none" {...placed(detail)} />
        )}
        {outlines.map((outline) => (
          <Shape key={outline.label} {...outline} zoom={camera.zoom} />
        ))}
        {marked && <Shape corners={cornersOf(marked)} label={targetName} look="target" zoom={camera.zoom} />}
      </svg>
      <div className="viewer-tools">
        <span className="mono">{Math.round(100 * camera.zoom)}%</span>
        <IconButton icon={ZoomOut} label="Zoom out" shortcut="-" onClick={() => zoomBy(0.5)} />
        <IconButton icon={ZoomIn} label="Zoom in" shortcut="+" onClick={() => zoomBy(2)} />
        <IconButton icon={Maximize} label="Show the whole picture" shortcut="0" onClick={showAll} />
      </div>
    </>
  );
}

/** Fills the room that a flex column or a player's pane gives it. */
export function PictureViewer(props: Props) {
  const { data: facts, error } = useApi('media.picture', { id: props.mediaId });
  const box = useRef<HTMLDivElement>(null);
  const frame = useSize(box);
  return (
    <div ref={box} className="viewer">
      {error ? (
        <div className="placeholder">
          <ImageOff size={24} />
          <p>{error.message}</p>
        </div>
      ) : (
        facts && frame && <Canvas key={facts.fingerprint} {...props} facts={facts} frame={frame} />
      )}
    </div>
  );
}
