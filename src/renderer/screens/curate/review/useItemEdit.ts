// What is being typed over an item. It shows as saved only once the core has it on disk.
import { useEffect, useRef, useState } from 'react';
import type { ItemReview } from '../../../../shared/curation/api';
import { editBetween, fieldsOf, type ItemEdit, type ItemFields, labelAt } from '../../../../shared/curation/edit';
import { type Clash, mergeFields } from '../../../../shared/curation/merge-edit';
import { messageOf } from '../../../../shared/errors';
import type { Item } from '../../../../shared/items';
import { call } from '../../../api/transport';
import { useDraft } from '../../../ui/drafts';
import { toast } from '../../../ui/toasts';
import { write } from '../actions';

export interface Editing {
  values: ItemFields;
  /** What saving would change. */
  edit: ItemEdit;
  /** Where someone else has changed the same thing since the typing began. Nothing is saved until that is settled. */
  clashes: Clash[];
  status: 'clean' | 'unsaved' | 'saving' | 'saved';
  error: string | undefined;
  type(changes: ItemEdit): void;
  /** Saves all that is typed, and these changes with it. */
  save(changes?: ItemEdit): Promise<boolean>;
  /** Saves what is typed over the other person's change. */
  overrule(): Promise<boolean>;
  revert(): void;
}

/** `base` is the item as it was when the typing began. */
type Typed = { base: ItemFields; values: ItemFields } | null;

/** An option that has been added but not written yet is left out. */
function editOf(item: Item, stored: ItemFields, values: ItemFields): ItemEdit {
  const all = values.options.map((text, index) => ({ text, label: labelAt(item, index, values.options.length) }));
  const written = all.filter(({ text }, index) => text.trim() !== '' || index < stored.options.length);
  if (written.length === all.length) return editBetween(stored, values);
  const position = written.findIndex(({ label }) => label === values.key);
  const key = position < 0 ? stored.key : labelAt(item, position, written.length);
  return editBetween(stored, { ...values, options: written.map(({ text }) => text), key });
}

/** As the core stores it, so that typing on after a space is no clash with one's own edit. */
const trimmed = (edit: ItemEdit): ItemEdit =>
  JSON.parse(JSON.stringify(edit), (_, value) => (typeof value === 'string' ? value.trim() : value));

/** What is typed, carried over to the item as it now is. */
function onItem(item: Item, typed: Typed) {
  const now = fieldsOf(item);
  return typed ? mergeFields(typed.base, typed.values, now, labelAt.bind(null, item)) : { fields: now, clashes: [] };
}

export function useItemEdit(dataset: string, shown: ItemReview): Editing {
  const [typed, setTyped, discard, current] = useDraft<Typed>(`review/item/${shown.item.id}`, null, dataset);
  const [phase, setPhase] = useState<'saving' | 'saved'>();
  const [error, setError] = useState<string>();
  // Saving starts from events that come before the next render, such as a blur and the click that caused it.
  const latest = useRef({
    item: shown.item,
    revision: 0,
    isTouched: false,
    saves: 0,
    queue: Promise.resolve(true),
  }).current;
  // The screen's copy can lag behind a save, and would then pass for someone else's change back.
  const take = ({ item, revision }: ItemReview) =>
    revision >= latest.revision && Object.assign(latest, { item, revision });
  take(shown);
  const { item } = latest;

  const type = (changes: ItemEdit, overrules = false) => {
    const before = current();
    const { fields, clashes } = onItem(latest.item, before);
    // While a save is under way, the item on screen may or may not hold it yet.
    const keepsBase = before && !overrules && (clashes.length > 0 || latest.saves > 0);
    const { base, values } = keepsBase ? before : { base: fieldsOf(latest.item), values: fields };
    setTyped({ base, values: { ...values, ...changes } });
    latest.isTouched = true;
    setError(undefined);
  };

  const send = async (): Promise<boolean> => {
    const sent = current();
    if (!sent) return true;
    const { base, values } = sent;
    const edit = editOf(item, base, values);
    if (Object.keys(edit).length > 0) {
      setPhase('saving');
      const failure = await write('curation.edit', { dataset, item: item.id, edit, base }).then(
        () => undefined,
        messageOf,
      );
      await call('curation.item', { dataset, item: item.id }).then(take, () => undefined);
      setPhase(failure ? undefined : 'saved');
      setError(failure?.replace(`${item.id}: `, 'Not saved: '));
      if (failure) return false;
    }
    // Whatever was typed in the meantime is still to be saved, and an option that is still empty to be written.
    const now = current();
    const saved = { ...base, ...trimmed(edit) };
    if (now === sent && values.options.length === saved.options.length) discard();
    else if (now) setTyped({ base: saved, values: now.values });
    return true;
  };

  const save = (changes?: ItemEdit): Promise<boolean> => {
    if (changes) type(changes);
    if (latest.saves === 0 && onItem(latest.item, current()).clashes.length > 0) return Promise.resolve(false);
    latest.saves += 1;
    latest.queue = latest.queue.then(send).finally(() => (latest.saves -= 1));
    return latest.queue;
  };

  // Leaving by a link or the Back button takes the field away with no blur.
  // biome-ignore lint/correctness/useExhaustiveDependencies: the editor is mounted anew for each item.
  useEffect(
    () => () => {
      const warn = () => toast(`Your edit of ${item.id} was not saved. It is still in its editor.`, { error: true });
      if (latest.isTouched) void save().then((isSaved) => isSaved || warn());
    },
    [],
  );

  const { fields: values, clashes } = onItem(item, typed);
  const edit = editOf(item, fieldsOf(item), values);
  const status = phase !== 'saving' && Object.keys(edit).length > 0 ? 'unsaved' : (phase ?? 'clean');
  return {
    ...{ values, edit, status, error, type, save },
    clashes: phase === 'saving' ? [] : clashes,
    overrule() {
      type({}, true);
      return save();
    },
    revert() {
      discard();
      setError(undefined);
    },
  };
}
