import { useStore } from 'zustand';
import { type GazeTrack, OVERLAY, ringRadius } from '../../shared/gaze';
import type { Ring } from '../../shared/requests';
import type { Lockstep } from './lockstep';

const TRAIL_SECONDS = 1.5;
const css = (colour: readonly number[]): string => `rgb(${colour.join(' ')})`;

interface Props {
  track: GazeTrack;
  size: { width: number; height: number };
  clock: Lockstep;
  lane: number;
  ring: Ring;
  trail: boolean;
}

/** Drawn in the video's own pixels, and fitted to the pane just as the video is. */
export function GazeLayer({ track: { points }, size: { width, height }, clock, lane, ring, trail }: Props) {
  const laneClock = clock.lanes[lane];
  const frame = useStore(clock.state, ({ time }) => laneClock?.frameAt(time) ?? 0);
  const from = laneClock?.frameAt(Math.max(0, laneClock.startOf(frame) - laneClock.origin - TRAIL_SECONDS)) ?? frame;
  const path = trail
    ? points.slice(from, frame + 1).flatMap((point) => (point ? `${point[0] * width},${point[1] * height}` : []))
    : [];
  const [x, y] = points[frame] ?? [];
  return (
    <svg className="gaze-layer" viewBox={`0 0 ${width} ${height}`} role="img" aria-label="Gaze">
      {path.length > 1 && (
        <polyline
          points={path.join(' ')}
          fill="none"
          stroke={css(OVERLAY.dot.colour)}
          strokeOpacity={0.6}
          strokeWidth={2}
          strokeLinejoin="round"
          vectorEffect="non-scaling-stroke"
        />
      )}
      {x !== undefined && y !== undefined && (
        <g transform={`translate(${x * width} ${y * height})`} fill="none">
          <circle r={ringRadius(ring, width)} stroke={css(OVERLAY.ring.colour)} strokeWidth={OVERLAY.ring.width} />
          <circle r={OVERLAY.rim.radius} stroke={css(OVERLAY.rim.colour)} strokeWidth={OVERLAY.rim.width} />
          <circle className="gaze-dot" r={OVERLAY.dot.radius} fill={css(OVERLAY.dot.colour)} />
        </g>
      )}
    </svg>
  );
}
