// Pictures in memory.

import type { Size } from '../../shared/geometry';
import { loadSharp } from './sharp';

export interface Picture extends Size {
  jpeg: Buffer;
}

export const JPEG = { quality: 90 };

export const fromRgb = (rgb: Buffer, { width, height }: Size) =>
  loadSharp()(rgb, { raw: { width, height, channels: 3 } });

export function encodeJpeg(rgb: Buffer, size: Size): Promise<Buffer> {
  return fromRgb(rgb, size).jpeg(JPEG).toBuffer();
}

const shrunk = (bytes: Buffer, maxSide: number) =>
  loadSharp()(bytes)
    .resize(maxSide, maxSide, { fit: 'inside', withoutEnlargement: true })
    .removeAlpha()
    .toColourspace('srgb');

export const shrunkJpeg = (bytes: Buffer, maxSide: number): Promise<Buffer> =>
  shrunk(bytes, maxSide).jpeg(JPEG).toBuffer();

/** 8-bit RGB, shrunk to fit `maxSide`. */
export async function decodePicture(bytes: Buffer, maxSide: number): Promise<Size & { rgb: Buffer }> {
  const { data, info } = await shrunk(bytes, maxSide).raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, rgb: data };
}
