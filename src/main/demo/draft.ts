// A draft question set on the demo's clips, with faults planted for validation and the shortcut audit to find.
import { join } from 'node:path';
import { writeWhole } from '../formats/write';
import { CLIPS } from './scenes';

interface Row {
  id: string;
  clip: string;
  question: string;
  options: string[];
  answer: string;
  group?: string;
  end?: number;
}

/** Each reversed pair's question, which needs the frames and their order. */
const SOUND: Row[] = CLIPS.filter(({ id }) => /^(?:ball|kite|box|balloon|dawn)(?:_reverse)?$/.test(id)).map(
  ({ id, topic, truth }, index) => {
    const by = Math.floor(index / 2) % topic.values.length;
    return {
      ...{ id, clip: id, group: id.replace('_reverse', ''), question: topic.questions[0] as string },
      options: [...topic.values.slice(by), ...topic.values.slice(0, by)],
      answer: topic.values[truth] as string,
    };
  },
);

const PLANTED: Row[] = [
  {
    id: 'planted-no-video',
    clip: 'bounce',
    question: 'How does the bouncing ball travel?',
    options: ['in a circle', 'in a straight line', 'by bouncing'],
    answer: 'C',
  },
  {
    id: 'planted-one-frame',
    clip: 'orbit',
    question: 'What colour is the ball?',
    options: ['red', 'blue', 'green'],
    answer: 'B',
  },
  {
    id: 'planted-any-order',
    clip: 'ball_box_1',
    question: 'What joins the red ball at some point?',
    options: ['a yellow kite', 'a green ball', 'a blue box'],
    answer: 'C',
  },
  {
    id: 'planted-wrong-key',
    clip: 'race_concat_0',
    question: 'Which way do the two balls go?',
    options: ['to the right', 'to the left'],
    answer: 'B',
  },
  {
    id: 'planted-repeated-option',
    clip: 'kite',
    question: 'What does the wind do to the kite?',
    options: ['pushes it down', 'Pushes it down', 'lifts it up'],
    answer: 'C',
  },
  {
    id: 'planted-late',
    clip: 'balloon_reverse',
    question: 'What has the purple ball done by then?',
    options: ['kept its size', 'grown larger', 'become smaller'],
    answer: 'C',
    end: 12,
  },
  { ...(SOUND[1] as Row), id: 'planted-repeat' },
];

export const DRAFT_FILE = 'demo-draft.jsonl';

/** `folder` lies beside the one named `demo`, whose videos it uses. */
export function writeDraft(folder: string, demo: string): void {
  const line = ({ clip, ...row }: Row) => `${JSON.stringify({ ...row, media: `../${demo}/videos/${clip}.mp4` })}\n`;
  writeWhole(join(folder, DRAFT_FILE), [...SOUND, ...PLANTED].map(line).join(''));
}
