import { PlugZap, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { messageOf } from '../../../shared/errors';
import type { ModelInfo, TestResult } from '../../../shared/models';
import { call, Declined } from '../../api/transport';
import { setParams } from '../../app/route';
import { Button } from '../../ui/Button';
import { useDraft } from '../../ui/drafts';
import { scrolls } from '../../ui/scrolling';
import { Notice } from '../../ui/states';
import { toast } from '../../ui/toasts';

/** A form's state, with the props that bind a control to one of its fields. `key` names its draft. */
export function useForm<T extends object>(key: string, initial: T) {
  const [saved, setSaved] = useState(initial);
  const [form, setForm, discard] = useDraft(`models/${key}`, saved);
  const draft = {
    isChanged: form !== saved,
    discard,
    markSaved() {
      setSaved(form);
      discard();
    },
  };
  const change = (fields: Partial<T>) => setForm((current) => ({ ...current, ...fields }));
  const field = <F extends keyof T>(name: F) => ({
    value: (form[name] ?? null) as Exclude<T[F], undefined>,
    onChange: (value: T[F]) => setForm((current) => ({ ...current, [name]: value })),
  });
  /** For text that is null when it is empty. */
  const optionalText = (name: keyof T) => ({
    value: (form[name] as string | null | undefined) ?? '',
    onChange: (value: string) => setForm((current) => ({ ...current, [name]: value.trim() ? value : null })),
  });
  return { form, draft, change, field, optionalText };
}
export type FormState<T extends object> = ReturnType<typeof useForm<T>>;

export function RemoveButton({ name }: { name: string }) {
  const remove = async () => {
    await call('models.remove', { name });
    setParams({ model: undefined });
    toast(`Removed “${name}”. Its runs are kept.`, { undo: () => call('models.restore', { name }) });
  };
  return (
    <Button look="quiet" icon={Trash2} onClick={remove}>
      Remove
    </Button>
  );
}

function TestNotes({ seconds, reply, pictureError, warnings }: TestResult) {
  return (
    <>
      {pictureError ? (
        <Notice tone="warning">
          It answers text but refused a picture or clip, so it can judge but cannot be evaluated. {pictureError}
        </Notice>
      ) : (
        <Notice tone="good">
          Connected in {seconds.toFixed(1)} s. Asked for the colour of an orange square, it said: “{reply}”
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
    </>
  );
}

/** The fields scroll; the buttons and what the test found stay in view. Without `model`, it is a new one. */
export function EditorFrame({
  name,
  model,
  draft,
  onSave,
  testLabel = 'Save and test connection',
  children,
}: {
  name: string;
  model: ModelInfo | undefined;
  draft: FormState<object>['draft'];
  onSave(): Promise<void>;
  testLabel?: string;
  children: ReactNode;
}) {
  const [status, setStatus] = useState<{ error?: string; test?: TestResult }>({});
  const save = async (andTest: boolean) => {
    setStatus({});
    try {
      await onSave();
      if (andTest) setStatus({ test: await call('models.test', { name }) });
      else toast(`Saved “${name}”.`);
    } catch (error) {
      if (!(error instanceof Declined)) setStatus({ error: messageOf(error) });
    }
  };
  const error = status.error ?? model?.problem;
  return (
    <form
      className="model-editor"
      onSubmit={(event) => {
        event.preventDefault();
        void save(false);
      }}
    >
      <div className="model-fields" ref={scrolls}>
        <div className="model-form">
          <h2 className="truncate">{model ? name : 'Add a model'}</h2>
          {children}
        </div>
      </div>
      <footer>
        <div className="model-notes" ref={scrolls}>
          {status.test ? <TestNotes {...status.test} /> : error && <Notice tone="error">{error}</Notice>}
        </div>
        <div className="row">
          <Button look="primary" type="submit">
            Save
          </Button>
          <Button icon={PlugZap} onClick={() => save(true)}>
            {testLabel}
          </Button>
          {draft.isChanged && (
            <Button look="quiet" onClick={draft.discard}>
              Discard changes
            </Button>
          )}
          <span className="grow" />
          {model && <RemoveButton name={name} />}
        </div>
      </footer>
    </form>
  );
}
