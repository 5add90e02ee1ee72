import type { CuratedDataset } from '../../../../shared/curation/api';
import type { ModelList } from '../../../../shared/models';
import type { RunRequest } from '../../../../shared/requests';
import { count } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { call } from '../../../api/transport';
import { viewsOf } from '../../../benchmarks/registry';
import { useDraft } from '../../../ui/drafts';
import { Checkbox, NumberField, SelectField } from '../../../ui/fields';
import { modelChoices, suggestedModel } from '../../models/choices';
import { StartDialog } from '../../work/StartDialog';

export function AuditDialog({
  dataset,
  models,
  onClose,
}: {
  dataset: CuratedDataset;
  models: ModelList;
  onClose(): void;
}) {
  const [typed, setTyped, discard] = useDraft<Partial<RunRequest>>('audit', {}, dataset.name);
  // A draft may outlast a model or a task that it names.
  const isListed = (name?: string | null) => models.models.some((model) => model.name === name);
  const request: RunRequest = {
    ...typed,
    dataset: dataset.name,
    model: isListed(typed.model) ? typed.model : suggestedModel(models, 'answers'),
    judge: typed.judge === null || isListed(typed.judge) ? typed.judge : models.judgeModel,
    tasks: typed.tasks?.every((task) => dataset.tasks.includes(task)) ? typed.tasks : undefined,
  };
  const change = (changes: Partial<RunRequest>) => setTyped((now) => ({ ...now, ...changes }));
  const query = useApi('curation.planAudit', request, { keep: true });
  const plan = query.data;
  const number = (field: 'frames' | 'limit' | 'budget') => ({
    value: request[field] ?? null,
    onChange: (value: number | null) => change({ [field]: value ?? undefined }),
  });
  return (
    <StartDialog
      title="Shortcut audit"
      about={`Three runs of one model${plan ? ` on ${count(plan.items, 'item')}` : ''}: with no video, with one frame, and with its frames shuffled. They can be paused and resumed like any other.`}
      action="Start audit"
      models={models}
      chosen={[request.model, request.judge]}
      withoutModels="The built-in baselines are made for the demo’s clips."
      plan={query}
      ready={Boolean(plan?.items)}
      onStart={() => call('curation.startAudit', request).then(discard)}
      onClose={onClose}
    >
      <div className="fields">
        <SelectField
          label="Model"
          value={request.model}
          choices={modelChoices(models, 'answers')}
          onChange={(model) => change({ model })}
        />
        <SelectField
          label="Judge"
          none="No judge"
          value={request.judge}
          choices={modelChoices(models, 'judges')}
          onChange={(judge) => change({ judge: judge ?? null })}
        />
      </div>
      {dataset.tasks.length > 1 && (
        <SelectField
          label="Task"
          none="All tasks"
          value={request.tasks?.[0]}
          choices={dataset.tasks}
          onChange={(task) => change({ tasks: task ? [task] : undefined })}
        />
      )}
      <div className="fields">
        <NumberField label="Frames to shuffle" min={2} placeholder={String(plan?.frames ?? '')} {...number('frames')} />
        <NumberField label="Items, at most" min={1} placeholder="All" {...number('limit')} />
        <NumberField label="Budget ($)" min={0} step="any" placeholder="None" {...number('budget')} />
      </div>
      {viewsOf(dataset.benchmark).hasGaze && (
        <Checkbox checked={Boolean(request.gaze)} onChange={(gaze) => change({ gaze })}>
          Frames carry the gaze overlay
        </Checkbox>
      )}
      {(request.available || Boolean(plan?.missing)) && (
        <Checkbox checked={Boolean(request.available)} onChange={(available) => change({ available })}>
          Only items whose media are present{plan?.missing ? ` (${count(plan.missing, 'item')} would fail)` : ''}
        </Checkbox>
      )}
    </StartDialog>
  );
}
