import { Plus } from 'lucide-react';
import { useState } from 'react';
import { FORMATS, type Format } from '../../../../shared/benchmarks/registry';
import { call } from '../../../api/transport';
import { go } from '../../../app/route';
import { Button } from '../../../ui/Button';
import { FormDialog } from '../../../ui/Form';
import { TextField } from '../../../ui/fields';
import { useFields } from './state';
import './make.css';

function NewDatasetDialog({ onClose }: { onClose(): void }) {
  const { draft, field, change, discard } = useFields('dataset', { name: '', benchmark: 'custom' as Format });
  const { name, benchmark } = draft;
  const create = async () => {
    const made = await call('make.create', { name, benchmark });
    discard();
    go('curate', made.name, { tab: 'make' });
  };
  return (
    <FormDialog onClose={onClose} label="New dataset" action="Create" ready={name.trim() !== ''} onSubmit={create}>
      <TextField label="Name" {...field('name')} />
      <fieldset className="formats" aria-label="Format">
        {Object.entries(FORMATS).map(([id, { title, about }]) => (
          <label key={id}>
            <input
              type="radio"
              name="format"
              checked={id === benchmark}
              onChange={() => change({ benchmark: id as Format })}
            />
            <b>{title}</b>
            <small>{about}</small>
          </label>
        ))}
      </fieldset>
    </FormDialog>
  );
}

export function NewDataset({ look }: { look?: 'primary' }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Plus} look={look} onClick={() => setOpen(true)}>
        New dataset
      </Button>
      {open && <NewDatasetDialog onClose={() => setOpen(false)} />}
    </>
  );
}
