// Has ffmpeg write frames as JPEG. A video's YUV is nearly what JPEG holds, so most frames never become RGB, and a
// twentieth of the bytes cross the pipe.
import type { Readable } from 'node:stream';
import type { Size } from '../../shared/geometry';
import { type Appearance, colourFilters } from './corrections';

/** ITU-T T.81, tables K.1 and K.2. */
const LUMA_STEPS = [
  [16, 11, 10, 16, 24, 40, 51, 61],
  [12, 12, 14, 19, 26, 58, 60, 55],
  [14, 13, 16, 24, 40, 57, 69, 56],
  [14, 17, 22, 29, 51, 87, 80, 62],
  [18, 22, 37, 56, 68, 109, 103, 77],
  [24, 35, 55, 64, 81, 104, 113, 92],
  [49, 64, 78, 87, 103, 121, 120, 101],
  [72, 92, 95, 98, 112, 100, 103, 99],
];
const CHROMA_STEPS = [[17, 18, 24, 47], [18, 21, 26, 66], [24, 26, 56], [47, 66], [], [], [], []].map((row) =>
  Array.from({ length: 8 }, (_, column) => row[column] ?? 99),
);

/** With ffmpeg's encoder, this gives about the size and the fidelity of libjpeg's 90, which pictures and overlays get. */
const QUALITY = 92;

/** As libjpeg scales them for a quality of 50 or more. */
const atQuality = (steps: number[][]): string =>
  steps
    .flat()
    .map((step) => Math.round((step * (100 - QUALITY)) / 50))
    .join();

export const JPEG_OUTPUT = [
  // At a scale of 8 the tables are used as they are given, but for their first step, which is always 8.
  ...['-c:v', 'mjpeg', '-q:v', '8', '-intra_matrix', atQuality(LUMA_STEPS)],
  ...['-chroma_intra_matrix', atQuality(CHROMA_STEPS)],
  // Huffman tables of a frame's own would save a few percent of its bytes, change no pixel, and take much longer.
  ...['-huffman', 'default'],
  // ffmpeg 5.1 takes full-range yuv420p only as an extension.
  ...['-strict', 'unofficial', '-color_range', 'pc', '-enc_time_base', '1:1000000', '-f', 'image2pipe'],
];

/** The encoder stops at a timestamp that is not later than the last, which a damaged video can have. */
const EVER_LATER = "settb=AVTB,setpts='if(N,max(PTS,PREV_OUTPTS+1),PTS)'";

/** To the full-range BT.601 that JPEG holds, by the shortest way that is right for the video. */
function colours(video: Appearance, { width, height }: Size): string[] {
  const scale = `scale=${width}:${height}:flags=bicubic+accurate_rnd`;
  const asJpeg = 'out_color_matrix=bt601:out_range=pc,format=yuv420p';
  const matrix = video.corrections.hdr || video.corrections.alpha ? undefined : video.sourceMatrix;
  // `scale` changes the matrix by way of RGB, and the range ten times as slowly as `colorspace`, which takes only even sizes.
  if ((matrix === 'bt709' || matrix === 'smpte170m') && width % 2 === 0 && height % 2 === 0)
    return [
      ...colourFilters(video, `${scale}:out_color_matrix=${matrix}:out_range=tv,format=yuv420p`),
      `colorspace=iall=bt709:ispace=${matrix}:irange=tv:all=bt709:space=smpte170m:range=pc:fast=1`,
    ];
  if (matrix === 'smpte170m') return [`${scale}:${asJpeg}`];
  return [...colourFilters(video, `${scale}+full_chroma_int`), 'format=gbrp', `${scale}:${asJpeg}`];
}

export const toJpeg = (video: Appearance, size: Size): string[] => [...colours(video, size), 'setsar=1', EVER_LATER];

const END_OF_JPEG = Buffer.from([0xff, 0xd9]);

/** Those two bytes occur nowhere else in what the encoder writes. */
export async function* jpegsIn(stream: Readable): AsyncGenerator<Buffer> {
  let begun: Buffer[] = [];
  for await (let chunk of stream as AsyncIterable<Buffer>) {
    while (chunk.length) {
      const isSplit = chunk[0] === END_OF_JPEG[1] && begun.at(-1)?.at(-1) === END_OF_JPEG[0];
      const at = isSplit ? -1 : chunk.indexOf(END_OF_JPEG);
      const isWhole = isSplit || at >= 0;
      const length = isWhole ? at + END_OF_JPEG.length : chunk.length;
      begun.push(chunk.subarray(0, length));
      chunk = chunk.subarray(length);
      if (!isWhole) continue;
      yield Buffer.concat(begun);
      begun = [];
    }
  }
}
