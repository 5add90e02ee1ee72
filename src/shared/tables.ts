// Score tables as text, for the app's downloads and the command line alike.

import type { Figure } from './stats/metrics';
import type { Share, Tally, TaskScores } from './stats/scores';
import { setByHand } from './stats/scores';

/** A number as it is to be printed. */
export interface NumberCell {
  text: string;
  /** For programs, where that differs. */
  csv?: string;
  isBest?: boolean;
  /** An interval or a footnote's sign, which is never bold and never in CSV. */
  after?: string;
}

/** Neighbouring columns of one `group` share a title above their own. */
export interface Heading {
  title: string;
  group?: string;
}

/** A plain number is a count. The first row holds the headings. */
export type Cell = string | number | NumberCell | Heading;
export type Table = Cell[][];

export function fixed(value: number, decimals = 1, csvDecimals = decimals): NumberCell {
  const to = (digits: number) => value.toFixed(digits).replace(/^-(?=[0.]+$)/, '');
  return { text: to(decimals), csv: to(csvDecimals) };
}

export const TABLE_FORMATS = ['csv', 'markdown', 'latex'] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];
export const TABLE_EXTENSIONS: Record<TableFormat, string> = { csv: 'csv', markdown: 'md', latex: 'tex' };

/** A metric's row has its figure under `accuracy`. A last row names any sample. */
export function scoreTable(tasks: TaskScores[], metrics: Figure[], sample?: string | null): Table {
  const row = (task: string, level: string, name: string, share: Share & Partial<Tally>): Cell[] => [
    task,
    level,
    name,
    ...[share.accuracy, share.low, share.high].map((value) => fixed(value)),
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
      ...[value, low, high].map((figure) => fixed(figure)),
      ...['', items, '', ''],
    ]),
    ...(setByHand(tasks) ? [['all', 'note', 'scores set by hand', '', '', '', '', setByHand(tasks), '', '']] : []),
    ...(sample
      ? [['all', 'sample', sample, '', '', '', '', tasks.reduce((sum, { total }) => sum + total, 0), '', '']]
      : []),
  ];
}

export function cellText(cell: Cell): string {
  if (typeof cell !== 'object') return String(cell);
  return 'title' in cell ? [cell.group, cell.title].filter(Boolean).join(': ') : `${cell.text}${cell.after ?? ''}`;
}

const isNumber = (cell: Cell | undefined): cell is number | NumberCell =>
  typeof cell === 'number' || (typeof cell === 'object' && 'text' in cell);

