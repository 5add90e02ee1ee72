// The ways into a paper's table and figure.
import { Table2 } from 'lucide-react';
import { useState } from 'react';
import type { RunSummary } from '../../../shared/runs';
import { useRoute } from '../../app/route';
import { Button } from '../../ui/Button';
import { TableDialog } from './TableDialog';

/** For Compare. `runs` are all that have results, newest first. The dialogs start with those that are being compared. */
export function ComparePaperButtons({ runs, dataset }: { runs: RunSummary[]; dataset?: string }) {
  const { base, runs: compared = '', reader } = useRoute((route) => route.params);
  const [open, setOpen] = useState<'table'>();
  const all = runs.toReversed().sort((a, b) => Number(b.dataset === dataset) - Number(a.dataset === dataset));
  const here = all.filter((run) => run.dataset === (dataset ?? run.dataset)).map(({ id }) => id);
  const named = here.filter((id) => [base, ...compared.split(',')].includes(String(id)));
  const shared = { first: named.length > 1 ? named : here, reader, onClose: () => setOpen(undefined) };
  return (
    <>
      <Button icon={Table2} disabled={here.length === 0} onClick={() => setOpen('table')}>
        Table for a paper…
      </Button>
      {open === 'table' && <TableDialog runs={all} {...shared} />}
    </>
  );
}
