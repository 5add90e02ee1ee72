// The demo's gaze clips, in StreamGaze's layout: someone looks at three of four shapes in turn.
import { join } from 'node:path';
import { letter } from '../../shared/items';
import { TASKS } from '../benchmarks/streamgaze/tasks';
import { writeWhole } from '../formats/write';
import type { Actor, Rgb, Shot } from './draw';
import { BLUE, PURPLE, YELLOW } from './scenes';

export const GAZE_SECONDS = 16;
export const GAZE_RATE = 6;
const LOOK_SECONDS = 4;
/** The last shape comes into view at this time, and is looked at last. */
const ARRIVAL = 9;
const TRACKER_RATE = 30;

const ORANGE: Rgb = [255, 120, 10];
type Thing = Actor & { name: string };
const thing = (name: string, shape: Actor['shape'], colour: Rgb, x: number, y: number): Thing => ({
  name,
  shape,
  colour,
  x,
  y,
  radius: 0.11,
});

/** In the order in which they are looked at. */
const WALKS: Record<string, Thing[]> = {
  meadow: [
    thing('yellow kite', 'kite', YELLOW, 0.16, 0.3),
    thing('blue box', 'box', BLUE, 0.82, 0.72),
    thing('purple ball', 'ball', PURPLE, 0.46, 0.6),
    thing('orange ball', 'ball', ORANGE, 0.8, 0.22),
  ],
  ridge: [
    thing('purple box', 'box', PURPLE, 0.2, 0.74),
    thing('orange kite', 'kite', ORANGE, 0.55, 0.38),
    thing('blue ball', 'ball', BLUE, 0.86, 0.7),
    thing('yellow ball', 'ball', YELLOW, 0.14, 0.22),
  ],
};

export const GAZE_CLIPS = Object.entries(WALKS).map(([id, things]) => ({
  file: join('videos/original_video', `${id}.mp4`),
  shot: (time: number): Shot => ({ actors: time * GAZE_SECONDS >= ARRIVAL ? things : things.slice(0, -1) }),
}));

function gazeTable(things: Thing[]): string {
  const rows = Array.from({ length: GAZE_SECONDS * TRACKER_RATE }, (_, sample) => {
    const time = sample / TRACKER_RATE;
    const { x, y } = things[Math.floor(time / LOOK_SECONDS)] as Thing;
    return `${time.toFixed(4)},${(x + 0.012 * Math.sin(5 * time)).toFixed(4)},${(y + 0.02 * Math.cos(3.1 * time)).toFixed(4)}`;
  });
  return `time,x,y\n${rows.join('\n')}\n`;
}

function questionsOn(things: Thing[]): Record<(typeof TASKS)[number], object[]> {
  const [a, b, c, d] = things.map(({ name }) => name) as [string, string, string, string];
  const choice = (time: number, question: string, truth: string, others: string[]) => {
    const position = (time + question.length + truth.length) % 4;
    const options = others.toSpliced(position, 0, truth).map((text, index) => `${letter(index)}. ${text}`);
    return { question, time_stamp: `00:${String(time).padStart(2, '0')}`, options, answer: letter(position) };
  };
  const atEachLook = (question: string, say: (name: string) => string) =>
    [a, b, c, d].map((name, look, all) =>
      choice(look * LOOK_SECONDS + 3, question, say(name), all.toSpliced(look, 1).map(say)),
    );
  const alert = (question: string, target: string, from: number) => ({
    ...{ question, target_object: target, time_stamp: '00:00', first_appearance: `00:0${from}` },
    test_info: [3, 6, 10, 14].map((time) => ({
      realtime: `00:${String(time).padStart(2, '0')}`,
      type: Number(time >= from),
    })),
  });
  return {
    past_scene_recall: [choice(7, 'Which of these was not in view so far?', d, [a, b, c])],
    past_object_transition_prediction: [
      choice(7, 'Which new object will the user look at next?', c, [a, b, 'white cloud']),
    ],
    past_gaze_sequence_matching: [
      choice(11, 'In what order did the user look at things?', `${a}, ${b}, ${c}`, [
        `${b}, ${a}, ${c}`,
        `${c}, ${b}, ${a}`,
        `${a}, ${c}, ${b}`,
      ]),
    ],
    past_non_fixated_object_identification: [
      choice(11, 'Which object was in view, though the user never looked at it?', d, [a, b, c]),
    ],
    present_object_identification_easy: [
      choice(3, 'What is the user looking at now?', a, [d, 'green cone', 'white cloud']),
    ],
    present_object_identification_hard: atEachLook('Which of these is the user looking at now?', (name) => name),
    present_object_attribute_recognition: atEachLook(
      'What colour is the thing that the user is looking at?',
      (name) => name.split(' ')[0] as string,
    ),
    present_future_action_prediction: atEachLook(
      'What is the user about to do?',
      (name) => `reach for the ${name}`,
    ).slice(0, 2),
    proactive_gaze_triggered_alert: [alert(`Alert me when I look at the ${c}.`, c, 2 * LOOK_SECONDS)],
    proactive_object_appearance_alert: [alert(`Alert me when the ${d} appears.`, d, ARRIVAL)],
  };
}

export function writeGazeFiles(folder: string): void {
  for (const [id, things] of Object.entries(WALKS)) writeWhole(join(folder, 'gaze', `${id}.csv`), gazeTable(things));
  for (const task of TASKS) {
    const entries = Object.entries(WALKS).map(([id, things]) => ({
      response_time: `[00:00 - 00:${GAZE_SECONDS}]`,
      video_path: `${id}.mp4`,
      questions: questionsOn(things)[task],
    }));
    writeWhole(join(folder, 'qa', `${task}.json`), JSON.stringify(entries, null, 2));
  }
}
