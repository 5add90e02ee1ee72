// Decides whether Chromium can show a video as it is.
import { needsCopy } from './corrections';
import type { Probe } from './probe';

const PLAYABLE_VIDEO = ['h264', 'vp8', 'vp9', 'av1'];
const PLAYABLE_AUDIO = [null, 'aac', 'mp3', 'opus', 'vorbis', 'flac'];
const CONTAINER_TYPES: Record<string, string> = { mov: 'video/mp4', matroska: 'video/webm' };
export const COPY_MAX_SIDE = 1920;

/**
 * The media type under which the file plays as it is, or undefined. Chromium gives no error for a codec that it lacks,
 * only no picture, so this goes by the probe. A file whose clock does not start at 0 is copied too: browsers differ on
 * where its time starts.
 */
export function directType(probe: Probe): string | undefined {
  const decodable =
    PLAYABLE_VIDEO.includes(probe.codec) &&
    /^yuvj?420p$/.test(probe.pixelFormat) &&
    PLAYABLE_AUDIO.includes(probe.audioCodec) &&
    !needsCopy(probe) &&
    !probe.playerMisreads;
  return decodable && probe.origin === 0 && !probe.counted && probe.cutShortOf === null
    ? CONTAINER_TYPES[probe.container]
    : undefined;
}
