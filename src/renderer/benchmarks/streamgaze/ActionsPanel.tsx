import { FileUp, Trash2 } from 'lucide-react';
import type { Action } from '../../../shared/benchmarks/streamgaze-schemas';
import { call } from '../../api/transport';
import { timecode } from '../../player/Transport';
import { importNotes, PlayheadField } from '../../screens/curate/make/parts';
import { type PanelProps, playhead, saveThen, useFields } from '../../screens/curate/make/state';
import { Button, IconButton } from '../../ui/Button';
import { Form } from '../../ui/Form';
import { TextField } from '../../ui/fields';
import { toast } from '../../ui/toasts';

/** What the wearer does and when, for the future-action task. */
export function ActionsPanel({ dataset, medium, showTime }: PanelProps & { showTime(seconds: number): void }) {
  const { name: media, actions } = medium;
  const { draft, field, discard } = useFields(
    `action/${media}`,
    {
      text: '',
      start: null as number | null,
      end: null as number | null,
    },
    dataset,
  );
  const write = (change: { add?: Action; remove?: Action }) => call('make.action', { dataset, media, ...change });
  const add = () => {
    const start = draft.start ?? playhead();
    return saveThen(write({ add: { start, end: draft.end ?? start, text: draft.text } }), discard);
  };
  const remove = async (action: Action) => {
    await write({ remove: action });
    toast(`Removed “${action.text}”.`, { undo: () => write({ add: action }) });
  };
  const fromTable = (
    <Button icon={FileUp} onClick={() => importNotes('Choose a table of start, end and text', dataset, media)}>
      Import a table…
    </Button>
  );
  return (
    <>
      <p className="muted">What the wearer does, and when. Only the future-action task needs these.</p>
      <Form label="New action" action="Add action" ready={draft.text.trim() !== ''} onSubmit={add} more={fromTable}>
        <TextField label="Action" placeholder="pour the tea" {...field('text')} />
        <div className="fields">
          <PlayheadField label="Start" placeholder="Playhead" {...field('start')} />
          <PlayheadField label="End" placeholder="Its start" {...field('end')} />
        </div>
      </Form>
      <ul className="actions" aria-label="Actions">
        {actions.map((action) => (
          <li key={`${action.start} ${action.end} ${action.text}`} className="row">
            <Button look="quiet" className="grow" onClick={() => showTime(action.start)}>
              <span className="mono muted">{timecode(action.start)}</span>
              <span className="truncate">{action.text}</span>
            </Button>
            <IconButton icon={Trash2} label={`Remove “${action.text}”`} onClick={() => remove(action)} />
          </li>
        ))}
      </ul>
    </>
  );
}
