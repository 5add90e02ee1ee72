// A dataset with a question of each richer kind: several media, a number, time spans and a box.
import { join } from 'node:path';
import { jsonLines, write } from './files';
import { canvas } from './pictures';
import { numberedVideo } from './videos';

export const RICH_ROWS = [
  {
    id: 'two',
    media: ['a.mp4', 'b.mp4', 'p.png'],
    question: 'Which is longer?',
    options: ['Video 1', 'Video 2'],
    answer: 'B',
  },
  { id: 'count', media: 'a.mp4', question: 'How many?', answer: 20, answer_type: 'number' },
  { id: 'span', media: 'b.mp4', question: 'When it turns', answer: [[1, 3]], framejudge: { evidenceSpans: [[4, 5]] } },
  { id: 'box', media: 'p.png', question: 'Where is it?', answer: [100, 100, 300, 200] },
];

/** a.mp4 lasts 3 s, with frames numbered from 0, and b.mp4 6 s, from 100. The picture is 640 x 480. */
export async function richDataset(folder: string, rows: object[] = RICH_ROWS): Promise<string> {
  numberedVideo(join(folder, 'a.mp4'), { frames: 30 });
  numberedVideo(join(folder, 'b.mp4'), { frames: 60, from: 100 });
  write(join(folder, 'p.png'), await canvas(640, 480, 'teal').png().toBuffer());
  return write(join(folder, 'rich.jsonl'), jsonLines(rows));
}
