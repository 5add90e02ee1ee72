// What the page's media addresses stand for. They hold ids only, never paths.
import type { VideoFacts } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import type { Services } from '../benchmarks/services';
import { directType } from '../media/playback';
import { probeWarnings } from '../media/probe';

export type MediaBody = { type: string } & ({ path: string } | { bytes: Uint8Array<ArrayBuffer> });

const VIEWER_SIDE = 4096;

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

/** `/media/video/<id>`, `/media/picture/<id>`, or `/media/sent/<id>/<call>/<position>` for a picture that a model was sent. */
export async function resolveMedia(services: Services, pathname: string): Promise<MediaBody> {
  const { store, media } = services;
  const [, kind, id, call, position] = /^\/media\/(video|picture|sent)\/(\d+)(?:\/(\d+)\/(\d+))?$/.exec(pathname) ?? [];
  if (kind === 'video') return (await playable(services, Number(id))).body;
  // Positions run through all of a call's pictures.
  const pictures = (kind === 'sent' ? (store.calls.byId(Number(call))?.media ?? []) : []).flatMap((own) =>
    Array.from({ length: own.frames.length || 1 }, (_, place) => ({ own, place })),
  );
  const sent = pictures[Number(position)];
  if (!sent && kind !== 'picture') throw new AppError('not-found', `There is nothing at ${pathname}.`);
  const { path } = store.datasets.mediaById(Number(id));
  const jpeg = sent
    ? await media.resend(path, sent.own, sent.place)
    : (await media.pictures.get({ path, maxSide: VIEWER_SIDE })).jpeg;
  // Copied, because sharp's WebAssembly build returns views of shared memory, which cannot cross to another process.
  return { type: 'image/jpeg', bytes: new Uint8Array(jpeg) };
}
