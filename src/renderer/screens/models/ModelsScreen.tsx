import { CircleAlert, Cpu, Plus } from 'lucide-react';
import { useState } from 'react';
import type { ModelInfo, ModelList } from '../../../shared/models';
import { PRESETS } from '../../../shared/models-presets';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { setParams, useRoute } from '../../app/route';
import { arrowsMove } from '../../ui/arrows';
import { Button } from '../../ui/Button';
import { SelectField } from '../../ui/fields';
import { PageHeader } from '../../ui/Page';
import { Empty, Loaded } from '../../ui/states';
import { attempt } from '../../ui/toasts';
import { modelChoices } from './choices';
import { RemoveButton } from './EditorFrame';
import type { Kind } from './KindFields';
import { ModelEditor } from './ModelEditor';
import { PythonEditor } from './PythonEditor';
import './models.css';

function caption({ python, unreadable, preset, model }: ModelInfo): string {
  if (unreadable) return 'Faulty in the config';
  if (python) return `Python · ${python.module.split(/[\\/]/).at(-1)}`;
  return preset === 'custom' ? model : `${PRESETS[preset].label} · ${model}`;
}

function ModelRows({
  models,
  current,
  onSelect,
}: {
  models: ModelInfo[];
  current?: ModelInfo;
  onSelect(name: string): void;
}) {
  const row = (model: ModelInfo) => (
    <button
      key={model.name}
      type="button"
      className={`list-row ${model.baseline ? 'baseline' : ''}`}
      aria-current={model === current}
      tabIndex={model === (current ?? models[0]) ? 0 : -1}
      onClick={() => onSelect(model.name)}
    >
      <span className="grow">
        <span className="truncate">{model.name}</span>
        {!model.baseline && <small className="truncate">{caption(model)}</small>}
      </span>
      {model.problem && <span className="tag warns">needs a fix</span>}
    </button>
  );
  const own = models.filter(({ baseline }) => !baseline);
  return (
    <section className="list model-list" aria-label="Models" data-arrows onKeyDown={arrowsMove('down')}>
      <h3>Your models</h3>
      {own.length ? own.map(row) : <small>None yet. Fill in the form to add one.</small>}
      <h3>Built-in baselines, which need no key</h3>
      {models.filter(({ baseline }) => baseline).map(row)}
    </section>
  );
}

function Pane({ model, list, onCreated }: { model?: ModelInfo; list: ModelList; onCreated(name: string): void }) {
  const [start, setStart] = useState<{ kind: Kind; name: string }>({
    kind: model?.python ? 'python' : 'custom',
    name: '',
  });
  if (model?.baseline)
    return (
      <Empty icon={Cpu} title={model.name}>
        {model.baseline.about} It gets the same prompt as any model.
      </Empty>
    );
  if (model?.unreadable)
    return (
      <Empty icon={CircleAlert} title={model.name} action={<RemoveButton name={model.name} />}>
        {model.problem}
      </Empty>
    );
  if (start.kind === 'python')
    return (
      <PythonEditor
        model={model}
        startName={start.name}
        onPreset={(kind, name) => setStart({ kind, name })}
        onCreated={onCreated}
      />
    );
  return (
    <ModelEditor
      model={model}
      start={{ preset: start.kind, name: start.name }}
      cannotKeepKeys={list.cannotKeepKeys}
      onPython={(name) => setStart({ kind: 'python', name })}
      onCreated={onCreated}
    />
  );
}

function Models({ list }: { list: ModelList }) {
  const selected = useRoute((route) => route.params.model);
  // A model that was just added keeps its editor, so that the result of its test stays in view.
  const [draft, setDraft] = useState<{ id: number; name?: string }>({ id: 0 });
  const current = list.models.find(({ name }) => name === selected);
  const select = (model: string | undefined) => {
    setDraft({ id: draft.id + 1 });
    setParams({ model });
  };
  const created = (name: string) => {
    setDraft({ ...draft, name });
    setParams({ model: name });
  };
  const setDefault = (role: 'activeModel' | 'judgeModel') => (name: string | undefined) =>
    void attempt(() => call('models.defaults', { [role]: name ?? null }));
  return (
    <>
      <PageHeader
        title="Models"
        about={<span title="The model config, which you can also edit by hand">{list.file}</span>}
      >
        <Button icon={Plus} onClick={() => select(undefined)}>
          Add a model
        </Button>
      </PageHeader>
      <div className="split">
        <aside>
          <ModelRows models={list.models} current={current} onSelect={select} />
          <div className="model-defaults">
            <SelectField
              label="Default model"
              none="None"
              value={list.activeModel}
              choices={modelChoices(list, 'answers')}
              onChange={setDefault('activeModel')}
            />
            <SelectField
              label="Default judge"
              none="None"
              value={list.judgeModel}
              choices={modelChoices(list, 'judges')}
              onChange={setDefault('judgeModel')}
            />
          </div>
        </aside>
        <article>
          <Pane
            key={selected === draft.name ? draft.id : `model ${current?.name} ${current?.unreadable}`}
            model={current}
            list={list}
            onCreated={created}
          />
        </article>
      </div>
    </>
  );
}

export function ModelsScreen() {
  return <Loaded query={useApi('models.list', {})}>{(list) => <Models list={list} />}</Loaded>;
}
