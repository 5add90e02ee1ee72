import type { Palette } from './Figure';

/** A plot beside a table has these too, so that their rows line up. */
export const ROW_HEIGHT = 27;
export const HEAD_HEIGHT = 30;

export function plotStyle({ text, background, font }: Palette, ariaLabel: string) {
  return { ariaLabel, style: { fontFamily: font, fontSize: '11px', color: text, background } };
}
