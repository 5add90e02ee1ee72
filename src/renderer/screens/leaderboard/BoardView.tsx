import { type ReactNode, useCallback, useState } from 'react';
import type { Palette } from '../../../shared/plot-style';
import type { Board } from '../../../shared/ratings/board';
import type { RatingFlag } from '../../../shared/ratings/graph';
import { assistanceText, assistanceWarnings, ratingView } from '../../../shared/ratings/tables';
import { count } from '../../../shared/text';
import { href } from '../../app/route';
import { Card } from '../../ui/Card';
import { Figure } from '../../ui/Figure';
import { Select } from '../../ui/fields';
import { Name } from '../../ui/Name';
import { scrolls } from '../../ui/scrolling';
import { Notice } from '../../ui/states';
import { Table } from '../../ui/Table';
import { Pairs } from './Pairs';
import { eloPlot, MOST_IN_GRID, MOST_LINES, pairGrid, ratingPlot } from './plots';

/** With more models than this, each chart takes the whole width. */
const SIDE_BY_SIDE = 11;

const FLAG_MEANINGS: Record<RatingFlag, string> = {
  undefeated: 'has never lost to the rest, so a weak prior keeps its rating finite',
  winless: 'has never beaten the rest, so a weak prior keeps its rating finite',
  disconnected: 'is linked to some of the others by no chain of battles',
};

const MEASURES = [
  { value: 'wins', label: 'Win fraction (%)' },
  { value: 'battles', label: 'Battle counts' },
];

function Ratings({ arena, board }: { arena: string; board: Board }) {
  const draw = useCallback((width: number, palette: Palette) => ratingPlot(board, { width, palette }), [board]);
  const about = (
    <>
      Bradley-Terry with 95% intervals, from {count(board.battles, 'verdict')}
      {board.unread > 0 && (
        <a href={href('arena', arena, { tab: 'battles', show: 'unread' })}> · {board.unread} unread</a>
      )}
    </>
  );
  const flagged = [...new Set(board.models.flatMap(({ flags }) => flags))];
  return (
    <Card
      title="Ratings"
      about={about}
      saves={{
        file: `${arena}-ratings`,
        table: () => ratingView('ratings', board).table,
        plot: (canvas) => ratingPlot(board, canvas),
      }}
    >
      <div className="breakdown">
        <Table
          label="Ratings"
          besidePlot
          rows={board.models}
          rowId={({ model }) => model}
          columns={[
            { title: 'Rank', is: 'number', className: 'muted', cell: ({ ranks }) => [...new Set(ranks)].join('–') },
            {
              title: 'Model',
              is: 'name',
              cell: ({ model, flags }) => (
                <span className="row">
                  <a className="truncate" href={href('arena', arena, { tab: 'battles', model })}>
                    <Name>{model}</Name>
                  </a>
                  {flags.map((flag) => (
                    <span key={flag} className="tag warns">
                      {flag}
                    </span>
                  ))}
                </span>
              ),
            },
            { title: 'Verdicts', is: 'number', value: ({ battles }) => battles },
            { title: 'Rating', is: 'number', cell: ({ rating }) => <b>{rating.toFixed(1)}</b> },
            {
              title: 'Interval',
              is: 'number',
              className: 'muted',
              cell: ({ low, high }) => `${low.toFixed(0)} to ${high.toFixed(0)}`,
            },
          ]}
        />
        <Figure draw={draw} />
      </div>
      {flagged.length > 0 && (
        <small className="flag-key">{flagged.map((flag) => `“${flag}”: it ${FLAG_MEANINGS[flag]}.`).join(' ')}</small>
      )}
    </Card>
  );
}

export function BoardView({ arena, board, stepControl }: { arena: string; board: Board; stepControl: ReactNode }) {
  const [measure, setMeasure] = useState<'wins' | 'battles'>('wins');
  const grid = useCallback(
    (width: number, palette: Palette) => pairGrid(board, measure, { width, palette }),
    [board, measure],
  );
  const lines = useCallback((width: number, palette: Palette) => eloPlot(board, { width, palette }), [board]);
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
    <div className="page board" ref={scrolls}>
      {board.models.some(({ flags }) => flags.includes('disconnected')) && (
        <Notice tone="warning">
          Some of these models have never met, even through others. Ratings and ranks compare only within each group
          that has.
        </Notice>
      )}
      {board.assistance && (
        <Notice tone={board.assistance.width < 1 ? 'info' : 'warning'}>
          {[assistanceText(board.assistance), ...assistanceWarnings(board.assistance)].map((line) => (
            <div key={line}>{line}</div>
          ))}
        </Notice>
      )}
      <Ratings arena={arena} board={board} />
      <div className={`charts ${board.models.length > SIDE_BY_SIDE ? 'stacked' : ''}`}>
        <Card
          title="Head to head"
          about={top(MOST_IN_GRID, 'Row over column')}
          controls={measures}
          saves={{ file: `${arena}-${measure}`, plot: (canvas) => pairGrid(board, measure, canvas) }}
        >
          <Figure draw={grid} />
        </Card>
        <Card
          title="Elo over time"
          about={top(MOST_LINES, '')}
          controls={stepControl}
          saves={{ file: `${arena}-elo`, plot: (canvas) => eloPlot(board, canvas) }}
        >
          <Figure draw={lines} />
        </Card>
      </div>
      <Pairs arena={arena} board={board} />
    </div>
  );
}
