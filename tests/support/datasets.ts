// Small datasets, written for the tests.
import { join } from 'node:path';
import { jsonLines, write } from './files';
import { numberedVideo } from './videos';

/** `count` choice questions on one video. Each holds its number, and each key is A. */
export function choiceDataset(folder: string, count: number): string {
  numberedVideo(join(folder, 'clip.mp4'), { frames: 40 });
  const rows = Array.from({ length: count }, (_, n) => ({
    id: `q${n}`,
    media: 'clip.mp4',
    question: `Question ${n}?`,
    options: ['left', 'right'],
    answer: 'A',
  }));
  return write(join(folder, 'quiz.jsonl'), jsonLines(rows));
}

export const numberOf = ({ text }: { text: string }): number => Number(/Question (\d+)\?/.exec(text)?.[1]);

function questions(truth: 'left' | 'right') {
  const left = truth === 'left';
  const facts =
    "Information A: {'subject': 'cart', 'direction': 'rolling right'}\nInformation B: {'subject': 'cart', 'direction': 'rolling left'}";
  return {
    'multi-choice': [
      {
        question: 'Where does the cart go?\nA. rolling left\nB. rolling right\nC. nowhere',
        answer: left ? 'A. rolling left' : 'B. rolling right',
        note: 'kept',
      },
    ],
    // As in the real files, the questions swap places while the keys stay put.
    yes_no: [truth, left ? 'right' : 'left'].map((side, place) => ({
      question: `Is the cart rolling ${side}?`,
      answer: place ? 'no' : 'yes',
    })),
    caption_matching: [
      {
        question: 'Which fits?\nOption 1: The cart rolls left.\nOption 2: The cart rolls right.',
        answer: left ? 'Option 1: The cart rolls left.' : 'Option 2: The cart rolls right.',
      },
    ],
    // Its letters differ from the multi-choice question's on purpose.
    captioning: [
      {
        question: `Write a caption.\n${facts}\nGenerated Caption:`,
        answer: left ? 'B. rolling left' : 'A. rolling right',
      },
    ],
  };
}

/**
 * A TempCompass folder: the pair `900` and `900_reverse`, whose frames are numbered from 0 and from 100, then `17`,
 * whose video is missing. Fifteen items in all.
 */
export function tempCompassFolder(folder: string): string {
  const videos = [
    ['900', 'left'],
    ['900_reverse', 'right'],
    ['17', 'left'],
  ] as const;
  for (const task of ['multi-choice', 'yes_no', 'caption_matching', 'captioning'] as const) {
    const members = videos.map(([id, truth]) => `"${id}": ${JSON.stringify({ direction: questions(truth)[task] })}`);
    write(join(folder, 'questions', `${task}.json`), `{\n${members.join(',\n')}\n}`);
  }
  write(
    join(folder, 'meta_info.json'),
    Object.fromEntries(videos.map(([id]) => [id, { eval_dim: { direction: { type: 'object motion' } } }])),
  );
  numberedVideo(join(folder, 'videos/900.mp4'), { frames: 50 });
  numberedVideo(join(folder, 'videos/900_reverse.mp4'), { frames: 50, from: 100 });
  return folder;
}
