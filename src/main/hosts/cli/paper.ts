// Commands that make a paper's tables and figures.
import { type Command, InvalidArgumentError, type Option } from 'commander';
import type { Input } from '../../../shared/api';
import { GRID_PARTS, type GridPart, gridTable } from '../../../shared/paper/grid';
import { cellText } from '../../../shared/tables';
import { type Session, wholeNumber } from './session';
import { columns } from './text';

function partsIn(value: string): GridPart[] {
  const parts = value === 'none' ? [] : value.split(',').map((name) => GRID_PARTS.find((part) => part === name.trim()));
  if (parts.includes(undefined)) throw new InvalidArgumentError(`Give none, or some of: ${GRID_PARTS.join(',')}.`);
  return parts as GridPart[];
}

export function addPaperCommands(program: Command, session: Session, readerOption: () => Option): void {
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
