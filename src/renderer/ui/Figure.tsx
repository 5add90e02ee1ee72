import { useEffect, useRef, useState } from 'react';

export interface Palette {
  text: string;
  muted: string;
  accent: string;
  background: string;
  font: string;
}

const ON_SCREEN: Palette = {
  text: 'var(--text)',
  muted: 'var(--muted)',
  accent: 'var(--accent)',
  background: 'transparent',
  font: 'inherit',
};
/** An exported picture cannot follow the theme. */
export const ON_PAPER: Palette = {
  text: '#1b1f27',
  muted: '#5d6675',
  accent: '#3563e9',
  background: '#ffffff',
  font: 'sans-serif',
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
