import { useEffect, useRef, useState } from 'react';
import type { Palette } from '../../shared/plot-style';

export { ON_PAPER, type Palette } from '../../shared/plot-style';

const ON_SCREEN: Palette = {
  text: 'var(--text)',
  muted: 'var(--muted)',
  accent: 'var(--accent)',
  background: 'transparent',
  font: 'inherit',
};
/** A plot, drawn again whenever its width or `draw` changes. */
export function Figure({ draw }: { draw(width: number, palette: Palette): Element }) {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (width > 0) frame.current?.replaceChildren(draw(width, ON_SCREEN));
  }, [draw, width]);
  return <div ref={frame} className="figure" />;
}
