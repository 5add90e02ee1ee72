import { Plus, Trash2 } from 'lucide-react';
import type { FailureType } from '../../../../shared/labels';
import { useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { Button, IconButton } from '../../../ui/Button';
import { useDraft } from '../../../ui/drafts';
import { FormDialog } from '../../../ui/Form';
import { Loaded } from '../../../ui/states';

type Row = FailureType & { id: string; was?: string };

function TypesForm({ stored, onClose }: { stored: FailureType[]; onClose(): void }) {
  const [rows, setRows, discard] = useDraft<Row[]>(
    'failure-types',
    stored.map((type) => ({ ...type, id: type.name, was: type.name })),
  );
  const change = (id: string, fields: Partial<Row>) =>
    setRows(rows.map((row) => (row.id === id ? { ...row, ...fields } : row)));
  const types = rows.filter(({ name, was }) => name.trim() || was);
  return (
    <FormDialog
      label="Failure types"
      action="Save"
      ready={types.length > 0 && types.every(({ name }) => name.trim())}
      onSubmit={() => call('labels.setTypes', { types }).then(discard)}
      onClose={onClose}
      more={
        <Button
          look="quiet"
          icon={Plus}
          className="first"
          onClick={() => setRows([...rows, { id: `new ${Date.now()}`, name: '', description: '' }])}
        >
          Add a type
        </Button>
      }
    >
      <p className="muted">
        They serve every run here. Results follow a renamed type, and keep a removed one. A model that proposes types is
        given the descriptions.
      </p>
      {rows.map(({ id, name, description }, index) => (
        <div key={id} className="type-row">
          <input
            aria-label={`Name of type ${index + 1}`}
            placeholder="Name"
            maxLength={60}
            value={name}
            onChange={({ target }) => change(id, { name: target.value })}
          />
          <input
            aria-label={`Description of type ${index + 1}`}
            placeholder="When it applies"
            maxLength={500}
            value={description}
            onChange={({ target }) => change(id, { description: target.value })}
          />
          <IconButton
            icon={Trash2}
            label={`Remove ${name}`}
            onClick={() => setRows(rows.filter((row) => row.id !== id))}
          />
        </div>
      ))}
    </FormDialog>
  );
}

export function TypesDialog({ onClose }: { onClose(): void }) {
  return (
    <Loaded query={useApi('labels.types', {})}>{(stored) => <TypesForm stored={stored} onClose={onClose} />}</Loaded>
  );
}
