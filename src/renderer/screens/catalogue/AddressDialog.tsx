// Imports a hub data set or a file on the web, through the same preview as a file on disk.
import { useState } from 'react';
import { isAddress } from '../../../shared/downloads';
import { call } from '../../api/transport';
import { FormDialog } from '../../ui/Form';
import { TextField } from '../../ui/fields';
import { importPath } from '../datasets/actions';

export function AddressDialog({ onClose }: { onClose(): void }) {
  // Not a draft, as an address may hold a signature.
  const [typed, setTyped] = useState('');
  const fetchAndImport = async () => {
    const given = typed.trim();
    const { path } = await call('downloads.address', { address: isAddress(given) ? given : `hf:${given}` });
    onClose();
    void importPath(path);
  };
  return (
    <FormDialog
      label="Import from the hub or the web"
      action="Continue"
      ready={typed.trim() !== ''}
      onSubmit={fetchAndImport}
      onClose={onClose}
    >
      <TextField
        label="Address"
        placeholder="OWNER/NAME, or https://…"
        hint="A Hugging Face data set, or the address of a table or a zip. You see its size first, and then say which column holds what. Media are downloaded as runs need them."
        value={typed}
        onChange={setTyped}
      />
    </FormDialog>
  );
}
