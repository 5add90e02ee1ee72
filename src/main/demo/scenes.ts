// The demo's clips with their truth, named as TempCompass names its conflicting sets.
import { type Actor, mix, type Rgb, type Shot } from './draw';

/** What can be asked about one aspect of a clip. Without a `subject`, each value is a whole clause. */
export interface Topic {
  aspect: string;
  type: string;
  subject?: string;
  questions: string[];
  values: string[];
}

export interface Clip {
  id: string;
  /** The picture at a moment from 0 to 1. */
  shot(time: number): Shot;
  topic: Topic;
  /** The place of the true value. The first two or three values are the truths of the set's members. */
  truth: number;
}

export const RED: Rgb = [235, 60, 52];
export const BLUE: Rgb = [36, 104, 240];
export const YELLOW: Rgb = [250, 196, 24];
export const GREEN: Rgb = [40, 186, 70];
export const PURPLE: Rgb = [160, 50, 230];

const actor = (shape: Actor['shape'], colour: Rgb, x: number, y: number, radius = 0.11): Actor => ({
  shape,
  colour,
  x,
  y,
  radius,
});
const alone = (...look: Parameters<typeof actor>): Shot => ({ actors: [actor(...look)] });

function reversible(id: string, topic: Topic, shot: Clip['shot']): Clip[] {
  return [
    { id, topic, truth: 0, shot },
    { id: `${id}_reverse`, topic, truth: 1, shot: (time) => shot(1 - time) },
  ];
}

function direction(subject: string, values: string[], type = 'object motion'): Topic {
  return {
    aspect: 'direction',
    type,
    subject,
    values,
    questions: [`Which way is ${subject} going?`, `What best describes the motion of ${subject}?`],
  };
}

function attribute(subject: string, type: string, values: string[]): Topic {
  return {
    aspect: 'attribute_change',
    type,
    subject,
    values,
    questions: [`How does ${subject} change?`, `What happens to ${subject} over the clip?`],
  };
}

const [RIGHT, LEFT, UP, DOWN] = ['moving to the right', 'moving to the left', 'rising', 'sinking'];

const SPEED: Topic = {
  aspect: 'speed',
  type: 'relative speed',
  questions: ['How do the speeds of the two balls compare?', 'What can be said of the race?'],
  values: ['both balls move at the same speed', 'the top ball moves faster', 'the bottom ball moves faster'],
};

const ORDER: Topic = {
  aspect: 'order',
  type: 'order',
  questions: ['In what order do the shapes appear?', 'Which account of the clip is true?'],
  values: [
    'the red ball and the blue box appear at the same time',
    'the red ball appears before the blue box',
    'the blue box appears before the red ball',
  ],
};

const ACTION: Topic = {
  aspect: 'action',
  type: 'fine-grained action',
  subject: 'the ball',
  questions: ['What is the ball doing?', 'How does the ball travel?'],
  values: ['bouncing along the ground', 'flying in a circle', 'gliding in a straight line'],
};

function race(truth: number, top: number, bottom: number): Clip {
  const lane = (y: number, pace: number, time: number) => actor('ball', RED, 0.1 + 0.4 * pace * time, y, 0.07);
  return {
    id: `race_concat_${truth}`,
    topic: SPEED,
    truth,
    shot: (time) => ({ stacked: true, actors: [lane(0.36, top, time), lane(0.86, bottom, time)] }),
  };
}

function entrance(truth: number, ballAt: number, boxAt: number): Clip {
  const size = (time: number, from: number) => 0.14 * Math.min(1, (time - from) / 0.12);
  const shot = (time: number) => ({
    actors: [
      actor('ball', RED, 0.32, 0.66, size(time, ballAt)),
      actor('box', BLUE, 0.68, 0.66, size(time, boxAt)),
    ].filter(({ radius }) => radius > 0),
  });
  return { id: `ball_box_${truth}`, topic: ORDER, truth, shot };
}

export const CLIPS: Clip[] = [
  ...reversible('ball', direction('the red ball', [RIGHT, LEFT, UP, DOWN]), (t) =>
    alone('ball', RED, 0.14 + 0.72 * t, 0.72),
  ),
  ...reversible('kite', direction('the yellow kite', [UP, DOWN, LEFT, RIGHT]), (t) =>
    alone('kite', YELLOW, 0.6, 0.78 - 0.6 * t, 0.13),
  ),
  ...reversible('box', direction('the blue box', [LEFT, RIGHT, UP]), (t) => alone('box', BLUE, 0.8 - 0.7 * t, 0.72)),
  ...reversible(
    'pan',
    direction('the camera', ['panning to the right', 'panning to the left', 'tilting up'], 'camera motion'),
    (t) => ({
      ...alone('box', PURPLE, 0.82, 0.72),
      pan: 0.64 * t,
    }),
  ),
  ...reversible(
    'balloon',
    attribute('the purple ball', 'size & shape change', ['growing', 'shrinking', 'keeping its size']),
    (t) => alone('ball', PURPLE, 0.5, 0.45, 0.06 + 0.22 * t),
  ),
  ...reversible(
    'dawn',
    attribute('the scene', 'color & light change', ['getting brighter', 'getting darker', 'keeping the same light']),
    (t) => ({
      ...alone('kite', YELLOW, 0.3, 0.35, 0.13),
      light: 0.35 + 0.65 * t,
    }),
  ),
  ...reversible(
    'fruit',
    attribute('the fruit', 'color & light change', [
      'turning from green to red',
      'turning from red to green',
      'turning from blue to purple',
    ]),
    (t) => alone('ball', mix(GREEN, RED, t), 0.5, 0.62, 0.17),
  ),
  race(0, 1, 1),
  race(1, 2, 1),
  race(2, 1, 2),
  entrance(0, 0.3, 0.3),
  entrance(1, 0.05, 0.55),
  entrance(2, 0.55, 0.05),
  {
    id: 'bounce',
    topic: ACTION,
    truth: 0,
    shot: (t) => alone('ball', GREEN, 0.12 + 0.76 * t, 0.74 - 0.45 * Math.abs(Math.sin(2 * Math.PI * t)), 0.09),
  },
  {
    id: 'orbit',
    topic: ACTION,
    truth: 1,
    shot: (t) =>
      alone('ball', BLUE, 0.5 + 0.17 * Math.cos(2 * Math.PI * t), 0.45 + 0.3 * Math.sin(2 * Math.PI * t), 0.09),
  },
];
