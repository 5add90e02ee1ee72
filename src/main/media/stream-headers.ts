// What a video's keyframes say and its container does not: a rotation, or a change of size.
import type { Size } from '../../shared/geometry';
import type { Turn } from './corrections';
import { inputArgs, startFfmpeg } from './ffmpeg';

export interface StreamHeaders {
  turn?: Turn;
  /** Each size that occurs, with square pixels, where there is more than one. */
  sizes?: Size[];
}

/** ffmpeg can print the headers of these without decoding them. */
const TRACED = ['h264', 'hevc', 'vp9', 'av1', 'mpeg2video'];
/** These can change size too, and only decoding shows it. */
const UNTRACED = ['vp8', 'flv1'];
const SIZE_FIELD =
  /^(?:pic_(?:width|height)_in_|(?:max_)?frame_(?:width|height)_minus|(?:horizontal|vertical)_size_value)/;
const TURN_FIELDS = ['hor_flip', 'ver_flip', 'anticlockwise_rotation'];

export const quartersOf = (degreesAnticlockwise: number): number => -Math.round(degreesAnticlockwise / 90) & 3;

/** The size with square pixels. */
export function squared({ width, height }: Size, wide = 0, high = 0): Size {
  const shape = wide && high ? wide / high : 1;
  return shape >= 1 ? { width: Math.round(width * shape), height } : { width, height: Math.round(height / shape) };
}

function readKeyframes(path: string, output: string[], onLogLine: (line: string) => void) {
  const input = ['-discard', 'nokey', '-skip_frame', 'nokey', '-noautorotate', ...inputArgs(path)];
  return startFfmpeg([...input, '-map', '0:V:0', ...output, '-f', 'null', '-'], { onLogLine }).done;
}

async function traceHeaders(path: string): Promise<{ turn?: Turn; mayResize: boolean }> {
  const first = new Map<string, number>();
  let mayResize = false;
  await readKeyframes(path, ['-c', 'copy', '-bsf:v', 'noise=drop=not(key),trace_headers'], (line) => {
    const [, name = '', value] = /^\[trace_headers @ \w+\] \d+ +(\w+) +[01]+ = (\d+)$/.exec(line) ?? [];
    if (!SIZE_FIELD.test(name) && !TURN_FIELDS.includes(name)) return;
    if (!first.has(name)) first.set(name, Number(value));
    mayResize ||= SIZE_FIELD.test(name) && first.get(name) !== Number(value);
  });
  // H.264 D.2.27: the flips come first, and 2^16 is a whole turn. Flipping left to right is the other flip and half a turn.
  const [across = 0, down, angle] = TURN_FIELDS.map((name) => first.get(name));
  if (angle === undefined) return { mayResize };
  return {
    mayResize,
    turn: { quarters: quartersOf((360 * angle) / 2 ** 16 + 180 * across), mirrored: across !== down },
  };
}

async function decodedSizes(path: string): Promise<Size[] | undefined> {
  const sizes = new Map<string, Size>();
  await readKeyframes(path, ['-vf', 'showinfo=checksum=0', '-fps_mode', 'passthrough'], (line) => {
    const [, wide, high, width, height] =
      /Parsed_showinfo.* sar:(\d+)\/(\d+) s:(\d+)x(\d+)/.exec(line)?.map(Number) ?? [];
    if (width && height) sizes.set(`${width}x${height}`, squared({ width, height }, wide, high));
  });
  return sizes.size > 1 ? [...sizes.values()] : undefined;
}

export async function readStreamHeaders(path: string, codec: string, keyframes: number): Promise<StreamHeaders> {
  if (keyframes < 2 && !['h264', 'hevc'].includes(codec)) return {};
  const { turn, mayResize } = TRACED.includes(codec)
    ? await traceHeaders(path)
    : { mayResize: UNTRACED.includes(codec) };
  return { turn, sizes: mayResize ? await decodedSizes(path) : undefined };
}
