import { Trash2 } from 'lucide-react';
import type { Removed } from '../../../shared/workspace-api';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { Empty, Loaded } from '../../ui/states';
import { forgetUndoable, toast } from '../../ui/toasts';

const KINDS = { dataset: 'Dataset', arena: 'Arena', run: 'Run' };

function Row({ thing }: { thing: Removed }) {
  const restore = async () => {
    await call('removed.restore', thing);
    toast(`Restored “${thing.name}”.`);
  };
  const purge = async () => {
    await call('removed.purge', thing);
    forgetUndoable();
    toast(`Deleted “${thing.name}” for good.`);
  };
  return (
    <tr>
      <th scope="row">
        <span className="wrapped-name">{thing.name}</span>
        <small className="under">{KINDS[thing.kind]}</small>
      </th>
      <td>{new Date(thing.at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}</td>
      <td className="number">{thing.replies.toLocaleString('en-US')}</td>
      <td className="number">
        <Button onClick={restore}>Restore</Button>{' '}
        <Button look="quiet" onClick={purge}>
          Delete for good…
        </Button>
      </td>
    </tr>
  );
}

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
            <table aria-label="Removed">
              <thead>
                <tr>
                  <th>Name</th>
                  <th>Removed</th>
                  <th className="number">Saved replies</th>
                  <td />
                </tr>
              </thead>
              <tbody>
                {things.map((thing) => (
                  <Row key={`${thing.kind} ${thing.id}`} thing={thing} />
                ))}
              </tbody>
            </table>
          </Card>
        )
      }
    </Loaded>
  );
}
