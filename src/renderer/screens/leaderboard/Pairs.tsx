import { useState } from 'react';
import { pText } from '../../../shared/compare/measures';
import type { Board } from '../../../shared/ratings/board';
import type { PairResult } from '../../../shared/ratings/pairs';
import { ratingView } from '../../../shared/ratings/tables';
import { percent } from '../../../shared/text';
import { Card } from '../../ui/Card';
import { Select } from '../../ui/fields';
import { Name } from '../../ui/Name';
import { Table } from '../../ui/Table';

/** Twelve models make this many pairs. With more, one model's pairs are shown at a time. */
const MOST_PAIRS = 66;

/** The same record, as `b` would tell it. */
function turned({ a, b, wins, losses, winRate, low, high, ...rest }: PairResult): PairResult {
  return { ...rest, a: b, b: a, wins: losses, losses: wins, winRate: 100 - winRate, low: 100 - high, high: 100 - low };
}

export function Pairs({ arena, board }: { arena: string; board: Board }) {
  const [chosen, choose] = useState<string>();
  const names = board.models.map(({ model }) => model);
  const fits = board.pairs.length <= MOST_PAIRS;
  const model = names.find((name) => name === chosen) ?? (fits ? undefined : names[0]);
  const rows =
    model === undefined
      ? board.pairs
      : board.pairs.flatMap((pair) => (pair.a === model ? pair : pair.b === model ? turned(pair) : []));
  const models = names.length > 2 && (
    <Select
      aria-label="Pairs of"
      none={fits ? 'Every pair' : undefined}
      value={model}
      choices={names}
      onChange={choose}
    />
  );
  return (
    <Card
      title="Pairs"
      className="pair-records"
      about={`${board.assistance ? 'People’s votes alone. ' : ''}A tie is half a win. Bold where p (Holm) is under 0.05`}
      controls={models}
      saves={{ file: `${arena}-pairs`, table: () => ratingView('pairs', board).table }}
    >
      <Table
        label="Pairs"
        sortable
        rows={rows}
        rowId={({ a, b }) => `${a}\n${b}`}
        columns={[
          { title: 'Model', is: 'name', value: ({ a }) => a, cell: ({ a }) => <Name>{a}</Name> },
          { title: 'Against', value: ({ b }) => b, cell: ({ b }) => <Name>{b}</Name> },
          {
            title: 'Battles',
            is: 'number',
            hint: 'A battle may have several verdicts',
            value: ({ battles }) => battles,
          },
          { title: 'Wins', is: 'number', value: ({ wins }) => wins },
          { title: 'Ties', is: 'number', value: ({ ties }) => ties },
          { title: 'Losses', is: 'number', value: ({ losses }) => losses },
          {
            title: 'Win rate',
            is: 'number',
            value: ({ winRate }) => winRate,
            cell: ({ winRate, adjustedP }) => (adjustedP < 0.05 ? <b>{percent(winRate)}%</b> : `${percent(winRate)}%`),
          },
          {
            title: 'Interval',
            is: 'number',
            className: 'muted',
            hint: '95%, clustered by battle',
            cell: ({ low, high }) => `${low.toFixed(0)} to ${high.toFixed(0)}`,
          },
          {
            title: 'p',
            is: 'number',
            className: 'muted',
            hint: 'For this pair alone',
            value: ({ p }) => p,
            cell: ({ p }) => pText(p),
          },
          {
            title: 'p (Holm)',
            is: 'number',
            hint: 'Corrected for testing every pair',
            value: ({ adjustedP }) => adjustedP,
            cell: ({ adjustedP }) => pText(adjustedP),
          },
        ]}
      />
    </Card>
  );
}
