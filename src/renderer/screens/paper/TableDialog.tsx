// Models by task and aspect, as they will be printed.
import { Download } from 'lucide-react';
import { useState } from 'react';
import type { ReaderName } from '../../../shared/outcomes';
import {
  GRID_PARTS,
  type Grid,
  type GridPart,
  type GridStyle,
  gridTable,
  USUAL_PARTS,
} from '../../../shared/paper/grid';
import type { RunSummary } from '../../../shared/runs';
import { type Cell, cellText, type TableFormat } from '../../../shared/tables';
import { useApi } from '../../api/queries';
import { href } from '../../app/route';
import { Dialog } from '../../ui/Dialog';
import { tableSaves } from '../../ui/download';
import { useDraft } from '../../ui/drafts';
import { Checkbox, SelectField } from '../../ui/fields';
import { Menu } from '../../ui/Menu';
import { scrolls } from '../../ui/scrolling';
import { Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';
import { RunPicks } from './RunPicks';
import './paper.css';

const PART_NAMES: Record<GridPart, string> = {
  task: 'Tasks',
  group: 'Aspects or tags',
  metric: 'The benchmark’s metrics',
  crossed: 'Aspects within each task',
};

/** Each figure leads to the items behind it. */
export function GridView({
  label,
  grid,
  style,
  reader,
}: {
  label: string;
  grid: Grid;
  style: GridStyle;
  reader?: ReaderName;
}) {
  const [head = [], ...body] = gridTable(grid, 'markdown', style);
  const names = head.length - (style.transpose ? grid.rows : grid.columns).length;
  const titleOf = (heading: Cell, before?: Cell) => {
    if (typeof heading !== 'object' || !('title' in heading)) return cellText(heading);
    const repeats = typeof before === 'object' && 'title' in before && before.group === heading.group;
    return (
      <>
        <span className={heading.group ? 'paper-group' : 'under'}>{(!repeats && heading.group) || '\u00a0'}</span>
        {heading.title}
      </>
    );
  };
  const shown = (cell: Cell, line: number, place: number) => {
    if (typeof cell !== 'object' || !('text' in cell)) return cellText(cell);
    const [row, column] = style.transpose ? [place, line] : [line, place];
    const items = { ...grid.columns[column]?.filter, tab: 'results', reader } as const;
    return (
      <a href={href('runs', grid.rows[row]?.cells[column]?.run, items)}>
        {cell.isBest ? <b>{cell.text}</b> : cell.text}
        <small>{cell.after}</small>
      </a>
    );
  };
  const columns = head.map(
    (heading, index): Column<Cell[]> => ({
      title: titleOf(heading, head[index - 1]) || undefined,
      is: index >= names ? 'number' : index === names - 1 ? 'name' : undefined,
      cell: (row) => shown(row[index] ?? '', body.indexOf(row), index - names),
    }),
  );
  return (
    <>
      <Table label={label} rows={body} rowId={(_, index) => index} columns={columns} />
      {grid.notes.map((note) => (
        <small key={note} className="under">
          {note}
        </small>
      ))}
    </>
  );
}

type Form = GridStyle & { by: GridPart[]; ties?: boolean };

interface Props {
  runs: RunSummary[];
  first: number[];
  reader?: ReaderName;
  onClose(): void;
}

export function TableDialog({ runs, first, reader, onClose }: Props) {
  const [chosen, setChosen] = useState(first);
  const [{ by, ties, ...style }, setForm] = useDraft<Form>('paper-table', { by: USUAL_PARTS });
  const change = (changes: Partial<Form>) => setForm((form) => ({ ...form, ...changes }));
  const query = useApi('paper.table', { runs: chosen, reader, by, ties }, { keep: true });
  const grid = query.error ? undefined : query.data;
  const saves = grid && tableSaves('results', (format: TableFormat) => gridTable(grid, format, style), grid.notes);
  return (
    <Dialog
      wide
      title="Table for a paper"
      onClose={onClose}
      footer={saves && <Menu label="Save" icon={Download} look="primary" choices={saves} />}
    >
      <div className="paper">
        <div className="paper-form" ref={scrolls}>
          <fieldset className="paper-picks">
            <legend>Scores, before the headline</legend>
            {GRID_PARTS.map((part) => (
              <Checkbox
                key={part}
                checked={by.includes(part)}
                onChange={(isOn) =>
                  change({ by: GRID_PARTS.filter((other) => (other === part ? isOn : by.includes(other))) })
                }
              >
                {PART_NAMES[part]}
              </Checkbox>
            ))}
          </fieldset>
          <SelectField
            label="Decimals"
            value={String(style.decimals ?? 1)}
            choices={['0', '1', '2']}
            onChange={(value) => change({ decimals: Number(value) })}
          />
          <div className="paper-picks">
            <Checkbox checked={Boolean(style.intervals)} onChange={(intervals) => change({ intervals })}>
              95% intervals
            </Checkbox>
            <Checkbox checked={Boolean(ties)} onChange={(isOn) => change({ ties: isOn })}>
              Ties with the best in bold
            </Checkbox>
            <Checkbox checked={Boolean(style.transpose)} onChange={(transpose) => change({ transpose })}>
              Models as columns
            </Checkbox>
          </div>
          <RunPicks runs={runs} chosen={chosen} onChange={setChosen} />
        </div>
        <div className="paper-table" ref={scrolls}>
          <Loaded query={query}>
            {(loaded) => <GridView label="Preview" grid={loaded} style={style} reader={reader} />}
          </Loaded>
        </div>
      </div>
    </Dialog>
  );
}
