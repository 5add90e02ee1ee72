import { PlugZap, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { Outputs } from '../../../shared/api';
import { messageOf } from '../../../shared/errors';
import type { KeySource, ModelInfo } from '../../../shared/models';
import type { ModelForm } from '../../../shared/models-api';
import { call } from '../../api/transport';
import { setParams } from '../../app/route';
import { Button } from '../../ui/Button';
import { Checkbox, NumberField, TextField } from '../../ui/fields';
import { Notice } from '../../ui/states';
import { toast } from '../../ui/toasts';

const BLANK: ModelForm = {
  name: '',
  model: '',
  server: '',
  keyVariable: null,
  temperature: 0,
  maxTokens: null,
  concurrency: null,
  inputPrice: null,
  outputPrice: null,
};

const KEY_STATES: Record<KeySource, string> = {
  none: 'None. A local server needs no key',
  typed: 'A typed key is in use until FrameJudge quits',
  kept: 'A key is kept in the system’s keychain',
  variable: 'Taken from the environment variable',
  file: 'Taken from the config file',
  unset: 'Type it here, or set the variable',
};

type Status = { error: string } | { test: Outputs['models.test'] } | undefined;

function StatusNote({ status }: { status: Status }) {
  if (!status) return null;
  if ('error' in status) return <Notice tone="error">{status.error}</Notice>;
  const { seconds, reply, pictureError } = status.test;
  if (pictureError)
    return (
      <Notice tone="warning">
        It answers text but refused a picture, so it can judge but cannot be evaluated. {pictureError}
      </Notice>
    );
  return (
    <Notice tone="good">
      Connected in {seconds.toFixed(1)} s. Asked for the colour of an orange square, it said: “{reply}”
    </Notice>
  );
}

/** Without `model`, a new one. The key goes to the core and is never read back. */
export function ModelEditor({
  model,
  cannotKeepKeys,
  onCreated,
}: {
  model?: ModelInfo;
  cannotKeepKeys: string | null;
  onCreated(name: string): void;
}) {
  const [form, setForm] = useState<ModelForm>(model ?? BLANK);
  const [key, setKey] = useState('');
  const [keep, setKeep] = useState(cannotKeepKeys === null);
  const [saved, setSaved] = useState(model !== undefined);
  const [status, setStatus] = useState<Status>();
  const field = <F extends keyof ModelForm>(name: F) => ({
    value: form[name],
    onChange: (value: ModelForm[F]) => setForm({ ...form, [name]: value }),
  });
  const name = form.name.trim();

  const save = async (andTest: boolean) => {
    setStatus(undefined);
    try {
      await call('models.save', { form, isNew: !saved });
      setSaved(true);
      if (!saved) onCreated(name);
      if (key.trim()) await call('models.setKey', { name, key, keep });
      setKey('');
      if (andTest) setStatus({ test: await call('models.test', { name }) });
      else toast(`Saved "${name}".`);
    } catch (error) {
      setStatus({ error: messageOf(error) });
    }
  };
  const remove = async () => {
    await call('models.remove', { name });
    setParams({ model: undefined });
    toast(`Removed "${name}". Its runs are kept.`, { undo: () => call('models.restore', { name }) });
  };

  return (
    <form
      className="model-form"
      onSubmit={(event) => {
        event.preventDefault();
        void save(false);
      }}
    >
      <h2>{saved ? name : 'Add a model'}</h2>
      <div className="fields">
        <TextField
          label="Name"
          hint="Yours to choose. Runs and the command line use it."
          placeholder="my-model"
          disabled={saved}
          {...field('name')}
        />
        <TextField
          label="Model id"
          hint="As the server knows it."
          placeholder="Qwen/Qwen2.5-VL-7B-Instruct"
          {...field('model')}
        />
      </div>
      <TextField
        label="Server address"
        hint="Any OpenAI-compatible server: vLLM, SGLang, Ollama, llama.cpp, LM Studio or a provider."
        placeholder="http://127.0.0.1:8000/v1"
        {...field('server')}
      />
      <div className="fields">
        <TextField
          label="API key"
          hint="Never written to the config, the database or an export."
          type="password"
          placeholder={KEY_STATES[model?.key ?? 'none']}
          value={key}
          onChange={setKey}
        />
        <TextField
          label="Or its environment variable"
          placeholder="OPENAI_API_KEY"
          value={form.keyVariable ?? ''}
          onChange={(value) => setForm({ ...form, keyVariable: value.trim() || null })}
        />
      </div>
      <div className="row">
        <div className="grow">
          {cannotKeepKeys ? (
            <small>{cannotKeepKeys}</small>
          ) : (
            <Checkbox checked={keep} onChange={setKeep}>
              Keep the key, encrypted by the system’s keychain
            </Checkbox>
          )}
        </div>
        {(model?.key === 'typed' || model?.key === 'kept') && (
          <Button onClick={() => call('models.setKey', { name, key: null, keep: false })}>Forget the key</Button>
        )}
      </div>
      <div className="fields">
        <NumberField label="Temperature" placeholder="Server’s" min={0} step="any" {...field('temperature')} />
        <NumberField label="Max tokens" placeholder="Server’s" min={1} {...field('maxTokens')} />
        <NumberField label="Calls at once" placeholder="4" min={1} {...field('concurrency')} />
        <NumberField label="$ per 1M in" placeholder="Unknown" min={0} step="any" {...field('inputPrice')} />
        <NumberField label="$ per 1M out" placeholder="Unknown" min={0} step="any" {...field('outputPrice')} />
      </div>
      <div className="row">
        <Button look="primary" type="submit">
          Save
        </Button>
        <Button icon={PlugZap} onClick={() => save(true)}>
          Save and test connection
        </Button>
        <span className="grow" />
        {saved && (
          <Button look="quiet" icon={Trash2} onClick={remove}>
            Remove
          </Button>
        )}
      </div>
      <StatusNote status={status ?? (model?.problem ? { error: model.problem } : undefined)} />
    </form>
  );
}
