import type { ReactNode } from 'react';
import { PRESET_NAMES, PRESETS, type PresetName } from '../../../shared/models-presets';
import { SelectField, TextField } from '../../ui/fields';

export type Kind = PresetName | 'local' | 'python';

const SERVED = PRESET_NAMES.map((value) => ({ value, label: PRESETS[value].label }));
const UNSERVED = [
  { value: 'local', label: 'A model on this computer' },
  { value: 'python', label: 'A Python class' },
];

/** A saved model keeps its name, and stays on this computer, a Python class or on a server. */
export function KindFields({
  kind,
  name,
  saved,
  hint,
  onKind,
  onName,
}: {
  kind: Kind;
  name: string;
  saved: boolean;
  hint: ReactNode;
  onKind(kind: Kind): void;
  onName(name: string): void;
}) {
  const own = UNSERVED.find(({ value }) => value === kind);
  const choices = !saved ? [...SERVED, ...UNSERVED] : own ? [own] : SERVED;
  return (
    <div className="fields">
      <SelectField
        label="Provider"
        hint={hint}
        value={kind}
        choices={choices}
        disabled={choices.length === 1}
        onChange={(chosen) => onKind(chosen as Kind)}
      />
      <TextField
        label="Name"
        hint="Yours to choose. Runs and the command line use it."
        placeholder="my-model"
        disabled={saved}
        value={name}
        onChange={onName}
      />
    </div>
  );
}
