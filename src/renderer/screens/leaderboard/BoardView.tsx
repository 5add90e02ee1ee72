import { Download } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { HEAD_HEIGHT, ROW_HEIGHT } from '../../../shared/plot-style';
import type { Board } from '../../../shared/ratings/board';
import type { RatingFlag } from '../../../shared/ratings/graph';
import type { Table } from '../../../shared/tables';
import { count } from '../../../shared/text';
import { href } from '../../app/route';
import { plotSaves, tableSaves } from '../../ui/download';
import { Figure, ON_PAPER, type Palette } from '../../ui/Figure';
import { Select } from '../../ui/fields';
import { Menu } from '../../ui/Menu';
import { NumberHeads } from '../../ui/NumberHeads';
import { Notice } from '../../ui/states';
import { eloPlot, MOST_IN_GRID, MOST_LINES, pairGrid, ratingPlot } from './plots';

const PAPER_WIDTH = 760;
/** With more models than this, each chart takes the whole width. */
const SIDE_BY_SIDE = 11;

const FLAG_MEANINGS: Record<RatingFlag, string> = {
  undefeated: 'It has never lost to the rest, so a weak prior keeps its rating finite',
  winless: 'It has never beaten the rest, so a weak prior keeps its rating finite',
  disconnected: 'No chain of battles links it to some of the others',
};

const MEASURES = [
  { value: 'wins', label: 'Win fraction (%)' },
  { value: 'battles', label: 'Battle counts' },
];

function ratingTable({ models }: Board): Table {
  const rows = models.map(({ model, rating, low, high, battles, ranks, flags }) => [
    model,
    ...[rating, low, high].map((value) => Number(value.toFixed(1))),
    ...ranks,
    battles,
    flags.join(' '),
  ]);
  return [['model', 'rating', 'low', 'high', 'best rank', 'worst rank', 'battles', 'flags'], ...rows];
}

function Ratings({ arena, board }: { arena: string; board: Board }) {
  const draw = useCallback((width: number, palette: Palette) => ratingPlot(board, width, palette), [board]);
  const saves = [
    ...plotSaves(`${arena}-ratings`, () => ratingPlot(board, PAPER_WIDTH, ON_PAPER, true)),
    ...tableSaves(`${arena}-ratings`, () => ratingTable(board)),
  ];
  return (
    <section className="card">
      <header>
        <h2>Ratings</h2>
        <small className="grow truncate">
          Bradley-Terry with 95% intervals, from {count(board.battles, 'verdict')}
          {board.unread > 0 && (
            <a href={href('arena', arena, { tab: 'battles', show: 'unread' })}> · {board.unread} unread</a>
          )}
        </small>
        <Menu label="Save" icon={Download} look="quiet" choices={saves} />
      </header>
      <div className="breakdown">
        <table aria-label="Ratings">
          <thead>
            <tr style={{ height: HEAD_HEIGHT }}>
              <th className="number">Rank</th>
              <th>Model</th>
              <NumberHeads titles={['Battles', 'Rating', 'Interval']} />
            </tr>
          </thead>
          <tbody>
            {board.models.map(({ model, rating, low, high, battles, ranks, flags }) => (
              <tr key={model} style={{ height: ROW_HEIGHT }}>
                <td className="number muted">{[...new Set(ranks)].join('–')}</td>
                <th scope="row" className="truncate">
                  <a href={href('arena', arena, { tab: 'battles', model })}>{model}</a>
                  {flags.map((flag) => (
                    <span key={flag} className="tag warns flag" title={FLAG_MEANINGS[flag]}>
                      {flag}
                    </span>
                  ))}
                </th>
                <td className="number">{battles.toLocaleString('en-US')}</td>
                <td className="number">
                  <b>{rating.toFixed(1)}</b>
                </td>
                <td className="number muted">
                  {low.toFixed(0)}–{high.toFixed(0)}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        <Figure draw={draw} />
      </div>
    </section>
  );
}

function Chart({
  title,
  name,
  note,
  control,
  draw,
}: {
  title: string;
  name: string;
  note: string;
  control: ReactNode;
  draw(width: number, palette: Palette): Element;
}) {
  return (
    <section className="card chart" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <small className="grow truncate">{note}</small>
        {control}
        <Menu label="Save" icon={Download} look="quiet" choices={plotSaves(name, () => draw(PAPER_WIDTH, ON_PAPER))} />
      </header>
      <Figure draw={draw} />
    </section>
  );
}

export function BoardView({ arena, board, stepControl }: { arena: string; board: Board; stepControl: ReactNode }) {
  const [measure, setMeasure] = useState<'wins' | 'battles'>('wins');
  const grid = useCallback(
    (width: number, palette: Palette) => pairGrid(board, measure, width, palette),
    [board, measure],
  );
  const lines = useCallback((width: number, palette: Palette) => eloPlot(board, width, palette), [board]);
  const top = (most: number, otherwise: string) => (board.models.length > most ? `The best ${most}` : otherwise);
  const measures = (
    <Select
      aria-label="Measure"
      value={measure}
      choices={MEASURES}
      onChange={(value) => setMeasure(value === 'battles' ? 'battles' : 'wins')}
    />
  );
  return (
    <div className="page board">
      {board.models.some(({ flags }) => flags.includes('disconnected')) && (
        <Notice tone="warning">
          Some of these models have never met, even through others. Ratings and ranks compare only within each group
          that has.
        </Notice>
      )}
      <Ratings arena={arena} board={board} />
      <div className={`charts ${board.models.length > SIDE_BY_SIDE ? 'stacked' : ''}`}>
        <Chart
          title="Head to head"
          name={`${arena}-${measure}`}
          note={top(MOST_IN_GRID, 'Row over column')}
          control={measures}
          draw={grid}
        />
        <Chart
          title="Elo over time"
          name={`${arena}-elo`}
          note={top(MOST_LINES, '')}
          control={stepControl}
          draw={lines}
        />
      </div>
    </div>
  );
}
