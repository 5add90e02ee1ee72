import { join } from 'node:path';
import { jsonLines, write } from './files';

/** Twenty questions, each on a video of its own that is not there. Each holds its number, and each key is A. */
export function checkpointQuiz(folder: string): string {
  const rows = Array.from({ length: 20 }, (_, id) => ({
    id,
    media: `${id}.mp4`,
    question: `Question ${id}?`,
    options: ['x', 'y'],
    answer: 'A',
  }));
  return write(join(folder, 'quiz.jsonl'), jsonLines(rows));
}
