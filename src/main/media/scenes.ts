// How bright a video is at chosen frames, and how much its colours change from one to the next.
import { fitInside } from '../../shared/geometry';
import { decodeFrames } from './decode';
import { inputOf, type Video } from './frame-source';

export interface Glance {
  /** The mean, from 0 to 255. */
  grey: number;
  /** A histogram for each of red, green and blue. Together they sum to 1. */
  colours: Float32Array;
}

const SIDE = 64;
const BINS = 16;

function glanceAt(rgb: Uint8Array): Glance {
  const colours = new Float32Array(3 * BINS);
  const luma = [0.299, 0.587, 0.114];
  let grey = 0;
  rgb.forEach((level, at) => {
    grey += (3 * level * (luma[at % 3] as number)) / rgb.length;
    // Shared between two bins, so that a flat wall which brightens a little does not jump whole from one to the next.
    const index = (level / 256) * (BINS - 1);
    const bin = (at % 3) * BINS + Math.floor(index);
    colours[bin] = (colours[bin] as number) + (1 - (index % 1)) / rgb.length;
    colours[bin + 1] = (colours[bin + 1] as number) + (index % 1) / rgb.length;
  });
  return { grey, colours };
}

/** The share of colour that two frames do not have in common. Histograms ignore a turn of the head, which moves every pixel. */
export function changeBetween(a: Glance, b: Glance): number {
  return a.colours.reduce((sum, share, bin) => sum + Math.abs(share - (b.colours[bin] as number)), 0) / 2;
}

/** By frame, for the sorted `indices`. */
export async function glances(
  video: Video,
  indices: number[],
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Map<number, Glance>> {
  const found = new Map<number, Glance>();
  const pass = { path: inputOf(video), probe: video.probe, size: fitInside(video.probe, SIDE), signal };
  for await (const { index, picture: pixels } of decodeFrames(pass, indices)) {
    found.set(index, glanceAt(pixels));
    if (found.size % 40 === 0) onProgress(found.size / indices.length);
  }
  return found;
}
