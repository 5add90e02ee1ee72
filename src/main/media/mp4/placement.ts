// The parts of an MP4 or MOV video's geometry that ffmpeg does not log, or only from version 7.1.
import type { Crop } from '../corrections';
import { type Box, boxesIn, needBox } from './boxes';
import { descriptionsOf, tracksOf, VIDEO_FIELDS, withMovie } from './movie';

export interface Placement {
  mirrored?: boolean;
  cleanAperture?: Crop;
}

/** ISO/IEC 14496-12, 12.1.4: four fractions, for the width, the height, and the centre's offset from the picture's. */
function cleanApertureOf({ content }: Box): Crop | undefined {
  const clap = boxesIn(content.subarray(VIDEO_FIELDS)).find((box) => box.type === 'clap')?.content;
  if (!clap) return undefined;
  const fraction = (index: number) => clap.readInt32BE(8 * index) / clap.readUInt32BE(8 * index + 4);
  const [left, width] = span(content.readUInt16BE(24), fraction(0), fraction(2));
  const [top, height] = span(content.readUInt16BE(26), fraction(1), fraction(3));
  return width > 0 && height > 0 ? { left, top, width, height } : undefined;
}

/** The length is 0 where the span does not lie inside the picture. */
function span(whole: number, length: number, offset: number): [start: number, length: number] {
  const [start, rounded] = [Math.floor((whole - length) / 2 + offset), Math.floor(length)];
  return [start, start >= 0 && start + rounded <= whole ? rounded : 0];
}

export async function readPlacement(path: string): Promise<Placement> {
  const placement = await withMovie(path, (movie) => {
    const [track] = tracksOf(movie, 'vide');
    const [description] = track ? descriptionsOf(track) : [];
    if (!track || !description) return undefined;
    const matrix = needBox(track, 'tkhd').content.subarray(-44);
    const mirrored = matrix.readInt32BE(0) * matrix.readInt32BE(16) < matrix.readInt32BE(4) * matrix.readInt32BE(12);
    return { mirrored, cleanAperture: cleanApertureOf(description) };
  });
  return placement ?? {};
}
