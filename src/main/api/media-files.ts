// What the page's media addresses stand for. They hold ids only, never paths.
import type { Outputs } from '../../shared/api';
import { sentWith } from '../../shared/calls';
import type { VideoFacts } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import { areaOf, type Box, overlapOf, viewOf, wholeOf } from '../../shared/geometry';
import { frameOf } from '../eval/paper/strips';
import type { Services } from '../eval/services';
import { directType } from '../media/playback';
import { probeWarnings } from '../media/probe';
import { withChoicesOf } from './handlers/files';

export type MediaBody = { type: string } & ({ path: string } | { bytes: Uint8Array<ArrayBuffer> });

const VIEWER_SIDE = 2048;

async function playable({ store, media, emit }: Services, id: number) {
  const file = store.datasets.mediaById(id);
  const video = await media.video(file.path);
  return {
    file,
    video,
    body: await media.playable(video, (share) => emit({ type: 'progress', work: `convert:${id}`, share })),
  };
}

/** Resolves once the video can be played, which for some codecs is after its conversion. */
export async function videoFacts(services: Services, id: number): Promise<VideoFacts> {
  const { file, video } = await playable(services, id);
  const { times, duration, width, height, codec } = video.probe;
  return {
    times,
    duration,
    width,
    height,
    codec,
    converted: !directType(video.probe),
    fingerprint: video.fingerprint,
    warnings: probeWarnings(video.probe, file.name),
  };
}

export async function pictureFacts({ store, media }: Services, id: number): Promise<Outputs['media.picture']> {
  const { width, height, fingerprint, animated } = await media.pictures.open(store.datasets.mediaById(id).path);
  return { width, height, fingerprint, animated };
}

async function viewerPicture({ store, media }: Services, id: number, part: number[]): Promise<Buffer | undefined> {
  const file = await media.pictures.open(store.datasets.mediaById(id).path);
  const box = part.length === 4 ? overlapOf(part as Box, wholeOf(file)) : wholeOf(file);
  if (areaOf(box) === 0) return undefined;
  return (await media.pictures.get({ path: file.path, maxSide: VIEWER_SIDE, view: viewOf(box, VIEWER_SIDE) })).jpeg;
}

function sentPicture(services: Services, id: number, [call = 0, position = 0]: number[]) {
  const { store, media } = services;
  const saved = store.calls.byId(call);
  const picture = saved && sentWith(saved)[position];
  // A frame that has left the cache is drawn again, from its gaze file too.
  return (
    picture &&
    withChoicesOf(services, () => media.resend(store.datasets.mediaById(id).path, picture.sent, picture.place))
  );
}

/**
 * `/media/video/<id>`; `/media/picture/<id>`, with `/<x1>/<y1>/<x2>/<y2>` for a part in full detail;
 * `/media/frame/<id>/<index>` for one frame of a video; or
 * `/media/sent/<id>/<call>/<position>` for a picture that a model was sent.
 */
export async function resolveMedia(services: Services, pathname: string): Promise<MediaBody> {
  const [, kind, numbers] = /^\/media\/(video|picture|sent|frame)\/(\d+(?:\/\d+)*)$/.exec(pathname) ?? [];
  const [id = 0, ...rest] = numbers?.split('/').map(Number) ?? [];
  if (kind === 'video') return (await playable(services, id)).body;
  const draw = kind === 'sent' ? sentPicture : kind === 'frame' ? frameOf : viewerPicture;
  const jpeg = kind && (await draw(services, id, rest));
  if (!jpeg) throw new AppError('not-found', `There is nothing at ${pathname}.`);
  // Copied, because sharp's WebAssembly build returns views of shared memory, which cannot cross to another process.
  return { type: 'image/jpeg', bytes: new Uint8Array(jpeg) };
}
