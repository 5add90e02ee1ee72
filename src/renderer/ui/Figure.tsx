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

/** Plot names its layers “dot” and “rule”, which tells a screen reader nothing. The table beside it has the numbers. */
function asOnePicture(plot: Element): Element {
  for (const layer of plot.querySelectorAll('g[aria-label]')) layer.removeAttribute('aria-label');
  plot.setAttribute('role', 'img');
  return plot;
}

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
    if (width > 0) frame.current?.replaceChildren(asOnePicture(draw(width, ON_SCREEN)));
  }, [draw, width]);
  return <div ref={frame} className="figure" />;
}
