import { Undo2 } from 'lucide-react';
import { changeSentences } from '../../../shared/arena/merge';
import { fileName, timeText } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { Button } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { useOnceSeen } from '../../ui/keys';
import { Table } from '../../ui/Table';
import { undoMerge } from './actions';

export function Merges({ arena }: { arena: string }) {
  const merges = useApi('arena.merges', { arena }).data ?? [];
  // The next merge's button takes the place of the one that was pressed.
  const onceSeen = useOnceSeen(merges[0]?.id.toString());
  if (merges.length === 0) return null;
  return (
    <Card title="Merges" about="They are undone newest first.">
      <Table
        label="Merges"
        rows={merges}
        rowId={({ id }) => id}
        columns={[
          {
            is: 'name',
            cellHint: ({ path }) => path,
            cell: ({ path, time }) => (
              <>
                {fileName(path)}
                <small className="under">{timeText(time)}</small>
              </>
            ),
          },
          { cell: ({ changes }) => changeSentences(changes, 'did').join(' ') || 'Changed no battle or vote.' },
          {
            is: 'number',
            cell: ({ id }) =>
              id === merges[0]?.id && (
                <Button icon={Undo2} onClick={() => onceSeen(() => undoMerge(arena, id))}>
                  Undo merge
                </Button>
              ),
          },
        ]}
      />
    </Card>
  );
}
