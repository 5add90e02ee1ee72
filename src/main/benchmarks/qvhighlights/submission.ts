// The authors' result file: a line for each query, with its ranked windows and a score for each clip.
import { z } from 'zod';
import { unreadable } from '../../../shared/items';
import { readSpans } from '../../../shared/reading/targets';
import type { Predictions } from '../../datasets/format';
import { modelOf } from '../../datasets/predictions';
import type { Benchmark } from '../../eval/benchmark';
import { Fields } from '../../formats/fields';
import { jsonLines } from '../../formats/json';
import { readRecords } from '../../formats/records';
import { holds, type Source } from '../../formats/source';

const WINDOWS = 'pred_relevant_windows';
const SALIENCY = 'pred_saliency_scores';
/** An imported reply is its windows, and then a line that begins with this. */
const SALIENCY_LINE = '\nSaliency: ';

export function saliencyIn(reply: string): number[] | undefined {
  const [, line] = reply.split(SALIENCY_LINE);
  return z.array(z.number()).safeParse(line?.split(' ').map(Number)).data;
}

export const withoutSaliency = (reply: string): string => reply.split(SALIENCY_LINE, 1)[0] ?? '';

export async function readSubmissions({ files }: Source): Promise<Predictions[]> {
  const found = files.filter((file) => /^jsonl?$/.test(file.extension) && holds(file, new RegExp(`"${WINDOWS}"`)));
  return Promise.all(
    found.map(async (file) => {
      const { rows, faults } = await readRecords(file, 'qid');
      const predictions = rows.map((row) => {
        const fields = new Fields(row);
        const [windows, saliency] = [fields.raw(WINDOWS), fields.raw(SALIENCY)];
        const prediction = windows
          ? JSON.stringify(windows) + (Array.isArray(saliency) ? SALIENCY_LINE + saliency.join(' ') : '')
          : null;
        return { id: String(fields.raw('qid')), prediction, place: row.place };
      });
      return { model: modelOf(file), path: file.path, rows: predictions, findings: faults.map(unreadable) };
    }),
  );
}

export const submissionFile: Benchmark['exports'][string] = (_, graded) => {
  const lines = graded.map(({ item, reply }) => {
    const windows = readSpans(withoutSaliency(reply ?? '')).map(({ span, score = 0 }) => [...span, score]);
    return {
      qid: /^\d+$/.test(item.id) ? Number(item.id) : item.id,
      query: item.question,
      vid: item.media.name.replace(/\.mp4$/, ''),
      // The authors' script stops at an empty list. This window overlaps nothing.
      [WINDOWS]: windows.length ? windows : [[0, 0, 0]],
      [SALIENCY]: saliencyIn(reply ?? ''),
    };
  });
  return [{ name: 'hl_val_submission.jsonl', content: jsonLines(lines) }];
};
