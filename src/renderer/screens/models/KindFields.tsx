import type { ReactNode } from 'react';
import { PRESET_NAMES, PRESETS, type PresetName } from '../../../shared/models-presets';
import { SelectField, TextField } from '../../ui/fields';

export type Kind = PresetName | 'python';

const SERVED = PRESET_NAMES.map((value) => ({ value, label: PRESETS[value].label }));
const PYTHON = { value: 'python', label: 'A Python class' };

/** A saved model keeps its name, and stays either a Python class or a model on a server. */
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
  const choices = !saved ? [...SERVED, PYTHON] : kind === 'python' ? [PYTHON] : SERVED;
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
