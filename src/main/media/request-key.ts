// What stands for a media part in a request key. Keys are stored with paid replies, so a key changes only where the model
// would be shown something else.
import type { Overlay } from '../../shared/calls';
import { isWindowed } from './copies';
import { needsCopy, revisionOf } from './corrections';
import type { Video } from './frame-source';
import type { MediaRequest } from './request';

/** The request with its file's content in place of its path. `asFile`: the model is handed a file instead of frames. */
export type MediaKey = (request: MediaRequest, asFile: boolean) => Promise<unknown[]>;

interface MediaFacts {
  fingerprints: { of(path: string): Promise<string> };
  isMoving(request: MediaRequest): Promise<boolean>;
  video(path: string): Promise<Video>;
  overlayKey(video: Video, overlay: Overlay): Promise<string>;
}

export async function mediaKey(media: MediaFacts, request: MediaRequest, asFile: boolean): Promise<unknown[]> {
  const { path, kind, url, maxSide, view, frames, start, end, perSecond, subtitles, spacing, overlay } = request;
  const content = [url ?? (await media.fingerprints.of(path)), maxSide];
  if (kind === 'image' && (asFile || !(await media.isMoving(request)))) return view ? [...content, view] : content;
  const video = await media.video(path);
  const sampling = [
    frames,
    start ?? null,
    end ?? null,
    perSecond ?? false,
    subtitles ?? [],
    spacing ?? null,
    overlay ? await media.overlayKey(video, overlay) : null,
  ];
  const getsOriginal = asFile && !overlay && !isWindowed(video.probe, request) && !needsCopy(video.probe);
  const revision = getsOriginal ? undefined : revisionOf(video.probe);
  const { shuffle, fps, timestamps } = request;
  const more = [shuffle && 'shuffled', revision, fps && { fps }, timestamps && 'timestamps'];
  return [...content, ...sampling, ...more.filter(Boolean)];
}
