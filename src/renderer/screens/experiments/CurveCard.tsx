// A curve whose points lead to their runs, with the same as a table.
import { type ReactNode, useCallback } from 'react';
import { costText } from '../../../shared/compare/measures';
import { type Curve, curveTable, isCost } from '../../../shared/experiments/curve';
import { curvePlot } from '../../../shared/experiments/plots';
import type { Palette } from '../../../shared/plot-style';
import { intervalText, percent } from '../../../shared/text';
import { href } from '../../app/route';
import { Card } from '../../ui/Card';
import { Figure } from '../../ui/Figure';
import { Fold } from '../../ui/Fold';
import { Table } from '../../ui/Table';
import './experiments.css';

interface Props {
  title: string;
  about?: ReactNode;
  controls?: ReactNode;
  /** The name of the saved files. */
  file: string;
  curve: Curve;
}

export function CurveCard({ file, curve, ...heading }: Props) {
  const { against, title, measure, points } = curve;
  const draw = useCallback(
    (width: number, palette: Palette) => curvePlot(curve, { width, palette }, (run) => href('runs', run)),
    [curve],
  );
  return (
    <Card {...heading} saves={{ file, table: () => curveTable(curve), plot: (canvas) => curvePlot(curve, canvas) }}>
      <div className="experiment-body">
        <Figure draw={draw} />
        <Fold title="Its points" values={[]}>
          <Table
            label="Points of the curve"
            rows={points}
            rowId={({ run }) => run}
            columns={[
              { title: 'Model', is: 'name', value: ({ line }) => line },
              { title: 'Dataset', value: ({ dataset }) => dataset },
              { title, is: 'number', cell: ({ x }) => (isCost(against) ? costText(x, against) : x) },
              {
                title: measure,
                is: 'number',
                cell: (point) => (
                  <a href={href('runs', point.run)}>
                    <b>{percent(point.value)}</b>{' '}
                    <small>
                      {intervalText(point)}
                      {point.isPartial && ', partial'}
                    </small>
                  </a>
                ),
              },
            ]}
          />
        </Fold>
      </div>
    </Card>
  );
}
