import { AppError } from '../../shared/errors';
import { Memo } from '../formats/memo';
import { parseTime } from '../formats/values';
import { type Display, displayOf } from './appearance';
import { failureIn, inputArgs, runFfmpeg } from './ffmpeg';
import { isUniform } from './mp4/groups';
import { statedLength, withMovie } from './mp4/movie';
import { readPlacement } from './mp4/placement';
import { readTrack, type Track } from './mp4/track';
import { readStreamHeaders } from './stream-headers';

/** Its size is as displayed: after cropping and rotation, with square pixels. */
export interface Probe extends Display {
  /** Each frame's start, in seconds from the first presented frame. */
  times: number[];
  /** The frames at which decoding can start. */
  keyframes: number[];
  duration: number;
  /** The first presented frame's time on the file's own clock. */
  origin: number;
  /** The packets carry no usable times, as in an AVI with B-frames, so frames are found by counting them. */
  counted: boolean;
  pixelFormat: string;
  container: string;
  audioCodec: string | null;
  /** The container's claim, where the frames end well short of it. */
  cutShortOf: number | null;
}

/** Where the cache keeps a video's probe. */
export const probeName = (fingerprint: string): string => `${fingerprint}/probe-4.json`;

const KEYFRAME = 1;
const DISCARDED = 4;

const micro = (seconds: number): number => Math.round(seconds * 1e6) / 1e6;

/** Reads ffmpeg's `framecrc` listing: a header, then `stream, dts, pts, duration, size, checksum[, F=flags]` for each packet. */
function readListing(listing: string) {
  const pair = (name: string) => {
    const match = new RegExp(`^#${name} 0: (\\d+)[/x](\\d+)`, 'm').exec(listing);
    return [Number(match?.[1] ?? 0), Number(match?.[2] ?? 0)] as const;
  };
  const [ticks, perSecond] = pair('tb');
  const packets = [...listing.matchAll(/^0, *-?\d+, *(-?\d+), *(-?\d+),[^,]*,[^,\n]*(?:, F=0x([\dA-Fa-f]+))?/gm)].map(
    ([, pts, length, flags]) => ({
      time: Math.abs(Number(pts)) > 2 ** 62 ? Number.NaN : (Number(pts) * ticks) / perSecond,
      length: (Number(length) * ticks) / perSecond,
      flags: flags === undefined ? KEYFRAME : Number.parseInt(flags, 16),
    }),
  );
  const opening = packets[0];
  // Frames that an edit list hides are never shown, nor those of an open group whose start was cut off.
  const shown = packets.filter((packet) => !(packet.flags & DISCARDED));
  const timed =
    packets.every((packet) => Number.isFinite(packet.time) && packet.time >= (opening?.time ?? 0)) &&
    new Set(shown.map((packet) => packet.time)).size === shown.length;
  return { frames: shown.sort((a, b) => a.time - b.time), timed, size: pair('dimensions'), pixelShape: pair('sar') };
}

/** The length that a file's header states, from ffmpeg's log. */
const statedSeconds = (log: string): number | undefined => parseTime(/Duration: (\d+:\d+:[\d.]+)/.exec(log)?.[1]);

/** From the file's header alone, to a hundredth of a second. Undefined where that does not say. */
export async function headerSeconds(path: string): Promise<number | undefined> {
  const stated = await withMovie(path, statedLength);
  if (stated) return Math.round(100 * stated) / 100;
  return statedSeconds((await runFfmpeg(inputArgs(path)).catch(() => ({ log: '' }))).log);
}

const FIRST_FRAME = ['-map', '0:V:0', '-frames:v', '1', '-vf', 'showinfo=checksum=0', '-f', 'null', '-'];

