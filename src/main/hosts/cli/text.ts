import stringWidth from 'string-width';
import type { ScoreReport } from '../../../shared/api';
import type { Comparison } from '../../../shared/compare-api';
import { sampleText } from '../../../shared/runs';
import { calibrationText } from '../../../shared/stats/calibration';
import { shownFigures } from '../../../shared/stats/metrics';
import { repeatsText } from '../../../shared/stats/repeats';
import {
  answeredAccuracy,
  hasScore,
  type Share,
  setByHand,
  type Tally,
  type TaskScores,
} from '../../../shared/stats/scores';
import { searchSummary } from '../../../shared/stats/search';
import { count, percent, round } from '../../../shared/text';

/** Rows padded into columns; those in `right` are aligned right. */
export function columns(rows: string[][], right: number[] = []): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
  const pad = (cell: string, column: number) => {
    const space = ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
    return right.includes(column) ? space + cell : cell + space;
  };
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export function shareCells(share: Share & Partial<Tally>): string[] {
  const { accuracy, low, high, correct, total, unread = 0, failed = 0 } = share;
  if (!hasScore({ total, unread, failed })) return ['no score', '', `${correct}/${total}`];
  return [`${percent(accuracy)}%`, `[${percent(low)}, ${percent(high)}]`, `${correct}/${total}`];
}

function taskRows(scores: TaskScores, official: TaskScores | undefined): string[][] {
  const { groups, subgroups, sets, failed } = scores;
  const notes = [
    ...(scores.ties ? [`${scores.ties} tied`] : []),
    ...Object.entries(scores.detection ?? {}).map(([name, value]) => `${name} ${percent(value)}`),
    `${scores.unread} unread`,
    `${failed} failed${failed && failed < scores.total ? ` (${percent(answeredAccuracy(scores))}% of those answered)` : ''}`,
    `${percent((100 * scores.matched) / scores.total)}% read by rule`,
    ...(official && official.correct !== scores.correct ? [`official reader ${percent(official.accuracy)}%`] : []),
  ];
  return [
    [scores.task, ...shareCells(scores), notes.join(', ')],
    ...groups.flatMap((group) => [
      [`  ${group.name}`, ...shareCells(group)],
      ...subgroups
        .filter((sub) => sub.group === group.name && sub.name !== group.name)
        .map((sub) => [`    ${sub.name}`, ...shareCells(sub)]),
    ]),
    ...(sets ? [['  set accuracy', ...shareCells(sets), `${sets.oneAnswer} given one answer for opposite keys`]] : []),
  ];
}

export function reportText({
  benchmark,
  model,
  reader,
  tasks,
  official,
  headline,
  metrics,
  clusters,
  sample,
  shard,
  partial,
  missing,
  withheld,
  replies,
  calibration,
  circular,
}: ScoreReport): string {
  const rows = tasks.flatMap((scores) => [
    [],
    ...taskRows(
      scores,
      official.find((other) => other.task === scores.task),
    ),
  ]);
  const figures = shownFigures(headline, metrics, tasks).map(({ title, value, low, high }) => [
    title,
    `${value.toFixed(2)}%`,
    `[${percent(low)}, ${percent(high)}]`,
  ]);
  const searches = tasks.flatMap(({ search }) => (search ? searchSummary(search).join('\n') : []));
  return [
    `${model} on ${benchmark}${sample || shard || partial ? ` (${sampleText({ ...sample, shard }, partial)})` : ''}, ${reader} reader (95% intervals clustered by ${clusters})\n${columns(rows, [1, 3])}`,
    ...(figures.length && tasks.some(hasScore) ? [columns(figures, [1])] : []),
    ...(circular ? ['A choice question counts only if it is right under every rotation of its options.'] : []),
    ...(headline.repeats ? [repeatsText(headline.repeats)] : []),
    ...(calibration ? [`By likelihood: ${calibrationText(calibration)}`] : []),
    ...(setByHand(tasks) ? [`${count(setByHand(tasks), 'score')} set by hand.`] : []),
    ...(missing ? [`${count(missing, 'item')} of the dataset missing from the results.`] : []),
    ...(withheld ? [`${count(withheld, 'item')} of the hidden split left out of the score.`] : []),
    ...(replies?.stored ? [`Replies: ${replies.new} new, ${replies.stored} stored earlier.`] : []),
    ...searches,
  ].join('\n\n');
}

export function comparisonText(comparison: Comparison): string {
  const tasks = Object.entries(comparison.tasks).map(([task, row]) => [
    task,
    String(row.items),
    ...[row.a, row.b, row.difference].map(percent),
    `[${percent(row.low)}, ${percent(row.high)}]`,
  ]);
  const settings = comparison.settings.map((row) => [row.setting, JSON.stringify(row.a), JSON.stringify(row.b)]);
  return [
    `a: ${comparison.a}\nb: ${comparison.b}`,
    tasks.length
      ? columns([['task', 'items', 'a', 'b', 'b - a', '95% interval'], ...tasks], [1, 2, 3, 4])
      : 'The runs share no finished item.',
    settings.length ? columns([['setting', 'a', 'b'], ...settings]) : 'No setting differs.',
  ].join('\n\n');
}

const SCORE_FIELDS = ['accuracy', 'value', 'a', 'b', 'difference', 'low', 'high'];
const SETTING_FIELDS = ['settings', 'differing'];

/** JSON gives scores to two decimals. The core does not round them, or 77.449 would become 77.45 and then show as 77.5. */
export function withRoundedScores(json: unknown, field = ''): unknown {
  if (typeof json === 'number') return SCORE_FIELDS.includes(field) ? round(json) : json;
  if (Array.isArray(json)) return json.map((entry) => withRoundedScores(entry));
  if (json === null || typeof json !== 'object' || SETTING_FIELDS.includes(field)) return json;
  return Object.fromEntries(Object.entries(json).map(([name, value]) => [name, withRoundedScores(value, name)]));
}
