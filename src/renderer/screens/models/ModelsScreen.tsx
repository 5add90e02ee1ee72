import { Cpu, Plus } from 'lucide-react';
import { useState } from 'react';
import type { ModelList } from '../../../shared/models';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { setParams, useRoute } from '../../app/route';
import { Button } from '../../ui/Button';
import { SelectField } from '../../ui/fields';
import { PageHeader } from '../../ui/Page';
import { Empty, Loaded } from '../../ui/states';
import { attempt } from '../../ui/toasts';
import { modelChoices } from './choices';
import { ModelEditor } from './ModelEditor';
import { PythonPanel } from './PythonPanel';
import './models.css';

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
          <div className="list model-list">
            {list.models.map(({ name, model, baseline, problem }) => (
              <button
                key={name}
                type="button"
                className="list-row"
                aria-current={name === selected}
                onClick={() => select(name)}
              >
                <span className="grow">
                  <span className="truncate">{name}</span>
                  <small className="truncate">{baseline ? 'Built in, needs no key' : model}</small>
                </span>
                {baseline && <span className="tag">baseline</span>}
                {problem && <span className="tag warns">needs a fix</span>}
              </button>
            ))}
          </div>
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
        <article className="model-pane">
          {current?.type === 'python' ? (
            <PythonPanel model={current} file={list.file} />
          ) : current?.baseline ? (
            <Empty icon={Cpu} title={current.name}>
              {current.baseline.about} It gets the same prompt as any model.
            </Empty>
          ) : (
            <ModelEditor
              key={selected === draft.name ? draft.id : `model ${current?.name}`}
              model={current}
              cannotKeepKeys={list.cannotKeepKeys}
              onCreated={created}
            />
          )}
        </article>
      </div>
    </>
  );
}

export function ModelsScreen() {
  return <Loaded query={useApi('models.list', {})}>{(list) => <Models list={list} />}</Loaded>;
}
