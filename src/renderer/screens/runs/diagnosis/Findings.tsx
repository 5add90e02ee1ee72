import { useCallback } from 'react';
import type { Pattern } from '../../../../shared/diagnosis';
import type { ReaderName } from '../../../../shared/outcomes';
import { type Palette, PERCENT_AXIS, rowPlot } from '../../../../shared/plot-style';
import { Figure } from '../../../ui/Figure';
import { resultsWhere } from '../where';
import './diagnosis.css';

interface Props {
  run: number;
  reader?: ReaderName;
  findings: Pattern[];
}

function Bars({ finding: { bars, measure }, all }: { finding: Pattern; all: Pattern[] }) {
  const draw = useCallback(
    (width: number, palette: Palette) =>
      rowPlot(
        bars,
        { width, palette },
        {
          title: measure,
          x: PERCENT_AXIS,
          named: true,
          alignedWith: all.flatMap((other) => other.bars.map(({ name }) => name)),
        },
      ),
    [bars, measure, all],
  );
  return (
    <figure>
      <figcaption>{measure}</figcaption>
      <Figure draw={draw} />
    </figure>
  );
}

export function Findings({ run, reader, findings }: Props) {
  if (findings.length === 0) return <p className="no-finding muted">No pattern stands out.</p>;
  return (
    <ul className="patterns">
      {findings.map((finding) => (
        <li key={finding.message}>
          <div>
            <p>{finding.message}</p>
            <a href={resultsWhere(run, reader, finding.where)}>See these results</a>
          </div>
          <Bars finding={finding} all={findings} />
        </li>
      ))}
    </ul>
  );
}
