// Reads picture files. Sizes and places are those of the upright picture, after its EXIF orientation.
import { AppError, messageOf } from '../../shared/errors';
import {
  type Affine,
  areaOf,
  type Box,
  compose,
  invert,
  isSlanted,
  mapBox,
  overlapOf,
  roundBox,
  type Size,
  sizeOfBox,
  stretch,
  type View,
  wholeOf,
} from '../../shared/geometry';
import { isAnimatedPng } from './animation';
import { fromRgb, JPEG } from './pictures';
import { loadSharp } from './sharp';

const MAX_MEGAPIXELS = 200;
/** Some phones write JPEGs that libjpeg warns of and decodes rightly. A file that is cut short is still an error. */
const READING = { limitInputPixels: false, failOn: 'error' } as const;

/** Not SVG, which can draw other files into itself. */
const EXTENSIONS: Record<string, string> = {
  jpeg: 'jpg',
  png: 'png',
  webp: 'webp',
  gif: 'gif',
  tiff: 'tif',
  heif: 'avif',
};

export interface PictureFile extends Size {
  path: string;
  /** By its content, whatever its name says. */
  extension: string;
  /** From the upright picture to the pixels as they are stored. */
  toStored: Affine;
  /** It can be decoded a few rows at a time. A progressive JPEG or an interlaced PNG cannot, and nor can WebP or AVIF. */
  streams: boolean;
  /** A view shows its first frame. */
  animated: boolean;
}

function unreadable(path: string, cause: string): AppError {
  return new AppError(
    'media',
    `${path} is not a readable picture (${cause.trim()}). Save it again as JPEG, PNG or WebP.`,
  );
}

function exifMap(orientation: number, { width, height }: Size): Affine {
  const maps: Record<number, Affine> = {
    2: [-1, 0, 0, 1, width, 0],
    3: [-1, 0, 0, -1, width, height],
    4: [1, 0, 0, -1, 0, height],
    5: [0, 1, 1, 0, 0, 0],
    6: [0, -1, 1, 0, 0, height],
    7: [0, -1, -1, 0, width, height],
    8: [0, 1, -1, 0, width, 0],
  };
  return maps[orientation] ?? [1, 0, 0, 1, 0, 0];
}

/** Reads the header alone, so a file that is too large or is no picture is refused at once. */
export async function openPicture(path: string): Promise<PictureFile> {
  const header = await loadSharp()(path, READING)
    .metadata()
    .catch((error) => {
      throw unreadable(path, messageOf(error));
    });
  const extension = EXTENSIONS[header.format];
  if (!extension) throw unreadable(path, `it is ${header.format.toUpperCase()}`);
  const { width, height } = header.autoOrient;
  if (width * height >= MAX_MEGAPIXELS * 1e6) {
    throw new AppError(
      'media',
      `${path} is ${width} x ${height} (${Math.floor((width * height) / 1e6)} megapixels), and the limit is ${MAX_MEGAPIXELS} megapixels. Shrink it, or cut it into parts.`,
    );
  }
  const streams = !header.isProgressive && ['jpg', 'png', 'tif'].includes(extension);
  // The pages of a TIFF are not frames.
  const animated =
    extension === 'png' ? await isAnimatedPng(path) : ['gif', 'webp'].includes(extension) && (header.pages ?? 1) > 1;
  return { path, width, height, extension, streams, animated, toStored: exifMap(header.orientation ?? 1, header) };
}

/** A box of the stored pixels. */
function cutStored(file: PictureFile, box: Box, size: Size) {
  const whole = loadSharp()(file.path, READING);
  // Without an extraction, a JPEG can be shrunk as it is decoded.
  const part =
    areaOf(box) < file.width * file.height ? whole.extract({ left: box[0], top: box[1], ...sizeOfBox(box) }) : whole;
  return part
    .resize(size.width, size.height, { fit: 'fill', fastShrinkOnLoad: false })
    .flatten({ background: 'white' })
    .toColourspace('srgb');
}

