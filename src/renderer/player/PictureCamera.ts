// Where the picture viewer is looking.
import { useCallback, useEffect, useRef, useState } from 'react';
import { type Box, type Point, type Size, sizeOfBox, wholeOf } from '../../shared/geometry';

/** The point of the picture that is in the middle of the frame, and how many screen pixels one of the picture's takes. */
export interface Camera {
  x: number;
  y: number;
  zoom: number;
}

const MOST_ZOOM = 32;
const GLIDE_MS = 320;

/** Fits `box` into the frame, with `room` times its size in view. */
export function cameraOn(box: Box, frame: Size, room = 1): Camera {
  const { width, height } = sizeOfBox(box);
  const zoom = Math.min(frame.width / width, frame.height / height) / room;
  return { x: box[0] + width / 2, y: box[1] + height / 2, zoom };
}

export function boxInView({ x, y, zoom }: Camera, frame: Size): Box {
  const [across, down] = [frame.width / zoom / 2, frame.height / zoom / 2];
  return [x - across, y - down, x + across, y + down];
}

/** Never further out than the whole picture, and never off it. */
function kept(camera: Camera, picture: Size, frame: Size): Camera {
  const least = cameraOn(wholeOf(picture), frame).zoom;
  const zoom = Math.max(least, Math.min(MOST_ZOOM, camera.zoom));
  const along = (centre: number, side: keyof Size) => {
    const half = Math.min(frame[side] / zoom, picture[side]) / 2;
    return Math.max(half, Math.min(picture[side] - half, centre));
  };
  return { x: along(camera.x, 'width'), y: along(camera.y, 'height'), zoom };
}

/** Zooms by `factor`, with `point` staying where it is on screen. */
export function zoomedAt({ x, y, zoom }: Camera, point: Point, factor: number): Camera {
  const by = Math.min(factor, Math.max(1, MOST_ZOOM / zoom));
  return { x: point[0] + (x - point[0]) / by, y: point[1] + (y - point[1]) / by, zoom: zoom * by };
}

export function useCamera(picture: Size, frame: Size) {
  const [wanted, setWanted] = useState<Camera>({ x: 0, y: 0, zoom: 0 });
  const camera = kept(wanted, picture, frame);
  const latest = useRef({ camera, picture, frame });
  latest.current = { camera, picture, frame };
  const animation = useRef(0);
  // Where the glide under way will end. The next one counts from there, so that quick presses add up.
  const heading = useRef<Camera>(undefined);
  useEffect(() => () => cancelAnimationFrame(animation.current), []);

  const move = useCallback((change: (camera: Camera) => Camera) => {
    cancelAnimationFrame(animation.current);
    heading.current = undefined;
    setWanted((before) => change(kept(before, latest.current.picture, latest.current.frame)));
  }, []);

  const glide = useCallback((change: (camera: Camera, frame: Size) => Camera) => {
    cancelAnimationFrame(animation.current);
    const { camera: from, picture: size, frame: room } = latest.current;
    const to = kept(change(heading.current ?? from, room), size, room);
    const began = performance.now();
    const instant = matchMedia('(prefers-reduced-motion: reduce)').matches;
    const advance = () => {
      const time = instant ? 1 : Math.min(1, (performance.now() - began) / GLIDE_MS);
      const between = (a: number, b: number) => b + (a - b) * (1 - time) ** 3;
      // The width in view changes evenly, not the zoom, so that the target drifts straight to the middle.
      setWanted({ x: between(from.x, to.x), y: between(from.y, to.y), zoom: 1 / between(1 / from.zoom, 1 / to.zoom) });
      heading.current = time < 1 ? to : undefined;
      if (time < 1) animation.current = requestAnimationFrame(advance);
    };
    advance();
  }, []);

  return { camera, move, glide };
}
