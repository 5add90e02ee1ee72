// How a video is meant to look, from ffmpeg's log of its header and its first frame.
import type { Size } from '../../shared/geometry';
import { type ColourTags, hdrOf, playerMatrix } from './colour';
import type { Appearance, Corrections, Crop, Turn } from './corrections';
import type { Placement } from './mp4/placement';
import { quartersOf, type StreamHeaders, squared } from './stream-headers';

export interface Evidence extends Placement {
  /** What ffmpeg logs of the video stream. */
  stream: string;
  /** A log in which `showinfo` describes the first frame. */
  firstFrame: string;
  codec: string;
  stored: Size;
  pixelShape: readonly [number, number];
  headers: StreamHeaders;
}

export interface Display extends Appearance, Size {
  /** Chromium would convert its colours with the wrong matrix. */
  playerMisreads: boolean;
}

const HAS_ALPHA = /^(?:yuva|gbrap|ya\d|argb|abgr|rgba|bgra|ayuv|vuya)/;
const HAS_MATRIX = /^(?:yuv|yuyv|uyvy|nv\d|p\d)/;

function tagsIn(firstFrame: string): ColourTags {
  const [, range, ...tags] =
    /color_range:(\S+) color_space:(\S+) color_primaries:(\S+) color_trc:(\S+)/.exec(firstFrame) ?? [];
  const [matrix, primaries, transfer] = tags.map((tag) => (/^(?:unknown|reserved)/.test(tag) ? undefined : tag));
  // BT.601 has two names.
  return { matrix: matrix?.replace('bt470bg', 'smpte170m'), primaries, transfer, fullRange: range === 'pc' };
}

function cropOf({ cleanAperture, stream, stored }: Evidence): Crop | undefined {
  const [, left = 0, right = 0, top = 0, bottom = 0] =
    /Frame Cropping: (\d+)\/(\d+)\/(\d+)\/(\d+)/.exec(stream)?.map(Number) ?? [];
  const crop = cleanAperture ?? { left, top, width: stored.width - left - right, height: stored.height - top - bottom };
  return crop.width < stored.width || crop.height < stored.height ? crop : undefined;
}

function largestOf(sizes: Size[]): Size {
  const { width, height } = sizes.reduce((most, size) =>
    size.width * size.height > most.width * most.height ? size : most,
  );
  return { width: width + (width % 2), height: height + (height % 2) };
}

const swapped = ({ width, height }: Size): Size => ({ width: height, height: width });
const turned = (size: Size, { quarters }: Turn): Size => (quarters % 2 ? swapped(size) : size);

export function displayOf(evidence: Evidence): Display {
  const { stream, firstFrame, codec, stored, pixelShape, headers, mirrored = false } = evidence;
  const [, format = '', frameWidth, frameHeight, fields = 'P'] =
    /Parsed_showinfo.* fmt:(\w+) .*s:(\d+)x(\d+) i:(\w)/.exec(firstFrame) ?? [];

  const outer = { quarters: quartersOf(Number(/rotation of (-?[\d.]+) degrees/.exec(stream)?.[1] ?? 0)), mirrored };
  const inner = headers.turn ?? outer;
  const turn = outer.quarters || outer.mirrored ? outer : inner;
  const rotation = inner.quarters !== outer.quarters || inner.mirrored !== outer.mirrored;
  const canvas = headers.sizes && largestOf(headers.sizes);
  const crop = canvas ? undefined : cropOf(evidence);
  const sideways = swapped(turned(stored, turn));
  const exif =
    !rotation &&
    !canvas &&
    stored.width !== stored.height &&
    `${frameWidth}x${frameHeight}` === `${sideways.width}x${sideways.height}`;
  const size = turned(canvas ?? squared(crop ?? stored, ...pixelShape), turn);

  const tags = tagsIn(firstFrame);
  const hdr = hdrOf(tags);
  const guessed = playerMatrix(tags, codec, (canvas ?? squared(stored, ...pixelShape)).height);
  const matrix = HAS_MATRIX.test(format) ? (tags.matrix ?? (hdr ? 'bt2020nc' : guessed)) : 'smpte170m';
  const alpha =
    HAS_ALPHA.test(format) || (format === 'pal8' && codec.endsWith('png')) || /alpha_mode *: 1/i.test(stream);
  const interlaced = fields !== 'P' || /\b(?:top|bottom) (?:coded )?first/.test(stream);

  const corrections: Corrections = {
    ...(!tags.matrix && matrix !== 'smpte170m' && { matrix }),
    ...(hdr && { hdr }),
    ...(alpha && { alpha }),
    ...(interlaced && { interlaced }),
    ...(crop && { crop }),
    ...(canvas && { canvas }),
    ...(rotation && { rotation }),
    ...(exif && { exif }),
  };
  return {
    ...(exif ? swapped(size) : size),
    corrections,
    turn,
    codec,
    matrix: matrix === 'smpte170m' ? matrix : 'bt709',
    sourceMatrix: matrix,
    playerMisreads: matrix !== guessed,
  };
}