function drawSquarely(file: PictureFile, view: View, map: Affine) {
  const [a, b, c, d] = map;
  const turned = Math.abs(b) > Math.abs(a);
  const size = turned ? { width: view.height, height: view.width } : view;
  const patch = cutStored(file, roundBox(mapBox(map, wholeOf(view))), size);
  // sharp mirrors before it turns.
  return turned
    ? patch
        .flop(c < 0)
        .flip(b > 0)
        .rotate(90)
    : patch.flop(a < 0).flip(d < 0);
}

/** Bilinear. sharp's own affine picks its output's frame itself, which would put the result off its map by up to a pixel. */
function resample(patch: Buffer, from: Size, [a, b, c, d, e, f]: Affine, to: Size): Buffer {
  const rgb = Buffer.alloc(to.width * to.height * 3);
  const at = (x: number, y: number, channel: number) =>
    x < 0 || y < 0 || x >= from.width || y >= from.height ? 0 : (patch[3 * (y * from.width + x) + channel] as number);
  for (let y = 0; y < to.height; y++) {
    for (let x = 0; x < to.width; x++) {
      const u = a * (x + 0.5) + c * (y + 0.5) + e - 0.5;
      const v = b * (x + 0.5) + d * (y + 0.5) + f - 0.5;
      const left = Math.floor(u);
      const top = Math.floor(v);
      for (let channel = 0; channel < 3; channel++) {
        const upper = at(left, top, channel) * (left + 1 - u) + at(left + 1, top, channel) * (u - left);
        const lower = at(left, top + 1, channel) * (left + 1 - u) + at(left + 1, top + 1, channel) * (u - left);
        rgb[3 * (y * to.width + x) + channel] = Math.round(upper * (top + 1 - v) + lower * (v - top));
      }
    }
  }
  return rgb;
}

const black = ({ width, height }: Size) => loadSharp()({ create: { width, height, channels: 3, background: 'black' } });

/** For a view that is turned at a slant or runs over the picture's edge. What lies outside the picture is black. */
async function drawFreely(file: PictureFile, view: View, map: Affine) {
  const [x1, y1, x2, y2] = mapBox(map, wholeOf(view));
  const box = overlapOf(roundBox([x1 - 2, y1 - 2, x2 + 2, y2 + 2]), mapBox(file.toStored, wholeOf(file)));
  if (areaOf(box) === 0) return black(view);
  const shrink = Math.max(1, Math.hypot(map[0], map[1]));
  const { width, height } = sizeOfBox(box);
  const size = { width: Math.ceil(width / shrink), height: Math.ceil(height / shrink) };
  const patch = await cutStored(file, box, size).raw().toBuffer();
  return fromRgb(resample(patch, size, compose(invert(stretch(size, box)), map), view), view);
}

/** Whether the view is a box of whole pixels inside the picture, which sharp can cut as it is. */
function isSquare(file: PictureFile, view: View): boolean {
  const box = mapBox(view.map, wholeOf(view));
  const inside = overlapOf(roundBox(box), wholeOf(file));
  return !isSlanted(view.map) && box.every((value, index) => Math.abs(value - (inside[index] as number)) < 1e-4);
}

/** A view as a JPEG, always cut from the original at full resolution. */
export async function drawView(file: PictureFile, view: View): Promise<Buffer> {
  if (view.black) return black(view).jpeg(JPEG).toBuffer();
  try {
    const draw = isSquare(file, view) ? drawSquarely : drawFreely;
    const picture = await draw(file, view, compose(file.toStored, view.map));
    const sharpened = view.sharpen ? picture.sharpen({ sigma: Math.min(10, 1 + view.sharpen) }) : picture;
    return await sharpened.jpeg(JPEG).toBuffer();
  } catch (error) {
    throw unreadable(file.path, messageOf(error));
  }
}
