// The authors' key spans, and their two result files: answers as for NExT-QA, and `{id: [start, end]}`.
import { basename } from 'node:path';
import { z } from 'zod';
import { AppError } from '../../../shared/errors';
import { fileWarning, letter } from '../../../shared/items';
import { count, some } from '../../../shared/text';
import type { ParsedDataset, Predictions } from '../../datasets/format';
import { keyedPredictions } from '../../datasets/predictions';
import { fileBeside, holds, type Source } from '../../formats/source';

const spansSchema = z.record(
  z.string(),
  z.object({ location: z.record(z.string(), z.array(z.tuple([z.number(), z.number()]))) }),
);

/** Null where the spans are not beside the table, which may then be NExT-QA's. */
export function withKeySpans(source: Source, dataset: ParsedDataset, isNamed: boolean): ParsedDataset | null {
  const table = dataset.file as string;
  const name = `gsub_${basename(table).startsWith('val') ? 'val' : 'test'}.json`;
  const file = fileBeside(source, table, name);
  if (!file && !isNamed) return null;
  if (!file)
    throw new AppError('input', `${table} has no ${name} beside it. Get that from github.com/doc-doc/NExT-GQA.`);
  const { data, error } = spansSchema.safeParse(file.json());
  if (error)
    throw new AppError(
      'input',
      `${file.path}: "${error.issues[0]?.path.join('.')}" is not as in the authors' file. Download it again.`,
    );
  const spans = new Map(
    Object.entries(data).flatMap(([video, { location }]) =>
      Object.entries(location).map(([qid, own]) => [`${video}_${qid}`, own]),
    ),
  );
  const lacking = dataset.items.flatMap(({ id }) => (spans.get(id)?.length ? [] : id));
  const message = `${file.path} has no span for ${count(lacking.length, 'question')} (${some(lacking, 3)}), so only their answers are scored.`;
  return {
    ...dataset,
    items: dataset.items.map((item) =>
      spans.get(item.id)?.length ? { ...item, evidence: { spans: spans.get(item.id) } } : item,
    ),
    findings: lacking.length ? [...dataset.findings, fileWarning('missing-answer', message)] : dataset.findings,
  };
}

/** Each file of spans, with the answers in the source's file of answers. */
export function readGroundings({ files }: Source): Predictions[] {
  const keyed = (start: RegExp) =>
    files.flatMap((file) => (file.extension === 'json' && holds(file, start) && keyedPredictions(file)) || []);
  const groundings = keyed(/^\W{0,4}\s*\{\s*"\d+_\d+"\s*:\s*\[\s*[\d.]+\s*,\s*[\d.]+\s*\]/);
  const [answers, other] = groundings.length ? keyed(/^\W{0,4}\s*\{\s*"\d+_\d+"\s*:\s*\{/) : [];
  if (answers && other)
    throw new AppError(
      'input',
      `${answers.path} and ${other.path} both hold answers. Give a folder with one of them, and its spans.`,
    );
  const chosen = new Map(
    answers?.rows.map(({ id, prediction }) => [id, Number.isInteger(prediction) ? letter(Number(prediction)) : '']),
  );
  return groundings.map((grounding) => {
    const spans = new Map(grounding.rows.map(({ id, prediction }) => [id, JSON.stringify(prediction)]));
    const rows = [...new Set([...chosen.keys(), ...spans.keys()])].map((id) => ({
      id,
      place: `"${id}"`,
      prediction: [chosen.get(id), spans.get(id)].filter(Boolean).join('\n'),
    }));
    return { ...grounding, model: grounding.model.replace(/-grounding$/, ''), rows };
  });
}
