import { CircleAlert, Cpu, Plus } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { ModelInfo, ModelList } from '../../../shared/models';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { setParams, useRoute } from '../../app/route';
import { Button } from '../../ui/Button';
import { SelectField } from '../../ui/fields';
import { PageHeader } from '../../ui/Page';
import { Empty, Loaded } from '../../ui/states';
import { attempt } from '../../ui/toasts';
import { modelChoices } from './choices';
import { RemoveButton } from './EditorFrame';
import type { Kind } from './KindFields';
import { LocalEditor } from './LocalEditor';
import { ModelEditor } from './ModelEditor';
import { ModelRows } from './ModelRows';
import { PythonEditor } from './PythonEditor';
import './models.css';

/** `asked` says that the user came here by Add a model. */
function Pane({
  model,
  list,
  asked,
  onCreated,
}: {
  model?: ModelInfo;
  list: ModelList;
  asked: boolean;
  onCreated(name: string): void;
}) {
  const [start, setStart] = useState<{ kind: Kind; name: string; focus: boolean }>({
    kind: model?.python ? 'python' : model?.local ? 'local' : 'custom',
    name: '',
    focus: asked,
  });
  // Choosing another kind of model replaces the whole form, with the control that had the focus.
  useEffect(() => {
    if (start.focus) document.querySelector<HTMLElement>('.model-form select')?.focus();
  }, [start]);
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
  const onKind = (kind: Kind, name: string) => setStart({ kind, name, focus: true });
  if (start.kind === 'python' || start.kind === 'local') {
    const Editor = start.kind === 'python' ? PythonEditor : LocalEditor;
    return <Editor model={model} startName={start.name} onKind={onKind} onCreated={onCreated} />;
  }
  return (
    <ModelEditor
      model={model}
      start={{ preset: start.kind, name: start.name }}
      cannotKeepKeys={list.cannotKeepKeys}
      onKind={onKind}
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
            asked={!current && draft.id > 0}
            onCreated={created}
          />
        </article>
      </div>
    </>
  );
}

export function ModelsScreen() {
  return (
    <Loaded query={useApi('models.list', {})} header={<PageHeader title="Models" />}>
      {(list) => <Models list={list} />}
    </Loaded>
  );
}
