import type { DatasetSummary } from '../../../shared/datasets';
import type { Ring, RunRequest } from '../../../shared/requests';
import { NumberField, SelectField } from '../../ui/fields';

export type Condition = 'plain' | 'gaze' | 'both';

const CONDITIONS = [
  { value: 'plain', label: 'Without' },
  { value: 'gaze', label: 'With the overlay' },
  { value: 'both', label: 'Both, as two runs' },
];
const SPACINGS = [
  { value: 'even', label: 'Even' },
  { value: 'recent', label: 'More of the recent' },
];

interface Props {
  dataset: DatasetSummary;
  request: RunRequest;
  condition: Condition;
  onCondition(condition: Condition): void;
  onChange(changes: Partial<RunRequest>): void;
}

/** The settings that matter for streaming questions and gaze. */
export function GazeOptions({ dataset, request, condition, onCondition, onChange }: Props) {
  if (!dataset.hasWindows && dataset.gaze === 0) return null;
  const ring = (name: keyof Ring) => ({
    min: 1,
    value: request.ring?.[name] ?? null,
    onChange: (value: number | null) => onChange({ ring: { ...request.ring, [name]: value ?? undefined } }),
  });
  return (
    <>
      <div className="fields">
        {dataset.gaze > 0 && (
          <SelectField
            label="Gaze"
            value={condition}
            choices={CONDITIONS}
            onChange={(value) => onCondition(value as Condition)}
          />
        )}
        <SelectField
          label="Frame spacing"
          value={request.spacing ?? 'even'}
          choices={SPACINGS}
          onChange={(spacing) => onChange({ spacing: spacing as RunRequest['spacing'] })}
        />
      </div>
      {condition !== 'plain' && (
        <div className="fields">
          <NumberField label="Ring radius (px)" placeholder="0.156 of the width" {...ring('pixels')} />
          <NumberField label="Or in degrees" {...ring('degrees')} />
          <NumberField label="Of a field of view (°)" {...ring('fieldOfView')} />
        </div>
      )}
    </>
  );
}
