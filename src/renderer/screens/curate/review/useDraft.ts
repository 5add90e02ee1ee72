// What is being typed over an item. It shows as saved only once the core has it on disk.
import { useEffect, useRef, useState } from 'react';
import { editBetween, fieldsOf, type ItemEdit, type ItemFields, labelAt } from '../../../../shared/curation/edit';
import { messageOf } from '../../../../shared/errors';
import type { Item } from '../../../../shared/items';
import { queryClient } from '../../../api/queries';
import { toast } from '../../../ui/toasts';
import { write } from '../actions';

export interface Draft {
  values: ItemFields;
  /** What saving would change. */
  edit: ItemEdit;
  status: 'clean' | 'unsaved' | 'saving' | 'saved';
  error: string | undefined;
  type(changes: ItemEdit): void;
  /** Saves all that is typed, and these changes with it. */
  save(changes?: ItemEdit): Promise<boolean>;
  revert(): void;
}

/** An option that has been added but not written yet is left out. */
function editOf(item: Item, typed: ItemEdit): ItemEdit {
  const stored = fieldsOf(item);
  const values = { ...stored, ...typed };
  const all = values.options.map((text, index) => ({ text, label: labelAt(item, index, values.options.length) }));
  const written = all.filter(({ text }, index) => text.trim() !== '' || index < stored.options.length);
  if (written.length === all.length) return editBetween(stored, values);
  const place = written.findIndex(({ label }) => label === values.key);
  const key = place < 0 ? stored.key : labelAt(item, place, written.length);
  return editBetween(stored, { ...values, options: written.map(({ text }) => text), key });
}

export function useDraft(dataset: string, item: Item): Draft {
  const [typed, setTyped] = useState<ItemEdit>({});
  const [phase, setPhase] = useState<'saving' | 'saved'>();
  const [error, setError] = useState<string>();
  // Saving starts from events that come before the next render, such as a blur and the click that caused it.
  const latest = useRef({ typed, item });
  latest.current.item = item;
  const replace = (next: ItemEdit) => {
    latest.current.typed = next;
    setTyped(next);
    setError(undefined);
  };
  const type = (changes: ItemEdit) => replace({ ...latest.current.typed, ...changes });

  const save = async (changes: ItemEdit = {}): Promise<boolean> => {
    type(changes);
    const sent = latest.current.typed;
    const edit = editOf(latest.current.item, sent);
    if (Object.keys(edit).length === 0) {
      if (!sent.options?.includes('')) replace({});
      return true;
    }
    setPhase('saving');
    try {
      await write('curation.edit', { dataset, item: item.id, edit });
    } catch (failure) {
      setPhase(undefined);
      setError(messageOf(failure).replace(`${item.id}: `, 'Not saved: '));
      return false;
    }
    await queryClient.refetchQueries({ queryKey: ['curation.item', { dataset, item: item.id }], type: 'active' });
    // Whatever was typed in the meantime is still to be saved.
    if (latest.current.typed === sent)
      replace(sent.options?.includes('') ? { options: sent.options, key: sent.key } : {});
    setPhase('saved');
    return true;
  };

  // Leaving by a link or the Back button takes the field away with no blur.
  const { id } = item;
  useEffect(
    () => () => {
      const edit = editOf(latest.current.item, latest.current.typed);
      if (Object.keys(edit).length === 0) return;
      write('curation.edit', { dataset, item: id, edit }).catch((failure) =>
        toast(`Not saved. ${messageOf(failure)}`, { error: true }),
      );
    },
    [dataset, id],
  );

  const edit = editOf(item, typed);
  const status = phase !== 'saving' && Object.keys(edit).length > 0 ? 'unsaved' : (phase ?? 'clean');
  return { values: { ...fieldsOf(item), ...typed }, edit, status, error, type, save, revert: () => replace({}) };
}
