// What stands for a media part in a request key. Keys are stored with paid replies, so an existing one must not change.
import { fingerprintOf } from './fingerprint';
import { overlayKey } from './gaze-track';
import type { MediaRequest } from './request';

/** The request with its file's content in place of its path. `asFile`: the model is handed a file instead of frames. */
export type MediaKey = (request: MediaRequest, asFile: boolean) => Promise<unknown[]>;

export async function mediaKey(request: MediaRequest): Promise<unknown[]> {
  const { path, kind, url, maxSide, view, frames, start, end, perSecond, subtitles, spacing, overlay } = request;
  const content = [url ?? (await fingerprintOf(path)), maxSide];
  if (kind === 'image') return view ? [...content, view] : content;
  const sampling = [
    frames,
    start ?? null,
    end ?? null,
    perSecond ?? false,
    subtitles ?? [],
    spacing ?? null,
    overlay ? await overlayKey(overlay) : null,
  ];
  return [...content, ...sampling, ...(request.shuffle ? ['shuffled'] : [])];
}
