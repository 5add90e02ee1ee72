import { useQuery } from '@tanstack/react-query';
import { FolderOpen } from 'lucide-react';
import { useState } from 'react';
import type { ModelInfo } from '../../../shared/models';
import { blankPythonForm } from '../../../shared/models-forms';
import { apiQuery } from '../../api/queries';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { Checkbox, NumberField, TextField } from '../../ui/fields';
import { choosePath } from '../../ui/PathChooser';
import { scrolls } from '../../ui/scrolling';
import { EditorFrame, useForm } from './EditorFrame';
import { type Kind, KindFields } from './KindFields';
import { PromptSection } from './SettingSections';

const REFRESH_MS = 1000;

export function Log({ name }: { name: string }) {
  const log = useQuery({ ...apiQuery('models.log', { name }), refetchInterval: REFRESH_MS }).data;
  return (
    <section className="model-log" ref={scrolls} aria-label="Log">
      <pre ref={scrolls}>{log || 'Whatever it prints will appear here.'}</pre>
    </section>
  );
}

/** Without `model`, a new one. */
export function PythonEditor({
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
  const { form, draft, change, field, optionalText } = useForm(
    model ? `saved-python/${model.name}` : 'new-python',
    model?.python ?? { ...blankPythonForm(), name: startName },
  );
  const [saved, setSaved] = useState(model !== undefined);
  const name = form.name.trim();
  const save = async () => {
    await call('models.savePython', { form, isNew: !saved });
    draft.markSaved();
    setSaved(true);
    if (!saved) onCreated(name);
  };
  const browse = async () => {
    const module = await choosePath({ title: 'Choose the Python file', kind: 'file' });
    if (module) change({ module });
  };
  return (
    <EditorFrame name={name} model={model} draft={draft} onSave={save}>
      <KindFields
        kind="python"
        name={form.name}
        saved={saved}
        hint="It runs as you, and stays loaded until FrameJudge quits."
        onKind={(kind) => {
          draft.discard();
          onKind(kind, form.name);
        }}
        onName={field('name').onChange}
      />
      <div className="model-with-button">
        <TextField
          label="Python file"
          placeholder="examples/SmolVLM.py in FrameJudge’s folder is one"
          {...field('module')}
        />
        <Button icon={FolderOpen} onClick={browse}>
          Choose…
        </Button>
      </div>
      <div className="fields">
        <TextField
          label="Class"
          hint="Its Run(file, inp, start_time, end_time) returns the reply."
          placeholder="The file’s name"
          {...optionalText('className')}
        />
        <TextField
          label="Interpreter"
          hint="The one that has the model’s packages."
          placeholder="python3"
          {...optionalText('python')}
        />
      </div>
      <div className="fields">
        <NumberField label="Seconds to load" placeholder="1800" min={1} {...field('loadTimeout')} />
        <NumberField label="Seconds for one call" placeholder="300" min={0} step="any" {...field('timeout')} />
      </div>
      <Checkbox checked={form.cutClips} onChange={field('cutClips').onChange}>
        Give it only the question’s window on StreamGaze too, whose protocol hands over the whole video
      </Checkbox>
      <PromptSection form={form} change={change} />
      {model && <Log name={name} />}
    </EditorFrame>
  );
}
