// A battle's video id says when it stands for a window or a picture, so that every battle file and pack keeps that.
import type { ItemMedia } from '../items';

export type ArenaClip = Pick<ItemMedia, 'kind' | 'start' | 'end'>;

const PICTURE = /(?:\.(?:jpe?g|png|webp|gif|bmp|tiff?|avif)|#picture)$/i;
/** As in a media fragment of the web: `talk.mp4#t=10,20`. */
const WINDOW = /#t=(\d+(?:\.\d+)?)(?:,(\d+(?:\.\d+)?))?$/;

export function clipId({ name, kind, start, end }: ItemMedia): string {
  if (kind === 'image') return PICTURE.test(name) ? name : `${name}#picture`;
  const seconds = (time = 0) => Number(Math.max(0, time).toFixed(3));
  const isPlain = !start && end === undefined && !PICTURE.test(name);
  return isPlain ? name : `${name}#t=${seconds(start)}${end === undefined ? '' : `,${seconds(end)}`}`;
}

export function clipOf(videoId: string): ArenaClip {
  const [, start, end] = WINDOW.exec(videoId) ?? [];
  if (start === undefined) return { kind: PICTURE.test(videoId) ? 'image' : 'video' };
  return { kind: 'video', start: Number(start), end: end === undefined ? undefined : Number(end) };
}

/** The name of the file behind it. */
export const withoutClip = (videoId: string): string => videoId.replace(WINDOW, '').replace(/#picture$/, '');
