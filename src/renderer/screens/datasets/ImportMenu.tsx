import { FolderInput } from 'lucide-react';
import { Button } from '../../ui/Button';
import { Menu } from '../../ui/Menu';
import { chooseAndImport, useImporting } from './actions';

export function ImportMenu({ label = 'Import' }: { label?: string }) {
  if (useImporting().path) return <Button busy>Importing</Button>;
  const choices = [
    { label: 'A folder…', run: () => chooseAndImport('folder') },
    { label: 'A file…', hint: 'CSV, XLSX, JSON, zip', run: () => chooseAndImport('file') },
  ];
  return <Menu label={label} icon={FolderInput} choices={choices} />;
}
