// How a gaze file is read. Every change shows at once in the player beside it.
import type { GazeMapping, GazeSource } from '../../../shared/requests';
import { useApi } from '../../api/queries';
import { Checkbox, NumberField, SelectField } from '../../ui/fields';

const UNITS = [
  { value: 's', label: 'Seconds' },
  { value: 'ms', label: 'Milliseconds' },
  { value: 'us', label: 'Microseconds' },
  { value: 'ns', label: 'Nanoseconds' },
];
const SPACES = [
  { value: 'unit', label: '0 to 1' },
  { value: 'percent', label: 'Percent' },
  { value: 'pixels', label: 'Pixels' },
];
const ORIGINS = [
  { value: 'top-left', label: 'Top left' },
  { value: 'bottom-left', label: 'Bottom left' },
];

function firstGuess(columns: string[]): GazeMapping {
  const like = (pattern: RegExp, index: number) => columns.find((name) => pattern.test(name)) ?? columns[index] ?? '';
  return {
    time: like(/time|^t/i, 0),
    x: like(/x$|x\b/i, 1),
    y: like(/y$|y\b/i, 2),
    timeUnit: 's',
    space: 'unit',
    origin: 'top-left',
  };
}

function MappingFields({
  columns,
  mapping,
  onChange,
}: {
  columns: string[];
  mapping: GazeMapping;
  onChange(mapping: GazeMapping): void;
}) {
  const pick = (name: 'time' | 'x' | 'y' | 'valid' | 'timeUnit' | 'space' | 'origin') => ({
    value: mapping[name],
    onChange: (value: string | undefined) => onChange({ ...mapping, [name]: value }),
  });
  const side = (name: 'width' | 'height') => ({
    placeholder: 'Video’s',
    value: mapping[name] ?? null,
    onChange: (value: number | null) => onChange({ ...mapping, [name]: value ?? undefined }),
  });
  return (
    <fieldset className="pairs" aria-label="Column mapping">
      <SelectField label="Time column" choices={columns} {...pick('time')} />
      <SelectField label="Time unit" choices={UNITS} {...pick('timeUnit')} />
      <SelectField label="X column" choices={columns} {...pick('x')} />
      <SelectField label="Y column" choices={columns} {...pick('y')} />
      <SelectField label="Position unit" choices={SPACES} {...pick('space')} />
      <SelectField label="Origin" choices={ORIGINS} {...pick('origin')} />
      {mapping.space === 'pixels' && <NumberField label="Width" {...side('width')} />}
      {mapping.space === 'pixels' && <NumberField label="Height" {...side('height')} />}
      <SelectField label="Valid column" none="None" choices={columns} {...pick('valid')} />
      <Checkbox checked={Boolean(mapping.fromFirst)} onChange={(fromFirst) => onChange({ ...mapping, fromFirst })}>
        Time starts at the first row
      </Checkbox>
    </fieldset>
  );
}

export function GazeSettings({ source, onChange }: { source: GazeSource; onChange(source: GazeSource): void }) {
  const columns = useApi('gaze.columns', { path: source.path }).data ?? [];
  const number = (name: 'offset' | 'minConfidence') => ({
    value: source[name] ?? null,
    onChange: (value: number | null) => onChange({ ...source, [name]: value ?? undefined }),
  });
  return (
    <>
      <div className="pairs">
        <NumberField label="Offset (s)" placeholder="0" step={0.02} {...number('offset')} />
        <NumberField label="Confidence ≥" placeholder="0.6" min={0} max={1} step={0.1} {...number('minConfidence')} />
      </div>
      <Checkbox checked={Boolean(source.flipY)} onChange={(flipY) => onChange({ ...source, flipY })}>
        Flip top and bottom
      </Checkbox>
      {columns.length > 0 && (
        <Checkbox
          checked={source.mapping !== undefined}
          onChange={(on) => onChange({ ...source, mapping: on ? firstGuess(columns) : undefined })}
        >
          Map the columns myself
        </Checkbox>
      )}
      {source.mapping && (
        <MappingFields
          columns={columns}
          mapping={source.mapping}
          onChange={(mapping) => onChange({ ...source, mapping })}
        />
      )}
    </>
  );
}
