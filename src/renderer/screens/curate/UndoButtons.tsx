import { Redo2, Undo2 } from 'lucide-react';
import { useApi } from '../../api/queries';
import { setParams } from '../../app/route';
import { Button, IconButton } from '../../ui/Button';
import { usePerson } from '../../ui/drafts';
import { useShortcuts } from '../../ui/keys';
import { attempt, toast } from '../../ui/toasts';
import { write } from './actions';

/** The person's own undo and redo. */
export function UndoButtons({ dataset, tab }: { dataset: string; tab: string }) {
  const { name: reviewer } = usePerson();
  const { data } = useApi('curation.undoable', { dataset, reviewer });
  const take = async (method: 'undo' | 'redo') => {
    const { summary, item, skipped } = await write(`curation.${method}`, { dataset });
    toast(`${skipped ? 'Kept' : method === 'undo' ? 'Undid' : 'Redid'}: ${summary}.`);
    if (tab === 'review' && !skipped) setParams({ item: item ?? undefined });
  };
  const keys = [
    { keys: ['Mod+z', 'u'], does: 'Undo your last change', run: () => attempt(() => take('undo')) },
    { keys: ['Mod+Shift+z', 'y'], does: 'Redo it', run: () => attempt(() => take('redo')) },
  ];
  // On the Make tab, Mod+Z takes back the last removal, which may be of an episode or an action.
  useShortcuts('Review', tab === 'make' ? [] : keys);
  return (
    <>
      <Button
        icon={Undo2}
        disabled={!data?.undo}
        title={data?.undo ? `Undo: ${data.undo}` : undefined}
        onClick={() => take('undo')}
      >
        Undo
      </Button>
      <IconButton
        icon={Redo2}
        label={data?.redo ? `Redo: ${data.redo}` : 'Redo'}
        disabled={!data?.redo}
        onClick={() => take('redo')}
      />
    </>
  );
}
