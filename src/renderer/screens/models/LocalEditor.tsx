import { Download, FolderOpen } from 'lucide-react';
import { useState } from 'react';
import { DTYPES, LOCAL_MAX_TOKENS, STARTER_MODEL } from '../../../shared/local-models';
import type { ModelInfo } from '../../../shared/models';
import type { LocalForm } from '../../../shared/models-api';
import { blankLocalForm } from '../../../shared/models-forms';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { Fold } from '../../ui/Fold';
import { Checkbox, NumberField, SelectField, TextField } from '../../ui/fields';
import { choosePath } from '../../ui/PathChooser';
import { Notice } from '../../ui/states';
import { EditorFrame, useForm } from './EditorFrame';
import { type Kind, KindFields } from './KindFields';
import { Log } from './PythonEditor';
import { PromptSection } from './SettingSections';

const DEVICES = [
  { value: 'cpu', label: 'The CPU' },
  { value: 'cuda', label: 'An NVIDIA GPU (CUDA)' },
  { value: 'mps', label: 'Apple’s GPU (MPS)' },
];

/** Without `model`, a new one. */
export function LocalEditor({
  model,
  startName,
  onKind,
  onCreated,
}: {
  model?: ModelInfo;
  startName: string;
  onKind(kind: Kind, name: string): void;
  onCreated(name: string): void;
}) {
  const { form, draft, change, field, optionalText } = useForm<LocalForm>(
    model ? `saved-local/${model.name}` : 'new-local',
    model?.local ?? { ...blankLocalForm(), name: startName },
  );
  const [saved, setSaved] = useState(model !== undefined);
  const name = form.name.trim();
  const save = async () => {
    await call('models.saveLocal', { form, isNew: !saved });
    draft.markSaved();
    setSaved(true);
    if (!saved) onCreated(name);
  };
  const chooser = (into: 'checkpoint' | 'adapter') => {
    const browse = async () => {
      const folder = await choosePath({ title: `Choose the ${into}’s folder`, kind: 'folder' });
      if (folder) change({ [into]: folder });
    };
    return (
      <Button icon={FolderOpen} aria-label={`Choose the ${into}’s folder`} onClick={browse}>
        Choose…
      </Button>
    );
  };
  const [device, dtype] = [form.device, form.dtype].map((value) => (value === 'auto' ? null : value));
  const devices =
    !device || DEVICES.some(({ value }) => value === device) ? DEVICES : [...DEVICES, { value: device, label: device }];
  const setUp = (
    <Button icon={Download} onClick={() => call('models.setUp', { name })}>
      Set up…
    </Button>
  );
  return (
    <EditorFrame name={name} model={model} draft={draft} onSave={save} testLabel="Save and try it">
      <KindFields
        kind="local"
        name={form.name}
        saved={saved}
        hint="Any image-text-to-text checkpoint for transformers."
        onKind={(kind) => {
          draft.discard();
          onKind(kind, form.name);
        }}
        onName={field('name').onChange}
      />
      <div className="model-with-button">
        <TextField
          label="Its name on Hugging Face, or its folder"
          placeholder={`Such as ${STARTER_MODEL.checkpoint}`}
          {...field('checkpoint')}
        />
        {chooser('checkpoint')}
      </div>
      {model?.local && !model.local.isSetUp && !model.problem && (
        <Notice tone="info" action={setUp}>
          It is not set up on this computer yet. You will see the size before anything is downloaded.
        </Notice>
      )}
      <Fold
        title="Adapter, device and precision"
        values={[form.adapter, device, dtype, form.python, !form.sharedPrefix, form.trustRemoteCode]}
      >
        <div className="model-with-button">
          <TextField label="LoRA adapter" placeholder="None" {...optionalText('adapter')} />
          {chooser('adapter')}
        </div>
        <div className="fields">
          <SelectField
            label="Device"
            none="A GPU if there is one"
            value={device}
            choices={devices}
            onChange={(chosen) => change({ device: chosen ?? null })}
          />
          <SelectField
            label="Precision"
            none="What suits the device"
            value={dtype}
            choices={[...DTYPES]}
            onChange={(chosen) => change({ dtype: (chosen ?? null) as LocalForm['dtype'] })}
          />
          <TextField label="Interpreter" placeholder="FrameJudge’s own" {...optionalText('python')} />
        </div>
        <Checkbox checked={form.sharedPrefix} onChange={field('sharedPrefix').onChange}>
          Compute a video once for all of its questions
        </Checkbox>
        <Checkbox checked={form.trustRemoteCode} onChange={field('trustRemoteCode').onChange}>
          Run the Python code that comes with the checkpoint. It can do anything that you can
        </Checkbox>
      </Fold>
      <Fold title="Decoding" values={[form.temperature !== 0, form.maxTokens, form.timeout]}>
        <div className="fields">
          <NumberField
            label="Temperature"
            placeholder="The checkpoint’s"
            min={0}
            step="any"
            {...field('temperature')}
          />
          <NumberField label="Max tokens" placeholder={String(LOCAL_MAX_TOKENS)} min={1} {...field('maxTokens')} />
          <NumberField label="Seconds for one call" placeholder="3600" min={0} step="any" {...field('timeout')} />
        </div>
      </Fold>
      <PromptSection form={form} change={change} />
      {model?.local?.isSetUp && <Log name={name} />}
    </EditorFrame>
  );
}
