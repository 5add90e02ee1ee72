import { ListChecks } from 'lucide-react';
import { href } from '../../app/route';
import { Empty } from '../../ui/states';

export function NoItems({ dataset }: { dataset: string }) {
  const make = (
    <a className="button primary" href={href('curate', dataset, { tab: 'make' })}>
      Make some questions
    </a>
  );
  return (
    <Empty icon={ListChecks} title="No item yet" action={make}>
      Questions are made first, then reviewed and checked, and then released.
    </Empty>
  );
}