/** Has ffmpeg list a video's frames from its packets, decoding only the first unless their times cannot be trusted. */
export async function listVideo(path: string, firstOnly = false): Promise<Probe> {
  const limit = firstOnly ? ['-frames:v', '1'] : [];
  const list = (output: string[], more: string[] = []) =>
    runFfmpeg(['-copyts', ...inputArgs(path), '-map', '0:V:0', ...limit, ...output, '-f', 'framecrc', '-', ...more]);
  // ffmpeg 5.1 goes on decoding until every output has ended, so a whole listing needs a process of its own.
  const [{ output, log }, opening] = await Promise.all(
    firstOnly
      ? [list(['-c', 'copy'], FIRST_FRAME)]
      : [list(['-c', 'copy']), runFfmpeg([...inputArgs(path), ...FIRST_FRAME])],
  );
  const packets = readListing(output);
  const decoded = packets.timed
    ? undefined
    : await list(['-vf', 'scale=16:16', '-fps_mode', 'passthrough', '-enc_time_base', '1:90000']);
  const { frames } = decoded ? readListing(decoded.output) : packets;
  const first = frames[0];
  const last = frames.at(-1);
  if (!first || !last || !packets.size[0]) {
    throw new AppError(
      'media',
      `${path} is not a readable video (${failureIn(decoded?.log ?? log)}). Replace it with a good copy.`,
    );
  }

  const header = log.split(/^(?:Output #|Stream mapping)/m)[0] ?? '';
  const stream =
    header.split(/^ *(?=Stream #)/m).find((section) => /^Stream #.*: Video: (?!.*attached pic)/.test(section)) ?? '';
  const [, codec = 'unknown', pixelFormat = 'unknown'] = /: Video: (\w+)[^,\n]*(?:, (\w+))?/.exec(stream) ?? [];
  const keyframes = frames.flatMap((frame, index) => (frame.flags & KEYFRAME ? index : []));
  const display = displayOf({
    stream,
    firstFrame: opening?.log ?? log,
    codec,
    stored: { width: packets.size[0], height: packets.size[1] },
    pixelShape: packets.pixelShape,
    headers: firstOnly ? {} : await readStreamHeaders(path, codec, keyframes.length),
    ...(await readPlacement(path)),
  });

  const lastLength = (packets.timed && last.length) || last.time - (frames.at(-2)?.time ?? last.time - 0.04);
  const duration = micro(last.time + lastLength - first.time);
  const claimed = statedSeconds(header) ?? 0;
  const damaged = /partial file|ended prematurely|corrupt|truncat|invalid data/i.test(log.replaceAll(path, ''));
  return {
    times: frames.map((frame) => micro(frame.time - first.time)),
    keyframes,
    duration,
    origin: first.time,
    counted: !packets.timed,
    ...display,
    pixelFormat,
    container: /^Input #0, (\w+)/m.exec(header)?.[1] ?? 'unknown',
    audioCodec: /Stream #.*: Audio: (\w+)/.exec(header)?.[1] ?? null,
    cutShortOf: damaged && claimed > duration + lastLength ? claimed : null,
  };
}

function timesIn({
  times,
  lengths,
  keys,
  packetOf,
  ticksPerSecond,
}: Track): Pick<Probe, 'times' | 'keyframes' | 'duration'> {
  const since = (ticks: number) => micro((ticks - (times[0] as number)) / ticksPerSecond);
  const last = packetOf.at(-1) as number;
  const isKey = new Set(keys);
  return {
    times: Array.from(packetOf, (packet) => since(times[packet] as number)),
    keyframes: [...packetOf.keys()].filter((frame) => isKey.has(packetOf[frame] as number)),
    duration: since((times[last] as number) + (lengths[last] as number)),
  };
}

const described = new Memo<string, Promise<Probe>>(256);

/** Where the file's own index can be read, ffmpeg is asked only about the first frame, and once for all videos of a format. */
export async function probeVideo(path: string): Promise<Probe> {
  const track = await readTrack(path);
  const opening =
    track &&
    (await isUniform(path, track)) &&
    (await described
      .get(`${track.format} ${process.env.FRAMEJUDGE_FFMPEG}`, () => listVideo(path, true))
      // The failure may be another file's.
      .catch(() => undefined));
  return track && opening && !opening.counted ? { ...opening, ...timesIn(track), cutShortOf: null } : listVideo(path);
}

export function probeWarnings(probe: Probe, name: string): string[] {
  if (probe.cutShortOf === null) return [];
  return [
    `${name} is cut short: ${probe.duration.toFixed(1)} s of ${probe.cutShortOf.toFixed(1)} s could be read. Replace it with a whole copy.`,
  ];
}
