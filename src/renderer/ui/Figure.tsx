import { useEffect, useRef } from 'react';
import type { Palette } from '../../shared/plot-style';
import { useSize } from './useSize';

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
  // An image's links could not be reached.
  plot.setAttribute('role', plot.querySelector('a') ? 'group' : 'img');
  for (const link of plot.querySelectorAll('a')) link.setAttribute('aria-label', link.textContent);
  return plot;
}

/** A plot, drawn again whenever its width or `draw` changes. */
export function Figure({ draw }: { draw(width: number, palette: Palette): Element }) {
  const frame = useRef<HTMLDivElement>(null);
  const width = Math.floor(useSize(frame)?.width ?? 0);
  useEffect(() => {
    if (width > 0) frame.current?.replaceChildren(asOnePicture(draw(width, ON_SCREEN)));
  }, [draw, width]);
  return <div ref={frame} className="figure" />;
}
