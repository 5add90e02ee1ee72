// A pack's clips and pictures. Each is encoded afresh, so that it plays in any browser and holds no metadata.
import { join } from 'node:path';
import { AppError } from '../../../shared/errors';
import type { ItemMedia } from '../../../shared/items';
import type { PackedMedium } from '../../../shared/packs/content';
import { frameRange } from '../../../shared/timeline';
import { currentTask } from '../../formats/task';
import { writeWhole } from '../../formats/write';
import { gazeTrack } from '../../media/gaze-track';
import { renderVideo } from '../../media/render';
import type { MediaService } from '../../media/service';
import type { MediaInfo } from '../../store/json-columns';

const VIDEO_SIDE = 1280;
/** Large, as a question may be about a small detail. */
const PICTURE_SIDE = 8192;

/** A file, or a window of it. */
export interface Source extends Pick<ItemMedia, 'kind' | 'start' | 'end'> {
  path: string;
  gaze?: MediaInfo['gaze'];
}

export interface Encoded {
  facts: PackedMedium;
  files: { ending: 'mp4' | 'jpg'; path: string }[];
}

/** Why it cannot go into a pack, if it cannot. */
export async function faultIn(media: MediaService, { path, kind, start = 0 }: Source): Promise<string | undefined> {
  try {
    if (kind === 'image') await media.pictures.open(path);
    else if (start >= (await media.video(path)).probe.duration) return `${path} ends before ${start} s.`;
  } catch (error) {
    if (!(error instanceof AppError) || error.kind === 'config') throw error;
    return error.message;
  }
}

/** The clip's times stay those of its source, which answers and keys speak in. */
async function encodeVideo(media: MediaService, source: Source, path: string, onProgress: (share: number) => void) {
  const { start, end } = source;
  const video = await media.video(source.path);
  await renderVideo(video, path, { maxSide: VIDEO_SIDE, start, end, onProgress, signal: currentTask().signal });
  const { times, duration, width, height } = video.probe;
  const [first, last] = frameRange(times, start, end);
  const cut = <T>(perFrame: T[]) => perFrame.slice(first, last + 1);
  const track = source.gaze && (await gazeTrack(video, source.gaze));
  return {
    video: {
      ...{ times: cut(times), duration: times[last + 1] ?? duration, offset: times[first], width, height },
      ...{ codec: 'h264', converted: false, fingerprint: '', warnings: [] },
    },
    gaze: track && { format: '', points: cut(track.points), fixations: [], warnings: [] },
  };
}

/** Writes into `folder`, under `name`. An animated picture gives both a picture and a clip. */
export async function encode(
  media: MediaService,
  source: Source,
  folder: string,
  name: string,
  onProgress: (share: number) => void,
): Promise<Encoded> {
  const encoded: Encoded = { facts: {}, files: [] };
  const fileFor = (ending: 'mp4' | 'jpg') => {
    const path = join(folder, `${name}.${ending}`);
    encoded.files.push({ ending, path });
    return path;
  };
  if (source.kind === 'image') {
    const { width, height, animated } = await media.pictures.open(source.path);
    const { jpeg } = await media.pictures.get({ path: source.path, maxSide: PICTURE_SIDE });
    writeWhole(fileFor('jpg'), jpeg, {});
    encoded.facts.picture = { width, height, animated, fingerprint: '' };
  }
  if (encoded.facts.picture?.animated ?? true)
    Object.assign(encoded.facts, await encodeVideo(media, source, fileFor('mp4'), onProgress));
  return encoded;
}
