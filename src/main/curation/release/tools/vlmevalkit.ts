// Tables for VLMEvalKit. A table of one's own carries no video, so each holds the frames that FrameJudge would send.
import { appendFileSync } from 'node:fs';
import { type Item, isWithheld, letter } from '../../../../shared/items';
import { count } from '../../../../shared/text';
import { hashOf } from '../../../formats/hash';
import { checkpoint, currentTask } from '../../../formats/task';
import { inside } from '../../../formats/write';
import { slugOf } from '../own-table';
import type { Tool, ToolExport, ToolQuestion } from './tool';

/** What pandas reads as a missing value, as a number and as a truth value, even within quotes. */
const MISSING = /^(?:#N\/A(?: N\/A)?|#NA|-?1\.#(?:IND|QNAN)|-?(?:NaN|nan)|<NA>|N\/A|NA|NULL|None|n\/a|null)$/;
const NOT_TEXT = /^\s*(?:[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?)|true|false)?\s*$/i;
const WHOLE_NUMBER = /^(?:0|-?[1-9]\d{0,14})$/;

/** A no-break space after such a text keeps it as it is written. A space before `=` keeps it from being a formula. */
function asTexts(column: string[]): string[] {
  const isConverted = column.every((text) => NOT_TEXT.test(text)) && !column.every((text) => WHOLE_NUMBER.test(text));
  return column.map((text) =>
    text && (isConverted || MISSING.test(text)) ? `${text}\u00a0` : text.replace(/^=/, ' ='),
  );
}

const line = (cells: string[]): string =>
  `${cells.map((cell) => (/["\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join('\t')}\n`;

const isLettered = ({ options }: Item): boolean =>
  options.length > 1 && options.every(({ label }, index) => label === letter(index));

/** VLMEvalKit scores all of a table's rows as choices, so the other questions have tables of their own. */
const suffixOf = (item: Item): string => `${isWithheld(item) ? '_hidden' : ''}${isLettered(item) ? '' : '_open'}`;

function textColumns(questions: ToolQuestion[]): Map<string, string[]> {
  const items = questions.map(({ items: [item] }) => item);
  const letters = items.reduce((most, item) => Math.max(most, isLettered(item) ? item.options.length : 0), 0);
  const columns: [string, string[]][] = [
    ['id', items.map(({ id }) => id)],
    [
      'question',
      questions.map(({ items: [item], prompt }) => (letters ? item.question || 'Which option fits?' : prompt)),
    ],
    ...Array.from({ length: letters }, (_, index): [string, string[]] => [
      letter(index),
      items.map(({ options }) => options[index]?.text ?? ''),
    ]),
    ['answer', items.map(({ key }) => key ?? '')],
    ['category', items.map(({ task, groups }) => (task === 'custom' ? (groups[0] ?? 'untagged') : task))],
  ];
  return new Map(columns.flatMap(([name, texts]) => (texts.some(Boolean) ? [[name, asTexts(texts)]] : [])));
}

/** Says which pictures are which medium's, where there are several. */
function hintOf({ clips }: ToolQuestion, counts: number[]): string {
  if (clips.length === 1) return clips[0]?.kind === 'video' ? 'The pictures are frames of one video, in order.' : '';
  let last = 0;
  const sentences = clips.map(({ kind }, index) => {
    const first = last + 1;
    last += counts[index] ?? 0;
    const number = clips.slice(0, index + 1).filter((other) => other.kind === kind).length;
    return kind === 'video'
      ? `Images ${first} to ${last} are frames of Video ${number}, in order.`
      : `Image ${first} is Picture ${number}.`;
  });
  return sentences.join(' ');
}

/** A row at a time, as its pictures may not fit in memory together. */
async function writeTable({ services, folder }: ToolExport, name: string, questions: ToolQuestion[]): Promise<void> {
  const requestsOf = ({ clips }: ToolQuestion) => clips.map(({ request }) => request);
  const load = services.media.loaderFor(questions.flatMap(requestsOf), currentTask().signal);
  const columns = textColumns(questions);
  const append = (cells: string[]) => appendFileSync(inside(folder, name), line(cells));
  // A row may give the index of an earlier one in place of the same pictures.
  const earlier = new Map<string, { image: string; hint: string }>();
  append(['index', ...columns.keys(), 'hint', 'image']);
  for (const [index, question] of questions.entries()) {
    await checkpoint(index / questions.length);
    const key = hashOf(requestsOf(question));
    let cells = earlier.get(key);
    if (!cells) {
      const loaded = await Promise.all(requestsOf(question).map(load));
      const pictures = loaded.flatMap(({ pictures }) => pictures.map((picture) => picture.toString('base64')));
      const counts = loaded.map(({ pictures }) => pictures.length);
      cells = {
        image: pictures.length > 1 ? `['${pictures.join("', '")}']` : pictures.join(),
        hint: hintOf(question, counts),
      };
      earlier.set(key, { ...cells, image: String(index) });
    }
    append([String(index), ...[...columns.values()].map((texts) => texts[index] ?? ''), cells.hint, cells.image]);
  }
}

export const vlmEvalKit: Tool = {
  worksWithoutMedia: () => false,

  limits(items, { solver }) {
    const others = items.filter((item) => !isLettered(item)).length;
    return [
      items.some(({ media }) => media.kind === 'video') &&
        `A VLMEvalKit table holds no video. Each question has the ${solver.sampling.frames} frames of its window that FrameJudge sends, and no sound.`,
      "VLMEvalKit uses its own prompt for choices, its own reader, and accuracy alone. Import its table of predictions for FrameJudge's score.",
      others > 0 &&
        `It scores only lettered choices, so ${count(others, 'other question is', 'other questions are')} in an _open table, for --mode infer.`,
      items.some(isWithheld) && 'The withheld questions are in a _hidden table, for --mode infer.',
    ];
  },

  async write(job) {
    const bySuffix = [...Map.groupBy(job.questions, ({ items: [item] }) => suffixOf(item))];
    const tables = bySuffix
      .sort(([a], [b]) => Number(a.includes('hidden')) - Number(b.includes('hidden')) || a.length - b.length)
      .map(([suffix, questions]) => ({ name: slugOf(job.release.card) + suffix, isScored: !suffix, questions }));
    for (const { name, questions } of tables) await writeTable(job, `${name}.tsv`, questions);
    return {
      files: [],
      written: tables.map(({ name }) => `${name}.tsv`),
      dataFiles: `${tables[0]?.name}.tsv`,
      commands: (folder) =>
        tables.map(({ name, isScored }) => ({
          title: `Run ${name} from VLMEvalKit's folder`,
          command: `LMUData=${folder} python run.py --data ${name} --model MODEL${isScored ? '' : ' --mode infer'}`,
        })),
    };
  },
};
