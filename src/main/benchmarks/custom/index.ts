// The user's own questions: a table or JSON Lines, with a row for each item.

import { readCustom } from '../../datasets/table/read';
import { toRow, writeQuestions } from '../../datasets/table/write';
import type { Benchmark, GradedItem } from '../../eval/benchmark';
import { jsonLines } from '../../formats/json';
import { safeName } from '../../formats/write';

/** The item in the format that it came in, with its result beside it, so that the file imports and scores again. */
function resultRow({ item, reply, grade, judge }: GradedItem): object {
  return {
    ...toRow(item),
    prediction: reply,
    read: grade.read,
    outcome: grade.outcome,
    judge: judge ?? undefined,
  };
}

export const custom: Benchmark = {
  id: 'custom',
  title: 'Own questions',
  layout: 'a CSV, TSV, XLSX or JSONL file with the columns media and question (and answer, to be scored)',
  mediaSource: null,
  read: readCustom,
  // A caption, or an answer to a persona, cannot be a word or a short phrase.
  promptName: ({ kind, check, persona }) => `custom-${check === undefined && persona === undefined ? kind : 'long'}`,
  write: writeQuestions,
  exports: {
    results: (model, graded) => [
      { name: `${safeName(model)}-results.jsonl`, content: jsonLines(graded.map(resultRow)) },
    ],
  },
};
