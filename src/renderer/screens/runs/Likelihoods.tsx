// For a run that answers by likelihood: one answer's probabilities, and how well all of them are calibrated.
import * as Plot from '@observablehq/plot';
import { useCallback } from 'react';
import { optionText, type Question } from '../../../shared/items';
import { type Canvas, type Palette, PERCENT_AXIS, plotFrame } from '../../../shared/plot-style';
import { type Calibration, calibrationText } from '../../../shared/stats/calibration';
import { percent } from '../../../shared/text';
import { Card } from '../../ui/Card';
import { Figure } from '../../ui/Figure';
import { Table } from '../../ui/Table';
import './likelihoods.css';

export function Probabilities({
  question,
  probabilities,
}: {
  question: Question;
  probabilities: Record<string, number>;
}) {
  return (
    <section className="stack probabilities" aria-label="Likelihood of each option">
      <h3>Likelihood of each option</h3>
      {Object.entries(probabilities).map(([label, probability]) => (
        <div key={label} className="row" title={optionText(question, label) ?? undefined}>
          <b>{label}</b>
          <progress className="grow" aria-label={label} value={probability} />
          <span>{percent(100 * probability)}%</span>
        </div>
      ))}
    </section>
  );
}

function reliabilityPlot({ bins }: Calibration, canvas: Canvas) {
  const { accent, muted } = canvas.palette;
  const axis = { ...PERCENT_AXIS, grid: true, labelAnchor: 'center', labelArrow: false, inset: 8 } as const;
  return Plot.plot({
    ...plotFrame(canvas, 'Accuracy against confidence'),
    height: 260,
    marginLeft: 56,
    marginBottom: 40,
    x: { ...axis, label: 'Confidence' },
    y: { ...axis, label: 'Accuracy' },
    r: { range: [2, 9] },
    marks: [
      Plot.line([0, 100], {
        x: (share) => share,
        y: (share) => share,
        stroke: muted,
        strokeWidth: 1,
        strokeDasharray: '3,4',
      }),
      Plot.line(bins, { x: 'confidence', y: 'accuracy', stroke: accent, strokeWidth: 1 }),
      Plot.dot(bins, { x: 'confidence', y: 'accuracy', r: 'total', fill: accent }),
    ],
  });
}

export function CalibrationCard({ name, calibration }: { name: string; calibration: Calibration }) {
  const draw = useCallback(
    (width: number, palette: Palette) => reliabilityPlot(calibration, { width, palette }),
    [calibration],
  );
  return (
    <Card
      title="Calibration"
      about="All tasks · on the dashed line, the model is right as often as it is sure"
      saves={{ file: `${name}-calibration`, plot: (canvas) => reliabilityPlot(calibration, canvas) }}
    >
      <div className="calibration">
        <div className="stack">
          <p>{calibrationText(calibration)}</p>
          <Table
            label="Accuracy by confidence"
            rows={calibration.bins}
            rowId={({ from }) => String(from)}
            columns={[
              { title: 'Confidence', is: 'name', cell: ({ from, to }) => `${from} to ${to}%` },
              { title: 'Answers', is: 'number', cell: ({ total }) => total.toLocaleString('en-US') },
              { title: 'Mean confidence', is: 'number', cell: ({ confidence }) => percent(confidence) },
              { title: 'Accuracy', is: 'number', cell: ({ accuracy }) => percent(accuracy) },
            ]}
          />
        </div>
        <Figure draw={draw} />
      </div>
    </Card>
  );
}
