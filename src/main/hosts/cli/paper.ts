// Commands that make a paper's tables and figures.
import { type Command, InvalidArgumentError, type Option } from 'commander';
import type { Input } from '../../../shared/api';
import { DEFAULT_LINES } from '../../../shared/paper/figure';
import { GRID_PARTS, type GridPart, gridTable } from '../../../shared/paper/grid';
import { cellText } from '../../../shared/tables';
import { secondsOf } from '../../../shared/targets';
import { count } from '../../../shared/text';
import { type Session, wholeNumber } from './session';
import { columns } from './text';

function partsIn(value: string): GridPart[] {
  const parts = value === 'none' ? [] : value.split(',').map((name) => GRID_PARTS.find((part) => part === name.trim()));
  if (parts.includes(undefined)) throw new InvalidArgumentError(`Give none, or some of: ${GRID_PARTS.join(',')}.`);
  return parts as GridPart[];
}

/** Adds one `--at TIMES` or `--at ID=TIMES` to those before it. */
function addTimes(value: string, earlier: Record<string, number[]> = {}): Record<string, number[]> {
  const [, key = '', list = ''] = /^(?:(.+)=)?(.*)$/s.exec(value) ?? [];
  const times = list
    .split(',')
    .map((time) => (/^(?:\d+:)*\d*\.?\d+$/.test(time.trim()) ? secondsOf(time) : Number.NaN));
  if (times.some(Number.isNaN))
    throw new InvalidArgumentError('Give times in seconds, such as 0,1.5,4, or ID=0,1.5,4 for one item.');
  return { ...earlier, [key]: times };
}

const another = (value: string, earlier: string[] = []): string[] => [...earlier, value];

type FigureFlags = Omit<Input<'paper.saveFigure'>, 'runs' | 'items' | 'fonts'> & { item?: string[]; font?: string[] };

export function addPaperCommands(program: Command, session: Session, readerOption: () => Option): void {
  program
    .command('figure')
    .description("a figure of items: frames, the question, the key and each model's answer")
    .argument('<runs...>', "each a run's name or number")
    .requiredOption('--out <file>', 'write it as .pdf, .svg or .png')
    .option('--item <id>', 'repeatable (default: the items that are starred in any of the runs)', another)
    .option('--width <width>', 'column, page, or a length such as 5.5in or 120mm (default: column)')
    .option('--frames <n>', 'for each video (default: as many as suit the width)', wholeNumber(1))
    .option('--at <times>', 'the frames at these seconds, as 0,1.5,4; ID=TIMES for one item; repeatable', addTimes)
    .option('--replies', "show the models' own words, and not the answers that were read from them")
    .option('--lines <n>', `the most lines of a reply (default: ${DEFAULT_LINES})`, wholeNumber(1))
    .option('--no-pair', 'leave out the other half of a conflicting pair')
    .option('--font <file>', 'set the text in this font; a second one is for bold', another)
    .addOption(readerOption())
    .action(async (runs: string[], { item: items, font: fonts, ...flags }: FigureFlags) => {
      if ((await session.call('datasets.list', {})).some(({ hasVideo }) => hasVideo)) session.fetchFfmpegIfMissing();
      const { strips, ...figure } = await session.call('paper.saveFigure', { ...flags, runs, items, fonts });
      session.warn(figure.warnings);
      const frames = Object.fromEntries(strips.map(({ key, chosen }) => [key, chosen]));
      const size = [figure.width, figure.height].map((points) => (points / 72).toFixed(2)).join(' x ');
      const json = { ...figure, items: figure.items.map(({ id }) => id), frames };
      session.print(json, () => `Wrote ${figure.file}: ${count(figure.items.length, 'item')}, ${size} in`);
    });

  program
    .command('table')
    .description('a table of models by task and aspect, with the best in bold')
    .argument('<runs...>', "each a run's name or number, of one dataset or of several")
    .option('--out <file>', 'write it as .tex, .md or .csv')
    .option(
      '--by <parts>',
      'the columns before the headline: task, group, metric, crossed or none (default: task,group,metric)',
      partsIn,
    )
    .option('--decimals <n>', 'of each figure (default: 1)', wholeNumber(0))
    .option('--intervals', 'add the 95% intervals')
    .option('--ties', 'also make bold what a paired test cannot tell from the best')
    .option('--transpose', 'make the models the columns')
    .addOption(readerOption())
    .action(
      async (runs: string[], { out, ...flags }: Omit<Input<'paper.saveTable'>, 'runs' | 'out'> & { out?: string }) => {
        const saved = out === undefined ? undefined : await session.call('paper.saveTable', { ...flags, runs, out });
        const grid = await session.call('paper.table', { ...flags, runs });
        for (const note of grid.notes) session.note(`Note: ${note}`);
        if (saved) session.note(`Wrote ${saved.file}`);
        // A terminal has more lines than columns.
        const lines = gridTable(grid, 'markdown', { ...flags, transpose: true }).map((row) => row.map(cellText));
        session.print({ ...grid, ...saved }, () =>
          columns(
            lines,
            grid.rows.map((_, row) => row + 2),
          ),
        );
      },
    );
}
