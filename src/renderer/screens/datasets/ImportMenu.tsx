import { FolderInput } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../../ui/Button';
import { Menu } from '../../ui/Menu';
import { AddressDialog } from '../catalogue/AddressDialog';
import { chooseAndImport, useImporting } from './actions';

export function ImportMenu({ label = 'Import' }: { label?: string }) {
  const [isAsking, setAsking] = useState(false);
  if (useImporting().path) return <Button busy>Importing</Button>;
  const choices = [
    { label: 'A folder…', run: () => chooseAndImport('folder') },
    { label: 'A file…', hint: 'CSV, XLSX, JSON, zip', run: () => chooseAndImport('file') },
    { label: 'An address…', hint: 'Hugging Face, or the web', run: () => setAsking(true) },
  ];
  return (
    <>
      <Menu label={label} icon={FolderInput} choices={choices} />
      {isAsking && <AddressDialog onClose={() => setAsking(false)} />}
    </>
  );
}
