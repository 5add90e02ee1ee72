// The demo arena's videos: one shape each, making a few moves in turn, with a narrator's subtitles.
import { join } from 'node:path';
import type { Actor, Shot } from './draw';
import { BLUE, GREEN, PURPLE, RED, YELLOW } from './scenes';

export const STORY_RATE = 12;

type Pose = [x: number, y: number, radius: number];

export interface Story {
  id: string;
  topic: string;
  seconds: number;
  lines: string[];
  shot(time: number): Shot;
}

/** Goes from pose to pose, taking `pace` seconds over each move. */
function story(
  id: string,
  topic: string,
  look: Pick<Actor, 'shape' | 'colour'>,
  pace: number,
  poses: Pose[],
  lines: string[],
): Story {
  const moves = poses.length - 1;
  const shot = (time: number): Shot => {
    const move = Math.min(moves - 1, Math.floor(time * moves));
    const [from, to] = [poses[move], poses[move + 1]] as [Pose, Pose];
    const [x = 0, y = 0, radius = 0] = from.map(
      (value, index) => value + ((to[index] as number) - value) * (time * moves - move),
    );
    return { actors: [{ ...look, x, y, radius }] };
  };
  return { id, topic, seconds: pace * moves, lines, shot };
}

export const STORIES: Story[] = [
  story(
    'lap',
    'paths',
    { shape: 'ball', colour: RED },
    2,
    [
      [0.15, 0.75, 0.1],
      [0.85, 0.75, 0.1],
      [0.85, 0.25, 0.1],
      [0.15, 0.25, 0.1],
    ],
    ['And off it goes.', 'A sharp turn here.', 'Now for the home stretch.'],
  ),
  story(
    'gust',
    'paths',
    { shape: 'kite', colour: YELLOW },
    2,
    [
      [0.8, 0.75, 0.12],
      [0.8, 0.2, 0.12],
      [0.25, 0.2, 0.12],
      [0.25, 0.7, 0.12],
    ],
    ['The wind picks up.', 'It holds steady.', 'And then it drops.'],
  ),
  story(
    'crate',
    'paths',
    { shape: 'box', colour: BLUE },
    3,
    [
      [0.85, 0.72, 0.11],
      [0.15, 0.72, 0.11],
      [0.75, 0.72, 0.11],
    ],
    ['One delivery, on its way.', 'Wrong address.'],
  ),
  story(
    'breath',
    'sizes',
    { shape: 'ball', colour: PURPLE },
    2,
    [
      [0.3, 0.5, 0.07],
      [0.3, 0.5, 0.24],
      [0.3, 0.5, 0.08],
      [0.8, 0.5, 0.08],
    ],
    ['Breathe in.', 'Breathe out.', 'And on with the day.'],
  ),
  story(
    'seed',
    'sizes',
    { shape: 'ball', colour: GREEN },
    3,
    [
      [0.6, 0.15, 0.06],
      [0.6, 0.7, 0.06],
      [0.6, 0.7, 0.24],
    ],
    ['Autumn.', 'Spring.'],
  ),
];

/** Without an extension. A video's folder is its topic. */
export const storyPath = (folder: string, { topic, id }: Story): string => join(folder, topic, id);

export function subtitleFile({ lines, seconds }: Story): string {
  const stamp = (index: number, less = 0) =>
    `00:00:${((index * seconds) / lines.length - less).toFixed(3).padStart(6, '0').replace('.', ',')}`;
  return lines.map((line, index) => `${index + 1}\n${stamp(index)} --> ${stamp(index + 1, 0.3)}\n${line}\n`).join('\n');
}
