// Still pictures. Sizes and boxes are always those of the upright picture, after its EXIF orientation.

import { readFile } from 'node:fs/promises';
import { AppError, messageOf } from '../../shared/errors';
import type { Box, Size } from '../../shared/geometry';
import { loadSharp } from './sharp';

export interface Picture extends Size {
  jpeg: Buffer;
}

const JPEG = { quality: 90 };

/** Never enlarges. */
export function fitInside({ width, height }: Size, maxSide: number): Size {
  const scale = Math.min(1, maxSide / Math.max(width, height));
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

export function encodeJpeg(rgb: Buffer, size: Size): Promise<Buffer> {
  return loadSharp()(rgb, { raw: { ...size, channels: 3 } })
    .jpeg(JPEG)
    .toBuffer();
}

/** 8-bit RGB, shrunk to fit `maxSide`. */
export async function decodePicture(bytes: Buffer, maxSide: number): Promise<Size & { rgb: Buffer }> {
  const { data, info } = await loadSharp()(bytes)
    .resize(maxSide, maxSide, { fit: 'inside', withoutEnlargement: true })
    .removeAlpha()
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, rgb: data };
}

export async function sizeOf(bytes: Buffer): Promise<Size> {
  return (await loadSharp()(bytes).metadata()).autoOrient;
}

/** A picture file, or the part of it in `crop`, upright and shrunk to fit `maxSide`. A crop is cut at full resolution. */
export async function loadPicture(path: string, maxSide: number, crop?: Box): Promise<Picture> {
  try {
    const upright = loadSharp()(await readFile(path), { autoOrient: true });
    const part = crop
      ? upright.extract({ left: crop[0], top: crop[1], width: crop[2] - crop[0], height: crop[3] - crop[1] })
      : upright;
    const { data, info } = await part
      .resize(maxSide, maxSide, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: 'white' })
      .jpeg(JPEG)
      .toBuffer({ resolveWithObject: true });
    return { jpeg: data, width: info.width, height: info.height };
  } catch (error) {
    throw new AppError(
      'media',
      `${path} is not a readable picture (${messageOf(error).trim()}). Save it again as JPEG, PNG or WebP.`,
    );
  }
}

/** A model's box in pixels of the original. `scale` is the range of its numbers, or the size of the picture as it was sent. */
export function boxInOriginal(box: Box, scale: number | Size, original: Size): Box {
  const range = typeof scale === 'number' ? { width: scale, height: scale } : scale;
  const along = (value: number, side: keyof Size) =>
    Math.min(original[side], Math.max(0, Math.round((value * original[side]) / range[side])));
  return [along(box[0], 'width'), along(box[1], 'height'), along(box[2], 'width'), along(box[3], 'height')];
}
