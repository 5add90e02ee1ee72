// A folder that `datasets.load_dataset` reads: test/metadata.jsonl, with a row for each question, beside its media.
import { posix } from 'node:path';
import { askedMedia, isWithheld, rightAnswer } from '../../../../shared/items';
import { count } from '../../../../shared/text';
import { jsonLines } from '../../../formats/json';
import { hasWindow, type Tool, type ToolQuestion } from './tool';

const FOLDER = 'test';
const TABLE = `${FOLDER}/metadata.jsonl`;
const DATE = /^\d{4}-\d\d-\d\d(?:[T ][\d:]+(?:Z|[+-][\d:]+)?)?$/;

type Row = Record<string, string | string[] | boolean>;

/** Each column has one type in every row, and no null, since a column's type is guessed from its first rows. */
function rowOf({ items: [item], clips, prompt }: ToolQuestion): Row {
  const { start = 0, end = '' } = item.media;
  const json = (value: object = {}) => (JSON.stringify(value) === '{}' ? '' : JSON.stringify(value));
  return {
    id: item.id,
    question: item.question,
    options: item.options.map(({ text }) => text),
    option_labels: item.options.map(({ label }) => label),
    answer: item.key ?? '',
    answer_text: rightAnswer(item) ?? '',
    answer_type: item.kind,
    withheld: isWithheld(item),
    prompt,
    task: item.task,
    tags: item.groups,
    group: item.conflict?.set ?? '',
    media: clips.map(({ file }) => file),
    source_window: hasWindow(item.media) ? `${start}-${end}` : '',
    ...{ facets: json(item.facets), evidence: json(item.evidence), extra: json(item.extra) },
  };
}

/** `datasets` turns a column whose texts are all dates into timestamps. A space after each keeps them texts. */
function keepDatesAsText(rows: Row[]): void {
  for (const name of Object.keys(rows[0] ?? {})) {
    const isDates = rows.every((row) => [row[name]].flat().every((value) => DATE.test(String(value))));
    for (const row of isDates ? rows : []) {
      const value = row[name];
      row[name] = Array.isArray(value) ? value.map((text) => `${text} `) : `${value} `;
    }
  }
}

export const huggingFace: Tool = {
  mediaFolder: FOLDER,
  worksWithoutMedia: () => true,

  limits(items, _, hasMedia) {
    const media = items.flatMap(askedMedia);
    const windows = items.filter((item) => askedMedia(item).some(hasWindow)).length;
    return [
      'The table holds each prompt and key, but no scorer. FrameJudge scores a file of id and prediction rows.',
      hasMedia &&
        new Set(media.map(({ kind }) => kind)).size > 1 &&
        'One table cannot decode both videos and pictures, so the column "media" gives their paths.',
      !hasMedia &&
        windows > 0 &&
        `No clip is cut, so readers must apply "source_window" to ${count(windows, 'question')}.`,
    ];
  },

  write({ questions, hasMedia }) {
    const isDecoded = hasMedia && new Set(questions.flatMap(({ clips }) => clips.map(({ kind }) => kind))).size === 1;
    const hasSeveral = questions.some(({ clips }) => clips.length > 1);
    const rows = questions.map(rowOf);
    keepDatesAsText(rows);
    const withFiles = rows.map((row, index) => {
      const names = questions[index]?.clips.map(({ file }) => posix.relative(FOLDER, file)) ?? [];
      return { ...(isDecoded && (hasSeveral ? { file_names: names } : { file_name: names[0] })), ...row };
    });
    return {
      files: [{ name: TABLE, content: jsonLines(withFiles) }],
      dataFiles: isDecoded ? `${FOLDER}/**` : TABLE,
      commands: (folder) => [
        {
          title: 'Load it with datasets',
          command: `python -c "import datasets, sys; print(datasets.load_dataset(sys.argv[1]))" ${folder}`,
        },
      ],
    };
  },
};
