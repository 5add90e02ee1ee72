import { Undo2 } from 'lucide-react';
import { changeSentences } from '../../../shared/arena/merge';
import { useApi } from '../../api/queries';
import { Button } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { useOnceSeen } from '../../ui/keys';
import { undoMerge } from './actions';

export function Merges({ arena }: { arena: string }) {
  const merges = useApi('arena.merges', { arena }).data ?? [];
  // The next merge's button takes the place of the one that was pressed.
  const onceSeen = useOnceSeen(merges[0]?.id.toString());
  if (merges.length === 0) return null;
  return (
    <Card title="Merges" about="They are undone newest first.">
      <table>
        <tbody>
          {merges.map(({ id, path, time, changes }, index) => (
            <tr key={id}>
              <th scope="row" title={path}>
                {path.split(/[\\/]/).at(-1)}
                <small className="under">{new Date(time).toLocaleString()}</small>
              </th>
              <td>{changeSentences(changes, 'did').join(' ') || 'Changed no battle or vote.'}</td>
              <td className="number">
                {index === 0 && (
                  <Button icon={Undo2} onClick={() => onceSeen(() => undoMerge(arena, id))}>
                    Undo merge
                  </Button>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
