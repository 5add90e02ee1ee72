// The samples that lmms-eval logs for a task that FrameJudge exported.
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { unreadable } from '../../shared/items';
import { scanRecords } from '../formats/records';
import { each } from '../formats/rows';
import { holds, type Source, type SourceFile } from '../formats/source';
import type { Predictions } from './format';

/** lmms-eval puts this in place of the reply. */
const NO_REPLY = /^\[LMMS_EVAL_(?:REQUEST_FAILED|BUDGET_EXCEEDED)/;

const reply = z.string().nullable();
/** Before 0.7, a reply was logged in a list of one. */
const sampleSchema = z.object({
  framejudge_ids: z.array(z.string()),
  filtered_resps: z.union([reply, z.tuple([reply]).transform(([only]) => only)]),
});

async function readLog(file: SourceFile): Promise<Predictions> {
  const { rows, faults } = await scanRecords(file, 'docid');
  const findings = faults.map(unreadable);
  const replies = each(rows).flatMap(({ place, fields }) => {
    const { data } = sampleSchema.safeParse(Object.fromEntries(fields));
    if (!data) findings.push(unreadable(`${file.path}, ${place}: it holds no reply to one question, and is left out.`));
    const text = data?.filtered_resps ?? '';
    return data?.framejudge_ids.map((id) => ({ id, prediction: NO_REPLY.test(text) ? null : text, place })) ?? [];
  });
  // The log lies in a folder that is named after the model.
  const model = basename(dirname(file.path)).replaceAll('__', '/');
  return { model, path: file.path, rows: [...replies], findings, areReplies: true };
}

export function lmmsLogsIn({ files }: Source): Promise<Predictions[]> {
  const isLog = (file: SourceFile) => file.extension === 'jsonl' && holds(file, /"doc_id"\s*:/, /"framejudge_ids"/);
  return Promise.all(files.filter(isLog).map(readLog));
}
