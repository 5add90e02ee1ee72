import { FileDown } from 'lucide-react';
import { useState } from 'react';
import type { ImportPreview } from '../../../../shared/datasets';
import { call } from '../../../api/transport';
import { Button } from '../../../ui/Button';
import { FormDialog } from '../../../ui/Form';
import { TextField } from '../../../ui/fields';
import { toast } from '../../../ui/toasts';
import type { Choices } from './Columns';

export function SaveBenchmark({
  preview: { file },
  choices,
  disabled,
}: {
  preview: ImportPreview;
  choices: Choices;
  disabled: boolean;
}) {
  const [out, setOut] = useState<string>();
  if (file === null) return null;
  const besideTable = (/\.zip$/i.test(choices.path) ? choices.path : file).replace(/(?:\.\w+)?$/, '.yaml');
  const save = async () =>
    toast(`Saved ${(await call('datasets.saveBenchmark', { ...choices, out: out ?? '' })).path}.`);
  return (
    <>
      <Button look="quiet" icon={FileDown} disabled={disabled} onClick={() => setOut(besideTable)}>
        Save as a benchmark file…
      </Button>
      {out !== undefined && (
        <FormDialog
          label="Save as a benchmark file"
          action="Save"
          ready={out.trim() !== ''}
          onSubmit={save}
          onClose={() => setOut(undefined)}
        >
          <TextField
            label="File"
            hint="Importing this file reads the table in the same way. Edit it to add a prompt, a scorer or metrics."
            value={out}
            onChange={setOut}
          />
        </FormDialog>
      )}
    </>
  );
}
