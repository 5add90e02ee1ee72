import { Trash2 } from 'lucide-react';
import { timeText } from '../../../shared/text';
import type { Removed } from '../../../shared/workspace-api';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { Empty, Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';
import { forgetUndoable, toast } from '../../ui/toasts';

const KINDS = { dataset: 'Dataset', arena: 'Arena', run: 'Run' };

async function restore(thing: Removed): Promise<void> {
  await call('removed.restore', thing);
  toast(`Restored “${thing.name}”.`);
}

async function purge(thing: Removed): Promise<void> {
  await call('removed.purge', thing);
  forgetUndoable();
  toast(`Deleted “${thing.name}” for good.`);
}

const COLUMNS: Column<Removed>[] = [
  {
    title: 'Name',
    is: 'name',
    value: ({ name }) => name,
    cell: ({ name, kind }) => (
      <>
        <span className="wrapped-name">{name}</span>
        <small className="under">{KINDS[kind]}</small>
      </>
    ),
  },
  { title: 'Removed', value: ({ at }) => at, cell: ({ at }) => timeText(at) },
  { title: 'Saved replies', is: 'number', value: ({ replies }) => replies },
  {
    is: 'number',
    cell: (thing) => (
      <>
        <Button onClick={() => restore(thing)}>Restore</Button>{' '}
        <Button look="quiet" onClick={() => purge(thing)}>
          Delete for good…
        </Button>
      </>
    ),
  },
];

export function RemovedThings() {
  return (
    <Loaded query={useApi('removed.list', {})}>
      {(things) =>
        things.length === 0 ? (
          <Empty icon={Trash2} title="Nothing has been removed">
            Datasets, arenas and runs that you remove wait here, until you restore them or delete them for good.
          </Empty>
        ) : (
          <Card
            title="Removed"
            about="These are only hidden: they are in every backup, and their replies are still reused"
          >
            <Table label="Removed" rows={things} rowId={({ kind, id }) => `${kind} ${id}`} sortable columns={COLUMNS} />
          </Card>
        )
      }
    </Loaded>
  );
}
