// What has to be done to a video, beyond ffmpeg's defaults, to show it rightly. Every decode and render takes its filters
// from here, so sampled frames, playback copies, clips and made videos agree.
import type { Size } from '../../shared/geometry';
import { type Hdr, type Matrix, ON_WHITE, toneMap, toTaggedYuv } from './colour';
import { isBeforeVersion7 } from './ffmpeg';

/** Flipped top to bottom if `mirrored`, then turned clockwise. */
export interface Turn {
  quarters: number;
  mirrored: boolean;
}

export interface Crop extends Size {
  left: number;
  top: number;
}

/** Empty for most videos. */
export interface Corrections {
  /** The matrix of a video that names none, where that is not BT.601, which ffmpeg assumes. */
  matrix?: string;
  hdr?: Hdr;
  alpha?: true;
  interlaced?: true;
  /** The container's crop, in stored pixels. ffmpeg applies it only from 7.1. */
  crop?: Crop;
  /** The size changes midway, and each frame is fitted into this one. */
  canvas?: Size;
  /** The stream holds a rotation. ffmpeg applies it only to the frames that carry it. */
  rotation?: true;
  /** A picture's EXIF orientation swaps its sides. ffmpeg turns it, but reports the stored size. */
  exif?: true;
}

export interface Appearance {
  corrections: Corrections;
  turn: Turn;
  /** The matrix for a render. It is the video's own where that can be, since many readers ignore the tag. */
  matrix: Matrix;
  /** The matrix of the video's own numbers, in ffmpeg's name. BT.601 for a video that is not YUV. */
  sourceMatrix: string;
  codec: string;
}

/** Goes into request keys and cache names. Undefined where there is nothing to correct, which leaves those as they are. */
export const revisionOf = ({ corrections }: Appearance): string | undefined =>
  Object.keys(corrections).sort().join('+') || undefined;

/** Whether the file itself would be shown wrongly. An untagged matrix does not count, as players guess the same one. */
export const needsCopy = ({ corrections }: Appearance): boolean =>
  Object.keys(corrections).some((name) => name !== 'matrix');

/** These come before the rotation, so that cannot be left to ffmpeg, which does it first. */
export const isReshaped = ({ corrections: { interlaced, crop, canvas, rotation } }: Appearance): boolean =>
  Boolean(interlaced || crop || canvas || rotation);

/** When a frame's size or tags change, ffmpeg would build its filters anew, and they would count frames from 0 again. */
export const KEEP_FILTERS = ['-reinit_filter', '0'];

/** ffmpeg's own decoders of these leave out the alpha plane. */
const ALPHA_DECODERS: Record<string, string> = { vp8: 'libvpx', vp9: 'libvpx-vp9' };

export function inputOptions(video: Appearance): string[] {
  const decoder = video.corrections.alpha && ALPHA_DECODERS[video.codec];
  return [...(isReshaped(video) ? ['-noautorotate'] : []), ...(decoder ? ['-c:v', decoder] : [])];
}

const QUARTER_TURNS = [undefined, 'transpose=clock', 'hflip,vflip', 'transpose=cclock'];

function fitInto({ width, height }: Size): string {
  const side = (most: number, wanted: string) => `'min(${most},2*ceil(${wanted}/2))'`;
  const scale = `scale=${side(width, `${height}*dar`)}:${side(height, `${width}/dar`)}:interl=-1:eval=frame`;
  return `${scale},pad=${width}:${height}:-1:-1:eval=frame`;
}

/** From stored frames to upright, whole ones. Deinterlacing looks at a frame's neighbours, so frames are picked after this. */
export function shapeFilters(video: Appearance): string[] {
  if (!isReshaped(video)) return [];
  const { canvas, interlaced, crop } = video.corrections;
  return [
    canvas && fitInto(canvas),
    interlaced && 'bwdif=mode=send_frame:deint=interlaced',
    // This does nothing to a frame that ffmpeg has cropped already.
    crop && `crop='min(iw,${crop.width})':'min(ih,${crop.height})':${crop.left}:${crop.top}`,
    video.turn.mirrored && 'vflip',
    QUARTER_TURNS[video.turn.quarters],
  ].filter((filter) => typeof filter === 'string');
}

/** The filter `scale`, with the colour corrections around it. */
export function colourFilters({ corrections: { matrix, alpha, hdr } }: Appearance, scale: string): string[] {
  return [matrix && `setparams=colorspace=${matrix}`, alpha && ON_WHITE, scale, hdr && toneMap(hdr)].filter(
    (filter) => filter !== undefined,
  );
}

/** The start of a filter graph that reads the frames from `first` to `last` of input 0, as an encoder is to get them. */
export async function renderGraph(
  video: Appearance,
  [first, last]: [number, number],
  { width, height }: Size,
  matrix = video.matrix,
): Promise<string> {
  const filters = [
    ...shapeFilters(video),
    // By frame number, so that no rounding of a time can let a later frame in.
    `trim=start_frame=${first}:end_frame=${last + 1}`,
    ...colourFilters(video, `scale=${width}:${height}`),
    toTaggedYuv(matrix),
    'setsar=1',
  ];
  // If a graph has only one input, ffmpeg 5.1 copies a rotation that it did not apply itself into the file that it writes.
  // So it gets a second, which ffmpeg 7 does not need and can crash on.
  const second = isReshaped(video) && (await isBeforeVersion7()) ? '[0:V:0]trim=end_frame=1,nullsink;' : '';
  return `${second}[0:V:0]${filters.join()}`;
}
