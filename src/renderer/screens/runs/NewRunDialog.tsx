import { Play } from 'lucide-react';
import { useState } from 'react';
import type { DatasetSummary } from '../../../shared/datasets';
import { messageOf } from '../../../shared/errors';
import type { ModelList } from '../../../shared/models';
import type { RunRequest } from '../../../shared/requests';
import { DEFAULT_FRAME_SIDE, type RunPlan } from '../../../shared/runs';
import { count, some } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { go, href } from '../../app/route';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Checkbox, NumberField, SelectField } from '../../ui/fields';
import { Loaded, Notice } from '../../ui/states';
import { modelChoices, suggestedModel } from '../models/choices';
import { type Condition, GazeOptions } from './GazeOptions';

const READER_CHOICES = [
  { value: 'robust', label: 'Robust' },
  { value: 'official', label: 'Official (the authors’ rule)' },
];

function PlanNotes({ plan, judged }: { plan: RunPlan; judged: boolean }) {
  return (
    <>
      {plan.missing > 0 && (
        <Notice tone="warning">
          {count(plan.missing, 'item')} will fail for want of media or gaze: {some(plan.missingNames, 3)}.
        </Notice>
      )}
      {plan.needJudge > 0 && !judged && (
        <Notice tone="warning">
          Without a judge, {count(plan.needJudge, 'reply', 'replies')} will stay unread. You can add one later without
          asking the model again.
        </Notice>
      )}
      {plan.resumes && (
        <Notice tone="info">
          These settings continue “{plan.resumes.name}”, which has {count(plan.resumes.done, 'answer')} already.
        </Notice>
      )}
    </>
  );
}

const forDataset = ({ name, missing, media }: DatasetSummary) => ({
  dataset: name,
  tasks: undefined,
  available: missing > 0 && missing < media,
});

function Form({
  first,
  datasets,
  models,
  onClose,
}: {
  first: DatasetSummary;
  datasets: DatasetSummary[];
  models: ModelList;
  onClose(): void;
}) {
  const answering = modelChoices(models, 'answers');
  const [request, setRequest] = useState<RunRequest>({
    ...forDataset(first),
    model: suggestedModel(models, 'answers'),
    judge: models.judgeModel,
  });
  const [condition, setCondition] = useState<Condition>('plain');
  const [failure, setFailure] = useState<string>();
  const change = (changes: Partial<RunRequest>) => {
    setFailure(undefined);
    setRequest({ ...request, ...changes });
  };
  const dataset = datasets.find(({ name }) => name === request.dataset) ?? first;
  const tasks = request.tasks ?? dataset.tasks.map(({ task }) => task);
  const plan = useApi('runs.plan', { ...request, gaze: condition !== 'plain' }, { keep: true });
  const items = tasks.length ? plan.data?.items : 0;
  const problem =
    failure ??
    plan.error?.message ??
    models.models.find(({ name, problem }) => problem && [request.model, request.judge].includes(name))?.problem;
  const start = async () => {
    try {
      if (condition === 'both') await call('runs.start', request);
      const { id } = await call('runs.start', { ...request, gaze: condition !== 'plain' });
      go('runs', id, { tab: condition === 'both' ? 'gaze' : undefined });
    } catch (error) {
      setFailure(messageOf(error));
    }
  };
  const number = (field: 'frames' | 'maxSide' | 'limit' | 'concurrency') => ({
    min: 1,
    value: request[field] ?? null,
    onChange: (value: number | null) => change({ [field]: value ?? undefined }),
  });
  const footer = (
    <>
      <span className="grow muted">{items !== undefined && `${count(items, 'item')} selected`}</span>
      <Button onClick={onClose}>Cancel</Button>
      <Button look="primary" icon={Play} disabled={!items || Boolean(plan.error)} onClick={start}>
        Start run
      </Button>
    </>
  );
  return (
    <Dialog title="New run" onClose={onClose} footer={footer}>
      <div className="fields">
        <SelectField
          label="Dataset"
          value={dataset.name}
          choices={datasets.map(({ name }) => name)}
          onChange={(name) => {
            setCondition('plain');
            change(forDataset(datasets.find((other) => other.name === name) ?? first));
          }}
        />
        <SelectField label="Model" value={request.model} choices={answering} onChange={(model) => change({ model })} />
      </div>
      {models.models.every((model) => model.baseline) && (
        <Notice tone="info">
          Only the built-in baselines are set up. <a href={href('models')}>Add your model</a> to evaluate it.
        </Notice>
      )}
      {dataset.tasks.length > 1 && (
        <fieldset className="task-picks">
          <legend>Tasks</legend>
          {dataset.tasks.map(({ task }) => (
            <Checkbox
              key={task}
              checked={tasks.includes(task)}
              onChange={(on) => change({ tasks: on ? [...tasks, task] : tasks.filter((other) => other !== task) })}
            >
              {task}
            </Checkbox>
          ))}
        </fieldset>
      )}
      <div className="fields">
        <SelectField
          label="Judge"
          hint="Grades captions, and replies that no rule reads."
          none="No judge"
          value={request.judge}
          choices={modelChoices(models, 'judges')}
          onChange={(judge) => change({ judge: judge ?? null })}
        />
        <SelectField
          label="Reader"
          hint="Can be switched afterwards at no cost."
          value={request.reader ?? 'robust'}
          choices={READER_CHOICES}
          onChange={(reader) => change({ reader: reader as RunRequest['reader'] })}
        />
      </div>
      <div className="fields">
        <NumberField label="Frames" placeholder={String(plan.data?.frames ?? '')} {...number('frames')} />
        <NumberField label="Long side (px)" placeholder={String(DEFAULT_FRAME_SIDE)} {...number('maxSide')} />
        <NumberField label="Item limit" placeholder="All" {...number('limit')} />
        <NumberField label="Calls at once" placeholder="Model’s" {...number('concurrency')} />
      </div>
      <GazeOptions
        dataset={dataset}
        request={request}
        condition={condition}
        onCondition={setCondition}
        onChange={change}
      />
      <div className="stack">
        {dataset.missing > 0 && (
          <Checkbox checked={Boolean(request.available)} onChange={(available) => change({ available })}>
            Only items whose media are present
          </Checkbox>
        )}
        <Checkbox checked={Boolean(request.fresh)} onChange={(fresh) => change({ fresh })}>
          Ask everything afresh, ignoring saved replies
        </Checkbox>
      </div>
      {problem ? (
        <Notice tone="error">{problem}</Notice>
      ) : (
        plan.data && tasks.length > 0 && <PlanNotes plan={plan.data} judged={Boolean(request.judge)} />
      )}
    </Dialog>
  );
}

export function NewRunDialog({ dataset, onClose }: { dataset?: string; onClose(): void }) {
  const datasets = useApi('datasets.list', {}).data;
  const models = useApi('models.list', {});
  const first = datasets?.find(({ name }) => name === dataset) ?? datasets?.[0];
  if (datasets && first && models.data && !models.error)
    return <Form first={first} datasets={datasets} models={models.data} onClose={onClose} />;
  if (!models.error && datasets?.length !== 0) return null;
  return (
    <Dialog title="New run" onClose={onClose}>
      <Loaded query={models}>
        {() => (
          <Notice tone="info">
            A run needs questions. <a href={href('datasets')}>Import a dataset or open the demo</a> first.
          </Notice>
        )}
      </Loaded>
    </Dialog>
  );
}
