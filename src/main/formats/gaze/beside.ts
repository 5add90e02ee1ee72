import { basename, dirname, extname, join } from 'node:path';
import { isFile } from '../source';
import { GAZE_EXTENSIONS } from './read';

/** The gaze file in `folder` that bears a video's name. */
export function gazeFileIn(folder: string, video: string): string | undefined {
  return [basename(video, extname(video)), basename(video)]
    .flatMap((stem) => [...GAZE_EXTENSIONS.map((ending) => `${stem}.${ending}`), `${stem}_gaze_2d.csv`])
    .map((name) => join(folder, name))
    .find(isFile);
}

/** In a `gaze/` folder up to two levels above the video, as in StreamGaze's layout, or else next to it. */
export function gazeBeside(video: string): string | undefined {
  return ['gaze', '../gaze', '../../gaze', '.']
    .map((folder) => gazeFileIn(join(dirname(video), folder), video))
    .find(Boolean);
}
