// Enter submits a form, and Ctrl+Enter does from any field. A refusal shows in place, with what was typed kept.
import type { LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useId, useState } from 'react';
import { type Problem, toErrorData } from '../../shared/errors';
import { Declined } from '../api/transport';
import { Button } from './Button';
import { Dialog } from './Dialog';
import { Field } from './fields';
import { Notice } from './states';
import './Form.css';

interface Props {
  label: string;
  /** The submit button's words. */
  action: string;
  icon?: LucideIcon;
  ready: boolean;
  onSubmit(): Promise<unknown>;
  /** Shown beside the button. */
  more?: ReactNode;
  children: ReactNode;
}

function useForm({ label, action, icon, ready, onSubmit }: Props) {
  const id = useId();
  const [state, setState] = useState<{ busy?: boolean; error?: Problem }>({});
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    // React passes events up out of a dialog, to any form that holds its opener.
    event.stopPropagation();
    if (!ready || state.busy) return;
    setState({ busy: true });
    onSubmit().then(
      () => setState({}),
      (error) => setState(error instanceof Declined ? {} : { error: toErrorData(error) }),
    );
  };
  const onKeyDown = (event: KeyboardEvent) =>
    event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event);
  return {
    form: { id, className: 'form', 'aria-label': label, noValidate: true, onSubmit: submit, onKeyDown },
    refusal: state.error && <Notice tone="error" problem={state.error} />,
    button: (
      <Button type="submit" form={id} look="primary" icon={icon} disabled={!ready} busy={state.busy}>
        {action}
      </Button>
    ),
  };
}

export function Form(props: Props) {
  const { form, refusal, button } = useForm(props);
  return (
    <form {...form}>
      {props.children}
      {refusal}
      <div className="row">
        {button}
        {props.more}
      </div>
    </form>
  );
}

/** It closes once it has been submitted. */
export function FormDialog({ onClose, ...props }: Props & { onClose(): void }) {
  const { form, refusal, button } = useForm({ ...props, onSubmit: () => props.onSubmit().then(onClose) });
  const footer = (
    <>
      {props.more}
      <Button onClick={onClose}>Cancel</Button>
      {button}
    </>
  );
  return (
    <Dialog title={props.label} onClose={onClose} footer={footer}>
      <form {...form}>
        {props.children}
        {refusal}
      </form>
    </Dialog>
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
