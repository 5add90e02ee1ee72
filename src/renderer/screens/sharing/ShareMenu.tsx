import { Share2 } from 'lucide-react';
import { useState } from 'react';
import { isActive } from '../../../shared/runs';
import { useApi } from '../../api/queries';
import { Menu } from '../../ui/Menu';
import { chooseAndImport } from '../datasets/actions';
import { BundleDialog } from './BundleDialog';
import { MergeDialog } from './MergeDialog';

export function ShareMenu() {
  const [open, setOpen] = useState<'bundle' | 'merge'>();
  const newest = useApi('runs.list', {}).data?.find(({ status }) => !isActive(status));
  const choices = [
    ...(newest ? [{ label: 'Bundle runs…', hint: 'For someone else', run: () => setOpen('bundle') }] : []),
    { label: 'Import a bundle…', run: () => chooseAndImport('file') },
    { label: 'Merge shards…', hint: 'From other machines', run: () => setOpen('merge') },
  ];
  return (
    <>
      <Menu label="Share" icon={Share2} choices={choices} />
      {open === 'bundle' && newest && <BundleDialog first={[newest.id]} onClose={() => setOpen(undefined)} />}
      {open === 'merge' && <MergeDialog onClose={() => setOpen(undefined)} />}
    </>
  );
}
