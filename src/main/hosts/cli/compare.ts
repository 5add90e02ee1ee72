// Commands that set runs side by side: compare, steps and overview.

import { type Command, Option } from 'commander';
import type { Input } from '../../../shared/api';
import { COST_MEASURES, costText, pText, signed, VERDICTS } from '../../../shared/compare/measures';
import {
  type Breakdown,
  differenceRows,
  flipsTable,
  overviewTable,
  settingsTable,
} from '../../../shared/compare/tables';
import { COMPARE_VIEWS, type RunsComparison } from '../../../shared/compare-api';
import { AppError, toResult } from '../../../shared/errors';
import { curveTable, joinedCurve } from '../../../shared/experiments/curve';
import type { PairedTask } from '../../../shared/stats/compare';
import { cellText, type Table } from '../../../shared/tables';
import { clip, percent } from '../../../shared/text';
import { isFile } from '../../formats/source';
import { applyGate, gateOption } from './gate';
import type { Session } from './session';
import { columns, withRoundedScores } from './text';

type Flags = Omit<Input<'compare.export'>, 'runs' | 'out'> & {
  out?: string;
  dataset?: string;
  by: Breakdown;
  failIfWorse?: number;
};

const HEADINGS = ['items', 'videos', 'a', 'b', 'b - a', '95% interval', 'p', 'gained', 'lost', 'verdict'];
const NUMBERS = [1, 2, 3, 4, 5, 7, 8, 9];

const pairedCells = (row: PairedTask): string[] => [
  ...[String(row.items), String(row.videos), percent(row.a), percent(row.b), signed(row.difference)],
  `[${percent(row.low)}, ${percent(row.high)}]`,
  ...[pText(row.p), String(row.gained), String(row.lost), VERDICTS[row.verdict]],
];

const tableText = (table: Table): string =>
  columns(table.map((row) => row.map((cell) => clip(cellText(cell).replace(/\s+/g, ' '), 60))));

function differencesText(comparison: RunsComparison, by: Breakdown): string {
  const rows = differenceRows(comparison, by).map((row) => [
    row.part === undefined ? `b: ${row.run.name}` : `  ${row.part}`,
    ...pairedCells(row),
  ]);
  const overall = comparison.meanOfTasks
    ? ' (overall, the mean of the tasks)'
    : comparison.measure === 'accuracy'
      ? ''
      : ` (${comparison.measure})`;
  return rows.length
    ? `a: ${comparison.runs[0]?.name}${overall}\n${columns([['', ...HEADINGS], ...rows], NUMBERS)}`
    : 'The runs share no finished item.';
}

function pairsText({ all_pairs: pairs }: RunsComparison): string {
  const rows = pairs.map((row) => [`${row.first}, ${row.second}`, ...pairedCells(row)]);
  return columns([['a, b', ...HEADINGS], ...rows], NUMBERS);
}

function costsText({ runs, measure: headline }: RunsComparison): string {
  const rows = runs.map(({ label, accuracy, low, high, cost }) => [
    ...[label, percent(accuracy), `[${percent(low)}, ${percent(high)}]`],
    ...COST_MEASURES.map((measure) => costText(cost[measure], measure)),
  ]);
  return columns([['for 1,000 questions', headline, '95% interval', ...COST_MEASURES], ...rows], [1, 3, 4, 5]);
}

function comparisonText(comparison: RunsComparison, { view, by }: Flags): string {
  const parts = {
    differences: differencesText(comparison, by),
    cost: costsText(comparison),
    settings: comparison.differing.length ? tableText(settingsTable(comparison)) : 'No setting differs.',
  };
  if (view === 'pairs') return pairsText(comparison);
  return view && view !== 'flipped' ? parts[view] : Object.values(parts).join('\n\n');
}

async function printFlips(session: Session, [a = '', b = '', third]: string[], { reader }: Flags): Promise<void> {
  if (third !== undefined) throw new AppError('input', 'Flipped items are those of two runs. Name just two.');
  const { rows } = await session.call('compare.flips', { a, b, reader, offset: 0, limit: Number.MAX_SAFE_INTEGER });
  const { runs } = await session.call('compare.runs', { runs: [a, b], reader });
  session.print({ flipped: rows }, () => (rows.length ? tableText(flipsTable(rows, runs)) : 'No item flipped.'));
}

