import { type RunSummary, runLabel } from '../../../shared/runs';
import { Checkbox } from '../../ui/fields';

interface Props {
  runs: RunSummary[];
  /** In the order in which they were chosen, which is their order on paper. */
  chosen: number[];
  /** Where their order does not matter. Then none need be chosen, too. */
  unordered?: boolean;
  onChange(chosen: number[]): void;
}

export function RunPicks({ runs, chosen, unordered, onChange }: Props) {
  const byDataset = [...Map.groupBy(runs, ({ dataset }) => dataset)];
  return byDataset.map(([dataset, own]) => (
    <fieldset key={dataset} className="paper-picks">
      <legend>{byDataset.length > 1 ? dataset : unordered ? 'Runs' : 'Runs, in the order of ticking'}</legend>
      {own.map((run) => (
        <Checkbox
          key={run.id}
          checked={chosen.includes(run.id)}
          disabled={!unordered && chosen.length === 1 && chosen[0] === run.id}
          onChange={(isOn) => onChange(isOn ? [...chosen, run.id] : chosen.filter((id) => id !== run.id))}
        >
          {runLabel(run)}
        </Checkbox>
      ))}
    </fieldset>
  ));
}
