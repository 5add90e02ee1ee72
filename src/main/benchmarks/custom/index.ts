// The user's own questions: a table or JSON Lines, with a row for each item.
import { letter, optionText } from '../../../shared/items';
import { safeName } from '../../formats/write';
import type { Benchmark, GradedItem } from '../benchmark';
import { readCustom } from './read';

/** The item in the format that it came in, with its result beside it, so that the file imports and scores again. */
function resultLine({ item, reply, grade, judge }: GradedItem): string {
  const { name: media, start, end } = item.media;
  // An empty string holds the place of a letter that the item skips.
  const options = Array.from({ length: 26 }, (_, index) => optionText(item, letter(index)) ?? '');
  const used = options.slice(0, options.findLastIndex(Boolean) + 1);
  return JSON.stringify({
    id: item.id,
    media,
    question: used.length ? item.question : item.source.question,
    options: used.length ? used : undefined,
    answer: item.source.answer,
    start,
    end,
    tags: item.groups.length ? item.groups : undefined,
    group: item.conflict?.set,
    ...item.extra,
    prediction: reply,
    read: grade.read,
    outcome: grade.outcome,
    judge: judge ?? undefined,
  });
}

export const custom: Benchmark = {
  id: 'custom',
  title: 'Own questions',
  layout: 'a CSV, TSV, XLSX or JSONL file with the columns media and question (and answer, to be scored)',
  mediaSource: null,
  read: readCustom,
  promptName: (item) => `custom-${item.kind}`,
  exports: {
    results: (model, graded) => [
      { name: `${safeName(model)}-results.jsonl`, content: graded.map((row) => `${resultLine(row)}\n`).join('') },
    ],
  },
};
