// The gaze overlay as pixels. Sampled frames and rendered videos both get it from here.
import { OVERLAY, type Point } from '../../shared/gaze';
import type { Size } from '../../shared/geometry';

/** Paints into 8-bit RGB or RGBA around `centre`, in pixels. `scale` shrinks the marks along with a shrunk frame. */
export function paintOverlay(
  pixels: Uint8Array,
  { width, height }: Size,
  [cx, cy]: Point,
  ringRadius: number,
  scale = 1,
): void {
  const channels = pixels.length / (width * height);
  const { ring, rim, dot } = OVERLAY;
  const bands = [
    { colour: ring.colour, middle: ringRadius, half: ring.width / 2 },
    { colour: rim.colour, middle: rim.radius, half: rim.width / 2 },
    { colour: dot.colour, middle: 0, half: dot.radius },
  ];
  for (const { colour, ...band } of bands) {
    const [middle, half] = [band.middle * scale, Math.max(0.5, band.half * scale)];
    const reach = middle + half + 1;
    for (let y = Math.max(0, Math.floor(cy - reach)); y < Math.min(height, cy + reach); y++) {
      for (let x = Math.max(0, Math.floor(cx - reach)); x < Math.min(width, cx + reach); x++) {
        const cover = Math.min(1, half + 0.5 - Math.abs(Math.sqrt((x + 0.5 - cx) ** 2 + (y + 0.5 - cy) ** 2) - middle));
        if (cover <= 0) continue;
        const at = channels * (y * width + x);
        const under = (channels === 4 ? (pixels[at + 3] as number) / 255 : 1) * (1 - cover);
        for (const [channel, value] of colour.entries())
          pixels[at + channel] = Math.round(
            (value * cover + (pixels[at + channel] as number) * under) / (cover + under),
          );
        if (channels === 4) pixels[at + 3] = Math.round(255 * (cover + under));
      }
    }
  }
}
