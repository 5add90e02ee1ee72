// A person's labels on one result: a star, a failure type, a note and a score by hand. Each has a key, and can be undone.
import { Star } from 'lucide-react';
import { useRef } from 'react';
import type { LabelChange } from '../../../shared/labels-api';
import type { ResultDetail } from '../../../shared/runs';
import { useApi } from '../../api/queries';
import { useRoute } from '../../app/route';
import { Button } from '../../ui/Button';
import { useDraft } from '../../ui/drafts';
import { Select } from '../../ui/fields';
import { useShortcuts } from '../../ui/keys';

import { setLabel, travel } from './label-history';

export function LabelBar({ result: { run, item, label, answer, score } }: { result: ResultDetail }) {
  const types = (useApi('labels.types', {}).data ?? []).map(({ name }) => name);
  const dataset = useApi('runs.get', { run }).data?.dataset;
  // The last result stays on screen while the next one loads.
  const isCurrent = useRoute((route) => route.params.item === item.id);
  const [typed, setTyped, discard, current] = useDraft<string | null>(`result-note/${run}/${item.id}`, null, dataset);
  const noteField = useRef<HTMLTextAreaElement>(null);
  const set = (change: LabelChange) => isCurrent && setLabel(run, { item: item.id, change });
  const setType = (type: string | undefined) => set({ type: type === undefined || type === label.type ? null : type });
  const overrule = (outcome: 'correct' | 'wrong') =>
    answer.reply && set({ overrule: label.overrule === outcome ? null : outcome });
  const saveNote = () => {
    const note = current();
    if (note === null) return;
    if (note === (label.note ?? '')) return discard();
    setLabel(run, { item: item.id, change: { note } }, () => current() === note && discard());
  };
  useShortcuts('Labels', [
    { keys: ['s'], does: 'Star', run: () => set({ starred: !label.starred }) },
    ...types.slice(0, 9).map((type, index) => ({ keys: [String(index + 1)], does: type, run: () => setType(type) })),
    { keys: ['n'], does: 'Write a note', run: () => noteField.current?.focus() },
    { keys: ['c'], does: 'Set it to correct', run: () => overrule('correct') },
    { keys: ['x'], does: 'Set it to wrong', run: () => overrule('wrong') },
    { keys: ['Mod+z'], does: 'Undo the last label', run: () => travel(run, 'undo') },
    { keys: ['Mod+Shift+z'], does: 'Redo it', run: () => travel(run, 'redo') },
  ]);
  const choices = [...new Set([...types, label.type ?? []].flat())].map((value, index) => ({
    value,
    label: index < Math.min(9, types.length) ? `${index + 1}  ${value}` : value,
  }));
  const byHand = (outcome: 'correct' | 'wrong', words: string, key: string) => (
    <Button
      look="quiet"
      aria-pressed={label.overrule === outcome}
      disabled={!answer.reply}
      onClick={() => overrule(outcome)}
    >
      {words} <kbd>{key}</kbd>
    </Button>
  );
  return (
    <section className="stack label-bar" aria-label="Labels">
      <div className="row">
        <Button
          look="quiet"
          className="icon star"
          icon={Star}
          aria-label="Star"
          title="Star (S)"
          aria-pressed={label.starred}
          onClick={() => set({ starred: !label.starred })}
        />
        <Select
          aria-label="Failure type"
          className="grow"
          none="No failure type"
          choices={choices}
          value={label.type}
          onChange={setType}
        />
      </div>
      <textarea
        ref={noteField}
        aria-label="Note"
        placeholder="Note (N)"
        rows={1}
        value={typed ?? label.note ?? ''}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={saveNote}
        onKeyDown={(event) => {
          if (event.key !== 'Escape' && (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing))
            return;
          event.preventDefault();
          event.currentTarget.blur();
        }}
      />
      <div className="row">
        <small className="grow">Score by hand</small>
        {byHand('correct', 'Correct', 'C')}
        {byHand('wrong', 'Wrong', 'X')}
      </div>
      {label.overrule && !score.machineOutcome && (
        <small>You set it to {label.overrule}, which the official reader leaves out.</small>
      )}
      {label.proposed && (
        <small>
          <span className="tag">model-labelled</span> <b>{label.proposed.type}</b>, by {label.proposed.model}.{' '}
          {label.proposed.why}
        </small>
      )}
    </section>
  );
}
