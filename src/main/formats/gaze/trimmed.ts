import type { GazeSample } from '../../../shared/gaze';

/**
 * With trim marks set, Pupil Player exports only that part of the video, but goes on numbering frames as in the whole
 * recording. Gives the number that the exported video's first frame has, or 0 if the video is the whole recording's.
 * `spare` is how many of the video's frames the gaze does not span.
 */
export function trimmedStart(samples: GazeSample[], videoFrames: number): { first: number; spare: number } {
  let [first, last] = [Number.POSITIVE_INFINITY, -1];
  for (const { frame } of samples)
    if (frame !== undefined) [first, last] = [Math.min(first, frame), Math.max(last, frame)];
  const pastEnd = last + 1 - videoFrames;
  const spare = videoFrames - (last - first + 1);
  // A video may lack its last frame, so running past the end by less than the gaze leaves uncovered shows nothing.
  return spare >= -1 && pastEnd > Math.max(0, spare) ? { first, spare } : { first: 0, spare: 0 };
}
