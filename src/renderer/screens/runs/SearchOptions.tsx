import type { RunRequest } from '../../../shared/requests';
import type { Condition } from '../../../shared/search';
import { NumberField, SelectField } from '../../ui/fields';

export type SearchChoice = Condition | 'all';

const CHOICES: { value: SearchChoice; label: string }[] = [
  { value: 'standard', label: 'With tools' },
  { value: 'no-tools', label: 'No tools' },
  { value: 'crop-black', label: 'Black crops' },
  { value: 'text-only', label: 'Text only' },
  { value: 'all', label: 'All four (ablation)' },
];
const FORMATS = [
  { value: 'local', label: 'Embedded' },
  { value: 'url', label: 'By address' },
  { value: 'file', label: 'Uploaded (Claude)' },
];

interface Props {
  request: RunRequest;
  choice: SearchChoice;
  onChoice(choice: SearchChoice): void;
  onChange(changes: Partial<RunRequest>): void;
}

/** The settings that matter for a visual search. */
export function SearchOptions({ request, choice, onChoice, onChange }: Props) {
  return (
    <div className="fields">
      <SelectField
        label="Condition"
        value={choice}
        choices={CHOICES}
        onChange={(value) => onChoice(value as SearchChoice)}
      />
      <SelectField
        label="Pictures go"
        value={request.dataFormat ?? 'local'}
        choices={FORMATS}
        disabled={choice === 'text-only'}
        onChange={(value) => onChange({ dataFormat: value as RunRequest['dataFormat'] })}
      />
      <NumberField
        label="Tries if no answer"
        placeholder="3"
        min={0}
        value={request.maxNullRetries ?? null}
        onChange={(value) => onChange({ maxNullRetries: value ?? undefined })}
      />
    </div>
  );
}