/** A spreadsheet would run text that starts with `=`, `+`, `-` or `@` as a formula; an apostrophe keeps it text. */
function csvCell(cell: Cell): string {
  if (isNumber(cell)) return typeof cell === 'number' ? String(cell) : (cell.csv ?? cell.text);
  const text = cellText(cell).replace(/^(?=\s*[=+\-@]|[\t\r])/, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const oneLine = (text: string | number): string => String(text).replace(/[\s\p{Cc}]+/gu, ' ');
export const markdownText = (text: string | number): string => oneLine(text).replace(/[\\`*_[\]<>|&]/g, '\\$&');

function markdownCell(cell: Cell): string {
  if (typeof cell === 'number' || !isNumber(cell)) return markdownText(cellText(cell));
  return `${cell.isBest ? `**${cell.text}**` : cell.text}${markdownText(cell.after ?? '')}`;
}

const GREEK =
  'alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau upsilon phi chi psi omega';
/** What LaTeX would obey, print as another sign, or refuse under pdfLaTeX. `[` and `*` would be read as part of the `\\` before them. */
const LATEX_SIGNS = new Map([
  ...[...'&%$#_{}'].map((sign) => [sign, `\\${sign}`] as const),
  ...[...'[*'].map((sign) => [sign, `{${sign}}`] as const),
  ...Object.entries({
    '\\': 'backslash',
    '~': 'asciitilde',
    '^': 'asciicircum',
    '<': 'less',
    '>': 'greater',
    '|': 'bar',
  }).map(([sign, name]) => [sign, `\\text${name}{}`] as const),
  ...Object.entries({ '≤': '\\le', '≥': '\\ge', '≈': '\\approx', '−': '-', '†': '^\\dagger', Δ: '\\Delta' }).map(
    ([sign, math]) => [sign, `$${math}$`] as const,
  ),
  ...GREEK.split(' ').map(
    (name, index) => [String.fromCharCode(0x3b1 + index), name === 'o' ? name : `$\\${name}$`] as const,
  ),
  ['"', '\\texttt{"}'],
]);
const latexText = (text: string): string =>
  [...oneLine(text)]
    .map((sign) => LATEX_SIGNS.get(sign) ?? sign)
    .join('')
    .replace(/-(?=-)/g, '-{}');

function latexCell(cell: Cell): string {
  if (!isNumber(cell)) return latexText(typeof cell === 'object' ? cell.title : cell);
  const { text, isBest, after = '' }: NumberCell = typeof cell === 'number' ? { text: String(cell) } : cell;
  const number = text.replace(/^[-+<]/, '$$$&$$');
  // A footnote's sign hangs outside the number, so that the column's decimals line up.
  const [, sign, rest = ''] = /^(†)?(.*)$/s.exec(after) ?? [];
  return `${isBest ? `\\textbf{${number}}` : number}${sign ? `\\rlap{${latexText(sign)}}` : ''}${latexText(rest)}`;
}

/** The row of titles that span several columns, with a rule under each. */
function latexGroups(head: Cell[]): string[] {
  const groups = head.map((cell) => (typeof cell === 'object' && 'title' in cell && cell.group) || '');
  const starts = [...groups.keys()].filter((column) => !groups[column] || groups[column] !== groups[column - 1]);
  const spans = starts.map((start, index) => ({ group: groups[start], start, end: starts[index + 1] ?? head.length }));
  const titles = spans.map(({ group, start, end }) => group && `\\multicolumn{${end - start}}{c}{${latexText(group)}}`);
  const rules = spans.flatMap(({ group, start, end }) => (group ? `\\cmidrule(lr){${start + 1}-${end}}` : []));
  return rules.length ? [`${titles.join(' & ')} \\\\`, rules.join(' ')] : [];
}

/** A column with longer text than this is wrapped, or it would run off the page. */
const LONGEST_UNWRAPPED = 60;

function tableLines([head = [], ...body]: Table, format: TableFormat, notes: string[]): string[] {
  const numeric = head.map((_, column) => body.some((row) => isNumber(row[column])));
  if (format === 'csv') return [head, ...body].map((row) => row.map(csvCell).join(','));
  if (format === 'markdown') {
    const line = (row: Cell[]) => `| ${row.map(markdownCell).join(' | ')} |`;
    const rule = line(numeric.map((right) => (right ? '---:' : '---')));
    return [line(head), rule, ...body.map(line), ...notes.flatMap((note) => ['', markdownText(note)])];
  }
  const line = (row: Cell[]) => `${row.map(latexCell).join(' & ')} \\\\`;
  const isLong = (column: number) => body.some((row) => cellText(row[column] ?? '').length > LONGEST_UNWRAPPED);
  const columns = numeric.map((right, column) => (right ? 'r' : isLong(column) ? 'p{0.25\\linewidth}' : 'l')).join('');
  return [
    ...['Needs \\usepackage{booktabs}.', ...notes].map((note) => `% ${oneLine(note)}`),
    ...[`\\begin{tabular}{${columns}}`, '\\toprule', ...latexGroups(head), line(head), '\\midrule'],
    ...body.map(line),
    ...['\\bottomrule', '\\end{tabular}'],
  ];
}

/** `notes` are for the caption: comments in LaTeX, and paragraphs in Markdown. CSV has no place for them. */
export function formatTable(table: Table, format: TableFormat, notes: string[] = []): string {
  return `${tableLines(table, format, notes).join('\n')}\n`;
}

/** By its name or its files' ending. */
export const tableFormatNamed = (name: string): TableFormat | undefined =>
  TABLE_FORMATS.find((format) => format === name || TABLE_EXTENSIONS[format] === name);
