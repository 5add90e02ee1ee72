// What a run will ask for, video by video, and which videos to decode before it does.
import type { MediaRequest } from './request';

/** Enough for hundreds of short clips to share a few ffmpegs. */
const FRAMES_AHEAD = 3072;
/** A generous size for a frame as JPEG, in bytes for each pixel of a square on its long side. */
const BYTES_PER_PIXEL = 0.2;

interface Entry {
  /** Empty once their frames have been ordered. */
  requests: MediaRequest[];
  place: number;
  /** The frames and bytes that the run wants up to and including this entry, at most. */
  frames: number;
  bytes: number;
}

const passOf = ({ maxSide, overlay, path }: MediaRequest): string => `${maxSide} ${overlay?.source.path} ${path}`;

export const samplingOf = ({ start, end, frames, perSecond, fps, spacing }: MediaRequest): string =>
  [start, end, frames, perSecond, fps, spacing].join();

export const decodedBytes = ({ frames, maxSide }: MediaRequest): number => frames * maxSide ** 2 * BYTES_PER_PIXEL;

export class ReadAhead {
  private readonly entries: Entry[] = [];
  private readonly byPass = new Map<string, Entry>();
  private reached = 0;
  /** A run whose frames are all cached looks at no video before its turn. */
  private decoding = false;

  /** `room` is how much of the cache the frames that are not yet asked for may fill. */
  constructor(
    planned: MediaRequest[],
    private readonly room: number,
  ) {
    let [frames, bytes] = [0, 0];
    const videos = planned.filter((request) => request.kind === 'video');
    for (const [pass, all] of Map.groupBy(videos, passOf)) {
      const requests = [...new Map(all.map((request) => [samplingOf(request), request])).values()];
      for (const request of requests) {
        frames += request.frames;
        bytes += decodedBytes(request);
      }
      const entry = { requests, place: this.entries.length, frames, bytes };
      this.entries.push(entry);
      this.byPass.set(pass, entry);
    }
  }

  /** The planned requests that one decode can serve along with this one. Each is given out once. */
  take(request: MediaRequest): MediaRequest[] {
    this.decoding = true;
    return this.byPass.get(passOf(request))?.requests.splice(0) ?? [];
  }

  /** A request for each video that should be begun now that the run has come to `request`. They come in batches. */
  after(request: MediaRequest): MediaRequest[] {
    const current = this.byPass.get(passOf(request));
    if (!current || !this.decoding) return [];
    this.reached = Math.max(this.reached, current.place);
    const framesAhead = () => (this.entries[this.reached] as Entry).frames - current.frames;
    if (framesAhead() > FRAMES_AHEAD / 2) return [];
    const due: MediaRequest[] = [];
    while (framesAhead() < FRAMES_AHEAD) {
      const next = this.entries[this.reached + 1];
      if (!next || next.bytes - current.bytes > this.room) break;
      due.push(...next.requests.slice(0, 1));
      this.reached += 1;
    }
    return due;
  }
}
