// The ways into a paper's table and figure.
import { Images, Table2 } from 'lucide-react';
import { type ComponentProps, useState } from 'react';
import type { RunSummary } from '../../../shared/runs';
import { useRoute } from '../../app/route';
import { Button } from '../../ui/Button';
import { useShortcuts } from '../../ui/keys';
import { FigureDialog } from './FigureDialog';
import { TableDialog } from './TableDialog';

export function FigureButton(props: Omit<ComponentProps<typeof FigureDialog>, 'onClose'>) {
  const [isOpen, setOpen] = useState(false);
  useShortcuts('Results', [{ keys: ['p'], does: 'Make a figure for a paper', run: () => setOpen(true) }]);
  return (
    <>
      <Button icon={Images} title="A figure for a paper (P)" onClick={() => setOpen(true)}>
        Figure…
      </Button>
      {isOpen && <FigureDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

/** For Compare. `runs` are all that have results, newest first. The dialogs start with those that are being compared. */
export function ComparePaperButtons({ runs, dataset }: { runs: RunSummary[]; dataset?: string }) {
  const { base, runs: compared = '', reader, item } = useRoute((route) => route.params);
  const [isOpen, setOpen] = useState(false);
  const all = runs.toReversed().sort((a, b) => Number(b.dataset === dataset) - Number(a.dataset === dataset));
  const here = all.filter((run) => run.dataset === (dataset ?? run.dataset)).map(({ id }) => id);
  const named = here.filter((id) => [base, ...compared.split(',')].includes(String(id)));
  const first = named.length > 1 ? named : here;
  if (first.length === 0) return null;
  return (
    <>
      {dataset && <FigureButton {...{ dataset, first, item, reader }} />}
      <Button icon={Table2} title="A table for a paper" onClick={() => setOpen(true)}>
        Table…
      </Button>
      {isOpen && <TableDialog runs={all} first={first} reader={reader} onClose={() => setOpen(false)} />}
    </>
  );
}
