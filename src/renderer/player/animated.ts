import { useQueries } from '@tanstack/react-query';
import type { Box } from '../../shared/geometry';
import { apiQuery } from '../api/queries';

interface Shown {
  mediaId: number;
  kind: 'video' | 'image';
  target?: Box;
  onDraw?: unknown;
}

/** An animated picture is played as a video, as a model is sent its frames. One with a target to find stays a picture. */
export function useAnimated<T extends Shown>(clips: T[]): T[] {
  const mayMove = (clip: T) => clip.kind === 'image' && !clip.target && !clip.onDraw;
  const pictures = useQueries({
    queries: clips.map((clip) => ({ ...apiQuery('media.picture', { id: clip.mediaId }), enabled: mayMove(clip) })),
  });
  return clips.map((clip, index) =>
    mayMove(clip) && pictures[index]?.data?.animated ? { ...clip, kind: 'video' } : clip,
  );
}
