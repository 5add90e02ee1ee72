// Score tables as text, for the app's downloads and the command line alike.
import type { Figure } from './stats/metrics';
import type { Share, Tally, TaskScores } from './stats/scores';
import { percent } from './text';

export type Cell = string | number;
export type Table = Cell[][];

export const TABLE_FORMATS = ['csv', 'markdown', 'latex'] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];
export const TABLE_EXTENSIONS: Record<TableFormat, string> = { csv: 'csv', markdown: 'md', latex: 'tex' };

/** A metric's row has its figure under `accuracy`. A last row names any sample. */
export function scoreTable(tasks: TaskScores[], metrics: Figure[], sample?: string | null): Table {
  const row = (task: string, level: string, name: string, share: Share & Partial<Tally>): Cell[] => [
    task,
    level,
    name,
    ...[share.accuracy, share.low, share.high].map((value) => Number(percent(value))),
    share.correct,
    share.total,
    share.unread ?? '',
    share.failed ?? '',
  ];
  return [
    ['task', 'level', 'name', 'accuracy', 'low', 'high', 'correct', 'total', 'unread', 'failed'],
    ...tasks.flatMap((scores) => [
      row(scores.task, 'overall', 'all', scores),
      ...scores.groups.map((group) => row(scores.task, 'group', group.name, group)),
      ...scores.subgroups.map((group) => row(scores.task, 'subgroup', group.name, group)),
      ...(scores.sets ? [row(scores.task, 'sets', 'set accuracy', scores.sets)] : []),
    ]),
    ...metrics.map(({ name, value, low, high, items }) => [
      ...['all', 'metric', name],
      ...[value, low, high].map((figure) => Number(percent(figure))),
      ...['', items, '', ''],
    ]),
    ...(sample
      ? [['all', 'sample', sample, '', '', '', '', tasks.reduce((sum, { total }) => sum + total, 0), '', '']]
      : []),
  ];
}

/** A spreadsheet would run text that starts with `=`, `+`, `-` or `@` as a formula; an apostrophe keeps it text. */
function csvCell(cell: Cell): string {
  if (typeof cell === 'number') return String(cell);
  const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const oneLine = (cell: Cell): string => String(cell).replace(/\s+/g, ' ');
export const markdownText = (cell: Cell): string => oneLine(cell).replace(/[\\`*_[\]<>|&]/g, '\\$&');

const LATEX_WORDS: Record<string, string> = {
  '\\': 'textbackslash',
  '~': 'textasciitilde',
  '^': 'textasciicircum',
  '<': 'textless',
  '>': 'textgreater',
};
const latexCell = (cell: Cell): string =>
  oneLine(cell).replace(/[\\~^<>&%$#_{}]/g, (sign) => (sign in LATEX_WORDS ? `\\${LATEX_WORDS[sign]}{}` : `\\${sign}`));

function tableLines([head = [], ...body]: Table, format: TableFormat): string[] {
  const numeric = head.map((_, column) => body.some((row) => typeof row[column] === 'number'));
  if (format === 'csv') return [head, ...body].map((row) => row.map(csvCell).join(','));
  if (format === 'markdown') {
    const line = (row: Cell[]) => `| ${row.map(markdownText).join(' | ')} |`;
    return [line(head), line(numeric.map((right) => (right ? '---:' : '---'))), ...body.map(line)];
  }
  const line = (row: Cell[]) => `${row.map(latexCell).join(' & ')} \\\\`;
  const columns = numeric.map((right) => (right ? 'r' : 'l')).join('');
  return [
    `\\begin{tabular}{${columns}}`,
    '\\hline',
    line(head),
    '\\hline',
    ...body.map(line),
    '\\hline',
    '\\end{tabular}',
  ];
}

export function formatTable(table: Table, format: TableFormat): string {
  return `${tableLines(table, format).join('\n')}\n`;
}

/** By its name or its files' ending. */
export const tableFormatNamed = (name: string): TableFormat | undefined =>
  TABLE_FORMATS.find((format) => format === name || TABLE_EXTENSIONS[format] === name);