async function compareWithFile(session: Session, [file = '', run, third]: string[], flags: Flags): Promise<void> {
  const { dataset, out, view, reader, by, failIfWorse } = flags;
  if (run === undefined || (third ?? dataset ?? out ?? view ?? reader) !== undefined || by !== 'task')
    throw new AppError(
      'input',
      `A baseline file is compared with one run, and takes only --fail-if-worse: compare ${file} RUN.`,
    );
  const comparison = await session.call('compare.baseline', { file, run });
  session.warn(comparison.warnings);
  const gate = failIfWorse === undefined ? undefined : applyGate(session, [comparison], failIfWorse);
  const tasks = Object.entries(comparison.tasks).map(([task, row]) => [`  ${task}`, ...pairedCells(row)]);
  const overall = [`b: ${comparison.b}`, ...pairedCells(comparison.overall as PairedTask)];
  const rows = [['', ...HEADINGS], overall, ...(tasks.length > 1 ? tasks : [])];
  session.print(withRoundedScores({ ...comparison, gate }), () => `a: ${file}\n${columns(rows, NUMBERS)}`);
}

/** A run's name comes before a file's. */
const namesFile = async (session: Session, name = ''): Promise<boolean> =>
  (/\.json$/i.test(name) || isFile(name)) && !(await toResult(() => session.call('runs.get', { run: name }))).ok;

async function compare(session: Session, named: string[], flags: Flags): Promise<void> {
  const { dataset, out, failIfWorse } = flags;
  if (await namesFile(session, named[0])) return compareWithFile(session, named, flags);
  const others = dataset === undefined ? [] : (await session.call('runs.list', { dataset })).toReversed();
  const unnamed = others.filter(({ id, name, done }) => done > 0 && !named.includes(name) && !named.includes(`${id}`));
  const runs = [...named, ...unnamed.map(({ name }) => name)];
  const comparison = await session.call('compare.runs', { runs, reader: flags.reader, by: flags.by });
  for (const warning of comparison.warnings) session.note(`Note: ${warning}`);
  if (out) session.note(`Wrote ${(await session.call('compare.export', { ...flags, runs, out })).file}`);
  const gate = failIfWorse === undefined ? undefined : applyGate(session, comparison.pairs, failIfWorse);
  if (flags.view === 'flipped') return printFlips(session, runs, flags);
  // With two runs, their pair's fields are at the top too, where scripts have always found them.
  const json = runs.length === 2 ? { ...comparison.pairs[0], ...comparison } : comparison;
  session.print(withRoundedScores({ ...json, gate }), () => comparisonText(comparison, flags));
}

function withOutput(command: Command): Command {
  return command
    .option('--out <file>', 'also write a table (.csv, .md, .tex) or a picture (.svg, .png)')
    .option('--format <format>', "csv, markdown, latex, svg or png, where the file's ending does not say")
    .hook('preAction', (command) => {
      if (command.opts().format && !command.opts().out)
        throw new AppError('input', '--format needs a file to write: add --out FILE.');
    });
}

export function addCompareCommands(program: Command, session: Session, readerOption: () => Option): void {
  withOutput(program.command('compare'))
    .description('paired differences between runs on one dataset, their cost, and the settings that differ')
    .argument('[runs...]', "each a run's name or number; the first is the baseline, and may be a baseline file")
    .addOption(gateOption())
    .option('--dataset <name>', 'add all other runs on this dataset, oldest first')
    .addOption(readerOption())
    .addOption(
      new Option('--view <name>', 'show or write just this (a file has differences by default)').choices(COMPARE_VIEWS),
    )
    .addOption(
      new Option(
        '--by <part>',
        'break differences down by task, group (aspect or tag), video-length, window, options, a facet or a column',
      ).default('task'),
    )
    .addOption(
      new Option('--measure <name>', 'the cost in the picture of --view cost (default: dollars)').choices(
        COST_MEASURES,
      ),
    )
    .action((runs: string[], flags: Flags) => compare(session, runs, flags));

  withOutput(program.command('steps'))
    .description("each dataset's headline over the training steps that runs were given, a line for each label")
    .argument('[datasets...]', 'only these')
    .action(async (datasets: string[], { out, format }: Pick<Flags, 'out' | 'format'>) => {
      const curve = joinedCurve(await session.call('compare.steps', { datasets }));
      if (out) session.note(`Wrote ${(await session.call('compare.exportSteps', { datasets, out, format })).file}`);
      const points = curve?.points.map(({ x, isPartial, ...point }) => ({ ...point, step: x, partial: isPartial }));
      session.print(withRoundedScores({ points: points ?? [] }), () =>
        curve ? tableText(curveTable(curve)) : "No run with a step has a score. Give each checkpoint's run --step N.",
      );
    });

  withOutput(program.command('overview'))
    .description('every model on every dataset and in every arena')
    .addOption(readerOption())
    .action(async ({ out, ...flags }: Pick<Flags, 'out' | 'format' | 'reader'>) => {
      const all = await session.call('compare.overview', flags);
      if (out) session.note(`Wrote ${(await session.call('compare.exportOverview', { ...flags, out })).file}`);
      session.print(withRoundedScores(all), () =>
        all.rows.length ? tableText(overviewTable(all, 'markdown')) : 'This workspace has no results yet.',
      );
    });
}
