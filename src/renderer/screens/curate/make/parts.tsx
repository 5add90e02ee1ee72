// Small pieces that the Make tab's forms share.
import { MapPin } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { importedText } from '../../../../shared/curation/making';
import { messageOf } from '../../../../shared/errors';
import { call } from '../../../api/transport';
import { Button, IconButton } from '../../../ui/Button';
import { Field, NumberField } from '../../../ui/fields';
import { choosePath } from '../../../ui/PathChooser';
import { Notice } from '../../../ui/states';
import { toast } from '../../../ui/toasts';
import { playhead } from './state';

interface FormProps {
  label: string;
  action: string;
  ready: boolean;
  onSubmit(): Promise<unknown>;
  /** Shown beside the button. */
  more?: ReactNode;
  children: ReactNode;
}

/** Enter submits it, and Ctrl+Enter does from a text area. A refusal shows in place, with what was typed kept. */
export function Form({ label, action, ready, onSubmit, more, children }: FormProps) {
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const submit = (event: { preventDefault(): void }) => {
    event.preventDefault();
    if (!ready || state.busy) return;
    setState({ busy: true });
    onSubmit().then(
      () => setState({}),
      (error) => setState({ error: messageOf(error) }),
    );
  };
  const onKeyDown = (event: KeyboardEvent) =>
    event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event);
  return (
    <form className="make-form" aria-label={label} noValidate onSubmit={submit} onKeyDown={onKeyDown}>
      {children}
      {state.error && <Notice tone="error">{state.error}</Notice>}
      <div className="row">
        <Button type="submit" look="primary" disabled={!ready} busy={state.busy}>
          {action}
        </Button>
        {more}
      </div>
    </form>
  );
}

interface LinesProps {
  label: string;
  value: string;
  rows?: number;
  placeholder?: string;
  onChange(value: string): void;
  onFocus?(): void;
}

export function LinesField({ label, onChange, rows = 2, ...rest }: LinesProps) {
  return (
    <Field label={label}>
      {(ties) => <textarea {...ties} rows={rows} onChange={({ target }) => onChange(target.value)} {...rest} />}
    </Field>
  );
}

/** Seconds, typed or taken from the playhead. */
export function TimeField({
  label,
  ...field
}: {
  label: string;
  value: number | null;
  placeholder?: string;
  onChange(value: number | null): void;
}) {
  return (
    <div className="with-button">
      <NumberField label={label} min={0} step="any" {...field} />
      <IconButton icon={MapPin} label={`${label}: use the playhead`} onClick={() => field.onChange(playhead())} />
    </div>
  );
}

export function Step({ title, note, children }: { title: string; note?: ReactNode; children: ReactNode }) {
  return (
    <section className="make-step" aria-label={title}>
      <header className="row">
        <h2 className="grow">{title}</h2>
        {note}
      </header>
      {children}
    </section>
  );
}

/** Asks for a file of episodes, actions or records, and reads it. */
export async function importNotes(title: string, dataset: string, media?: string): Promise<void> {
  const path = await choosePath({ title, kind: 'file' });
  if (!path) return;
  const report = await call('make.import', { dataset, path, media });
  const { faults } = report;
  toast(importedText(report));
  if (faults.length)
    toast([...faults.slice(0, 3), ...(faults.length > 3 ? [`And ${faults.length - 3} more.`] : [])].join('\n'), {
      error: true,
    });
}
