// A StreamGaze folder and gaze for numbered videos, with the means to find the dot in a picture.
import { join } from 'node:path';
import sharp from 'sharp';
import { TASKS } from '../../src/main/benchmarks/streamgaze/tasks';
import { write } from './files';
import { numberedVideo } from './videos';

export const SIZE = { width: 640, height: 360 };
export const SCALE = `scale=${SIZE.width}:${SIZE.height}:flags=neighbor,setsar=1`;

/** Far from the last frame's, so that a dot on the wrong frame cannot pass. Every seventh frame is untracked. */
export const gazeAt = (frame: number): [number, number] | null =>
  frame % 7 === 3 ? null : [0.1 + ((frame * 0.371) % 0.8), 0.1 + ((frame * 0.233) % 0.8)];

/** Two samples in each frame, whose mean is `gazeAt`. */
export function gazeTable(times: number[]): string {
  const rows = times.flatMap((time, frame) =>
    [-1, 1].map((side) => {
      const [x, y] = gazeAt(frame) ?? [];
      return `${time + 0.01 + 0.005 * side},${x === undefined ? '' : x + 0.05 * side},${y ?? ''}`;
    }),
  );
  return `time,x,y\n${rows.join('\n')}\n`;
}

/** The centre of the green pixels, or null. */
export async function dotOn(picture: Buffer): Promise<[number, number] | null> {
  const { data, info } = await sharp(picture).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  let [x, y, found] = [0, 0, 0];
  for (let at = 0; at < info.width * info.height; at++) {
    const [r = 0, g = 0, b = 0] = data.subarray(3 * at, 3 * at + 3);
    if (g > 150 && r < 110 && b < 110)
      [x, y, found] = [x + (at % info.width) + 0.5, y + Math.floor(at / info.width) + 0.5, found + 1];
  }
  return found > 8 ? [x / found, y / found] : null;
}

/** How far a dot is from the gaze of `frame`, in pixels of the video. 0 where both are absent. */
export function missBy(dot: [number, number] | null, frame: number, scale = 1): number {
  const gaze = gazeAt(frame);
  if (!dot || !gaze) return !dot && !gaze ? 0 : Number.POSITIVE_INFINITY;
  return Math.hypot(dot[0] / scale - gaze[0] * SIZE.width, dot[1] / scale - gaze[1] * SIZE.height);
}

/**
 * All ten tasks on `walk.mp4` (80 s at 2 frames a second, with raw gaze), asked at 70 s; the alerts have a no at 5 s and a
 * yes at 20 s. The first task has a second entry, on a video that is missing.
 */
export function streamGazeFolder(folder: string): string {
  const root = join(folder, 'dataset');
  numberedVideo(join(root, 'videos/original_video/walk.mp4'), { frames: 160, rate: '2', filter: SCALE });
  write(join(root, 'gaze/walk.csv'), gazeTable(Array.from({ length: 160 }, (_, frame) => frame / 2)));
  for (const task of TASKS) {
    const alert = {
      question: `Alert: ${task}`,
      time_stamp: '00:00',
      target_object: 'cup',
      test_info: [
        { realtime: '00:05', type: 0 },
        { realtime: 20, type: 1 },
      ],
    };
    const choice = {
      question: `Which, in ${task}?`,
      time_stamp: '01:10',
      options: ['A. cup', 'B. plate'],
      answer: 'B',
    };
    const entry = {
      response_time: '[00:00 - 01:20]',
      video_path: '/their/disk/walk.mp4',
      questions: [task.startsWith('proactive') ? alert : choice],
    };
    write(
      join(root, 'qa', `${task}.json`),
      task === TASKS[0] ? [entry, { ...entry, video_path: 'gone.mp4' }] : [entry],
    );
  }
  return folder;
}
